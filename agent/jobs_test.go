package agent

import (
	"testing"
	"time"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

func TestALifeIsStillAttendedAfterARestart(t *testing.T) {
	r := newRig(t, rigOptions{personas: hermit})
	r.say(hall, "Aki", "hello")
	r.restart()
	r.script(fake.Say("sing"))
	later := time.Now().Add(31 * time.Minute)
	r.runJobsAt(later)
	testkit.Equal(t, r.deedAt(hall, later), "sing")
}

func TestAChannelWithSpeakFirstAndNoJobGetsOne(t *testing.T) {
	r := newRig(t, rigOptions{personas: hermit})
	r.SetVenue(r.venueFor(hall))
	_, err := r.store.UpdateSession(t.Context(), hall.Place, func(s *store.Session) { s.SpeakFirst = true })
	testkit.Must(t, err)
	afternoon := time.Date(2100, 1, 1, 15, 0, 0, 0, time.UTC)
	r.runJobsAt(afternoon)
	testkit.Equal(t, len(r.heard()), 0)

	testkit.Must(t, r.upkeep.Openings.AddMissing(t.Context()))
	r.runJobsAt(afternoon.Add(time.Minute))
	testkit.Equal(t, r.heard(), []string{"ok"})

	r.admin(hall, "channel speak_first:false")
	r.runJobsAt(afternoon.AddDate(0, 0, 1))
	jobs, err := r.turns.Store.Jobs(t.Context(), afternoon.AddDate(1, 0, 0))
	testkit.Must(t, err)
	testkit.Equal(t, len(jobs), 0)
}

// plainStore has only the methods of store.Store, as a store from outside Omen would.
type plainStore struct{ store.Store }

func TestAStoreWithOnlyTheBasicMethodsServesEveryKindOfJob(t *testing.T) {
	r := newRig(t, rigOptions{personas: hermit + "    reflect: true\n", change: func(c *Config) { c.Budget.EachServer = 100_000 }})
	r.Close(t.Context())
	r.config.Store = plainStore{r.store}
	r.Agent = New(r.config)

	r.script(fake.Say("ようこそ"), fake.Say("Be gruff."))
	testkit.Equal(t, r.say(hall, "春", "こんにちは"), "ようこそ")
	r.Settle(t.Context())
	r.script(fake.Say("sing"))
	later := time.Now().Add(31 * time.Minute)
	r.runJobsAt(later)
	testkit.Equal(t, r.deedAt(hall, later), "sing")

	asked := len(r.model.Requests())
	r.say(hall, "春", "元気？")
	testkit.Contains(t, r.model.Requests()[asked].Text(), "ようこそ", "Be gruff.", "Singing")
	r.Settle(t.Context())
	r.endAndSummarise(hall)
	testkit.Equal(t, r.summaries(hall), []string{"the gist"})
}
