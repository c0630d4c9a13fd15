package agent

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"omen/agent/internal/limit"
	"omen/agent/llm"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

const pair = "personas: {alpha: {name: Alpha, prompt: p}, bravo: {name: Bravo, prompt: p}}"

// behindATurn has the messages arrive while the channel is busy.
func (r *rig) behindATurn(later []fake.Answer, messages ...Message) {
	hold := make(chan struct{})
	r.script(append([]fake.Answer{{Text: "first", Hold: hold}}, later...)...)
	r.Hear(hall, message("Haru", "first"), r)
	r.awaitRequests(1)
	for _, m := range messages {
		r.Hear(hall, m, r)
	}
	close(hold)
}

func TestQueuedTurnsCannotOverrunABudget(t *testing.T) {
	r := newRig(t, rigOptions{provider: llm.Config{Concurrency: 1}, change: func(c *Config) { c.Budget.WholeBot = 1500 }})
	r.model.Answer(fake.Script(fake.Answer{Text: "ok", PromptTokens: 1000}))
	for i := range 30 {
		r.Hear(Place{Place: store.Place{Channel: fmt.Sprint(i)}, Lang: "en"}, message("Aki", "hi"), r)
	}
	r.Wait(t.Context())
	testkit.Equal(t, []int{len(r.model.Requests()), strings.Count(fmt.Sprint(r.heard()), "budget")}, []int{2, 28})
}

func TestEachPersonaCalledCostsATurn(t *testing.T) {
	r := newRig(t, rigOptions{personas: pair, change: func(c *Config) { c.Access.Rate = Rate{Turns: 2, Per: time.Hour} }})
	var messages []Message
	for range 5 {
		messages = append(messages, message("Aki", "hi"), message("Aki", "hi again"), message("Aki", "Bravo, hi"))
	}
	r.behindATurn(nil, messages...)
	r.Wait(t.Context())
	testkit.Equal(t, r.heard(), []string{"first", "ok", "ok", "! " + limit.TooFast.EN})
	unanswered, err := r.store.Unanswered(t.Context())
	testkit.Must(t, err)
	testkit.Equal(t, len(unanswered), 0)
}

func TestAStoppedTurnLeavesAnotherPersonasAlone(t *testing.T) {
	r := newRig(t, rigOptions{personas: pair})
	toAlpha := message("Aki", "for the channel's own")
	r.behindATurn([]fake.Answer{fake.Say("one"), {Hold: make(chan struct{})}}, toAlpha, message("Ben", "Bravo, hello"))
	r.awaitRequests(3)
	testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{r.stored(hall)[0].ID}))
	r.Wait(t.Context())
	testkit.Contains(t, r.model.Latest().Text(), "Your name is Bravo", "Ben: Bravo, hello")
	testkit.Equal(t, r.heard(), []string{"first", "one", "ok"})
}

func TestUndoTakesOneExchangeWhereRepliesWereErased(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.say(hall, "Haru", "一")
	for _, text := range []string{"二", "三", "四"} {
		r.say(hall, "Aki", text)
	}
	r.run(hall, "Haru", 0, "forget scope:me confirm:yes")
	r.run(hall, "Aki", 0, "undo")
	testkit.Equal(t, len(r.stored(hall)), 2)
}

func TestAMessageIsTooOldToAnswerAfterTenMinutes(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.SetVenue(r.venueFor(hall, garden))
	for place, age := range map[store.Place]time.Duration{hall.Place: 11 * time.Minute, garden.Place: 9 * time.Minute} {
		said := func(id string) []store.Message {
			return []store.Message{{ID: id, Author: "a", Speaker: "Aki", Text: id + " in " + place.Channel, Time: time.Now().Add(-age)}}
		}
		_, err := r.store.Hear(t.Context(), place, "en", said("stored"))
		testkit.Must(t, errors.Join(err, r.store.Park(t.Context(), place, said("parked"))))
	}
	for range 2 {
		testkit.Must(t, r.Recover(t.Context(), func(string) bool { return true }))
		r.Wait(t.Context())
	}
	testkit.Equal(t, len(r.heard()), 2)
	testkit.Contains(t, r.model.Latest().Text(), "stored in garden", "parked in garden")
}
