package agent

import (
	"testing"
	"time"

	"omen/internal/testkit"
	"omen/store"
)

func TestACharacterSpeaksFirstOnlyWhereTheOwnerAllows(t *testing.T) {
	place := hall
	place.Category = "lounges"
	aki := message("Aki", "").Author
	for name, test := range map[string]struct {
		access Access
		speaks bool
	}{
		"another channel":     {Access{Allow: []string{"elsewhere"}}, false},
		"a denied category":   {Access{Deny: []string{place.Category}}, false},
		"its channel":         {Access{Allow: []string{place.Channel}}, true},
		"its category":        {Access{Allow: []string{place.Category}}, true},
		"its server":          {Access{Allow: []string{place.Server}}, true},
		"who last spoke here": {Access{Allow: []string{aki}}, true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{personas: hermit, change: func(c *Config) { c.Access = test.access }})
			r.SetVenue(r.venueFor(place))
			_, err := r.store.UpdateSession(t.Context(), place.Place, func(s *store.Session) { s.SpeakFirst = true })
			testkit.Must(t, err)
			afternoon := time.Date(2100, 1, 1, 15, 0, 0, 0, time.UTC)
			_, err = r.Import(t.Context(), place.Channel, []store.Message{{ID: "1", Author: aki, Speaker: "Aki", Text: "またね", Time: time.Now()}})
			testkit.Must(t, err)
			testkit.Must(t, r.upkeep.Openings.AddMissing(t.Context()))
			r.runJobsAt(afternoon)
			testkit.Equal(t, len(r.heard()) == 1, test.speaks)
		})
	}
}
