package agent

import (
	"testing"
	"time"

	"omen/internal/i18n"
	"omen/internal/testkit"
)

func TestTheLanguageOfAnOpening(t *testing.T) {
	for name, test := range map[string]struct{ lastTalk, serverNow, want string }{
		"the server has changed to Japanese": {"hello", i18n.Japanese, i18n.Japanese},
		"its members spoke Japanese":         {"こんにちは", i18n.English, i18n.Japanese},
		"its members spoke English":          {"hello", i18n.English, i18n.English},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{personas: hermit})
			r.admin(hall, "channel speak_first:true")
			r.say(hall, "Aki", test.lastTalk)
			r.endAndSummarise(hall)
			place := hall
			place.Lang = test.serverNow
			r.SetVenue(r.venueFor(place))
			r.runJobsAt(time.Date(2100, 1, 1, 15, 0, 0, 0, time.UTC))
			session, err := r.store.Session(t.Context(), hall.Place)
			testkit.Must(t, err)
			testkit.Equal(t, len(session.Openings), 1)
			testkit.Equal(t, session.Lang, test.want)
		})
	}
}
