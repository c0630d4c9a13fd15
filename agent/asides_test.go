package agent

import (
	"strings"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestAsidesAreNeitherAnsweredNorStored(t *testing.T) {
	inBothStories(t, func(t *testing.T, r *rig) {
		for _, aside := range []string{"((pizza is here))", "ＯＯＣ：ピザが来た", "((pizza https://example.com/))\n[attachment: a.png]\n[embed: pizza]"} {
			testkit.Equal(t, r.say(hall, "Aki", aside), "")
		}
		testkit.Equal(t, len(r.model.Requests()), 0)

		r.Overhear(hall.Channel, message("Haru", "((pizza for me too))"))
		r.Overhear(hall.Channel, message("Haru", "I yawn. (("+strings.Repeat("pizza ", 100)+"))"))
		m := message("Aki", "I knock. ((pizza: https://example.com/))\n[sticker: door]\n[embed: pizza]")
		m.Quote = new(message("Haru", "OOC: pizza"))
		r.send(hall, m)
		testkit.Contains(t, r.model.Latest().Text(), "I knock.\n[sticker: door]", "I yawn.")
		m = message("Aki", "（（ピザうまい））扉を開ける")
		m.Quote = new(message("Haru", "Go on. (OOC: pizza)"))
		r.send(hall, m)
		testkit.Contains(t, r.model.Latest().Text(), "Aki: 扉を開ける", "Go on.")
		for _, req := range r.model.Requests() {
			testkit.Lacks(t, req.Text()+r.archive(hall), "pizza", "ピザ")
		}
		testkit.Contains(t, r.prompt(garden, "Aki", "((pizza is here))"), "Aki: ((pizza is here))")
	})
}

func TestAnAsideIsNotParkedBehindATurn(t *testing.T) {
	r := newStoryRig(t)
	r.script(fake.Answer{Hold: make(chan struct{})})
	r.Hear(hall, message("Aki", "I knock."), r)
	r.awaitRequests(1)
	r.Hear(hall, message("Haru", "((ピザ))"), r)
	r.Hear(hall, message("Haru", "I wait. ((ピザ))"), r)
	testkit.Eventually(t, "only the words in character to be parked", func() bool {
		parked, _ := r.store.Parked(t.Context(), hall.Channel)
		return len(parked) == 1 && parked[0].Text == "I wait."
	})
}

func TestAnEditCannotBringAnAsideIn(t *testing.T) {
	r := newStoryRig(t)
	m := message("Aki", "I knock.")
	r.send(hall, m)
	m.Text = "I knock twice. （（誤字でした））"
	testkit.Must(t, r.Edited(t.Context(), hall.Channel, m))
	testkit.Equal(t, len(r.stored(hall)), 2)
	testkit.Equal(t, r.stored(hall)[0].Text, "I knock twice.")

	m.Text = "((wrong channel))"
	testkit.Must(t, r.Edited(t.Context(), hall.Channel, m))
	testkit.Equal(t, len(r.stored(hall)), 0)
}

func TestAnAsideIsMeantForNoCharacter(t *testing.T) {
	r := newRig(t, rigOptions{personas: innkeeper})
	r.admin(hall, "channel style:story reply:natural")
	for text, want := range map[string]string{"Nagi, are you there?": "nagi", "((Nagi, are you there?))": "", "OOC: 凪さん、いますか？": ""} {
		meant, err := r.MeantFor(t.Context(), hall, message("Aki", text))
		testkit.Must(t, err)
		testkit.Equal(t, meant, want)
	}
}
