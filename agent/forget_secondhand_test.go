package agent

import (
	"fmt"
	"testing"
	"time"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

func sharedPlaces(r *rig) (here, there Place) {
	public := func(string) bool { return true }
	here = Place{Place: hall.Place, Lang: "en", IsPublic: public}
	there = Place{Place: garden.Place, Lang: "en", IsPublic: public}
	r.admin(here, "server memory:server")
	return here, there
}

func TestForgetReachesARetellingAtSecondHand(t *testing.T) {
	for name, c := range map[string]struct{ secret, chatter, ask, quote, again, requote string }{
		"en": {"I am pregnant", "Aki, my cat is pregnant", "Is Aki pregnant?", "Aki is pregnant, so bring a zabuton.", "Why the zabuton?", "Because Aki is pregnant."},
		"ja": {"妊娠しました", "Aki、猫が妊娠中だ", "Akiは妊娠してる？", "Akiは妊娠中なので座布団をどうぞ", "座布団はなぜ？", "Akiが妊娠中だからです"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{})
			here, there := sharedPlaces(r)
			for i := range 5 {
				r.talk(there, fmt.Sprint("N", i), c.chatter, "ok", fake.Say("gist"))
				r.talk(here, fmt.Sprint("N", i), c.chatter, "ok", fake.Say("gist"))
			}
			r.talk(here, "Aki", c.secret, "ok", fake.Say("gist"))
			r.talk(there, "Haru", c.ask, c.quote, fake.Say("gist"))
			r.admin(there, "channel memory:channel")
			r.exchange(there, "Mio", c.again, c.requote)
			testkit.Contains(t, r.model.Latest().Text(), c.quote)
			r.run(here, "Aki", 0, "forget scope:everywhere confirm:yes")
			testkit.Lacks(t, fmt.Sprint(r.storedReplies(there)), c.quote, c.requote)
		})
	}
}

func TestForgetReachesARetoldSummary(t *testing.T) {
	r := newRig(t, rigOptions{})
	for i := range 5 {
		r.talk(hall, fmt.Sprint("N", i), "Aki, my cat is pregnant", "ok", fake.Say("gist"))
	}
	r.talk(hall, "Aki", "I am pregnant", "ok", fake.Say("gist"))
	r.talk(hall, "Haru", "Is Aki pregnant?", "Yes, Aki is pregnant.", fake.Say("Aki is pregnant."))
	r.exchange(hall, "Mio", "Any gossip?", "Aki is pregnant!")
	testkit.Contains(t, r.model.Latest().Text(), "Aki is pregnant.")
	r.run(hall, "Aki", 0, "forget scope:everywhere confirm:yes")
	testkit.Lacks(t, fmt.Sprint(r.storedReplies(hall)), "Aki is pregnant")
}

func TestForgetReachesASecondReplyInPlainWords(t *testing.T) {
	r := newRig(t, rigOptions{})
	for i := range 5 {
		r.talk(hall, fmt.Sprint("N", i), "my cat left home", "ok", fake.Say("gist"))
	}
	r.talk(hall, "Aki", "I left home", "ok", fake.Say("gist"))
	r.exchange(hall, "Haru", "Has Aki left home?", "Aki said: I left home")
	r.exchange(hall, "Haru", "wow really", "Yes, Aki said: I left home")
	r.run(hall, "Aki", 0, "forget scope:everywhere confirm:yes")
	testkit.Lacks(t, fmt.Sprint(r.storedReplies(hall)), "I left home")
}

func TestForgetReachesAQuoteWithNoRecordedSources(t *testing.T) {
	r := newRig(t, rigOptions{})
	now := time.Now()
	r.admin(hall, "channel memory:channel")
	_, err := r.store.Import(t.Context(), hall.Channel, []store.Message{
		{ID: "1", Conversation: 1, Author: "id:Aki", Speaker: "Aki", Text: "I am pregnant", Time: now},
		{ID: "2", Conversation: 2, Author: "id:Haru", Speaker: "Haru", Text: "Is Aki pregnant?", Time: now},
		{ID: "3", Conversation: 2, Persona: "masaru", Speaker: "Masaru", Text: "Aki said: I am pregnant", Time: now},
	})
	testkit.Must(t, err)
	r.run(hall, "Aki", 0, "forget scope:everywhere confirm:yes")
	testkit.Equal(t, r.storedReplies(hall), []string(nil))
}
