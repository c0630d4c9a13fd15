package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"omen/agent/llm"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// work runs the agent's background loops until the test ends.
func (r *rig) work() {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		r.Run(ctx)
	}()
	r.Cleanup(func() {
		cancel()
		<-done
	})
}

func (r *rig) summaries(place Place) (texts []string) {
	summaries, err := r.store.Summaries(r.Context(), place.Channel, 0)
	testkit.Must(r, err)
	for _, s := range summaries {
		texts = append(texts, s.Text)
	}
	return texts
}

func TestSummariesAccumulateWithTheirDates(t *testing.T) {
	r := newRig(t, rigOptions{change: func(c *Config) { c.BackgroundModel = "cheap" }})
	for _, gist := range []string{"猫の話をした。", "They talked of tea."} {
		r.say(hall, "Aki", "hi")
		r.script(fake.Say(gist))
		r.endAndSummarise(hall)
		testkit.Equal(t, r.model.Latest().Model, "cheap")
	}
	day := r.stored(hall)[0].Time.UTC().Format("2006-01-02")
	r.say(hall, "Aki", "hi")
	testkit.Contains(t, r.model.Latest().System(), day+": 猫の話をした。\n- ", "They talked of tea.")
	testkit.Lacks(t, r.prompt(garden, "Aki", "hi"), "猫")
}

func TestAFailedSummaryIsRetriedAfterARestart(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.say(hall, "Aki", "猫の名前はモチ")
	r.script(fake.Refuse(402, "no credit"))
	r.endAndSummarise(hall)
	r.Settle(t.Context())
	testkit.Equal(t, len(r.model.Requests()), 2) // it backs off
	r.restart()
	r.work()
	testkit.Eventually(t, "the summary", func() bool { return len(r.summaries(hall)) == 1 })
	testkit.Contains(t, r.model.Latest().Text(), "猫の名前はモチ")
}

func TestSilenceEndsAConversation(t *testing.T) {
	r := newRig(t, rigOptions{change: func(c *Config) { c.Idle = time.Nanosecond }})
	r.say(hall, "Aki", "one")
	testkit.Lacks(t, r.prompt(hall, "Aki", "two"), "Aki: one") // even before the sweep has come round
	r.upkeep.Sweep(t.Context())
	r.Settle(t.Context())
	testkit.Equal(t, len(r.summaries(hall)), 2)
}

func TestALongConversationIsFoldedWithNothingLeftOut(t *testing.T) {
	r := newRig(t, rigOptions{provider: llm.Config{Context: 2048}, personas: "personas: {a: {name: A, prompt: You keep a lighthouse.}}"})
	const turns = 60
	line := func(i int) string { return fmt.Sprint("第", i, "話。", strings.Repeat("あ", 30)) }
	for i := range turns {
		r.say(hall, "Aki", line(i))
		r.Settle(t.Context())
	}
	seen := r.prompt(hall, "Aki", "and?")
	testkit.Contains(t, seen, "the gist")
	folds := 0
	for _, req := range slices.DeleteFunc(r.model.Requests(), func(req fake.Request) bool { return !isSummary(req) }) {
		seen += req.Text()
		folds++
	}
	for i := range turns {
		testkit.Contains(t, seen, line(i))
	}
	if folds > turns/4 {
		t.Errorf("%d folds in %d turns: the window slides rather than folds", folds, turns)
	}
}

func TestByeWaitsForTheRunningTurnButAnswersAtOnce(t *testing.T) {
	r, hold := newRig(t, rigOptions{}), make(chan struct{})
	testkit.Equal(t, r.admin(hall, "bye"), "No conversation is going on here.")
	r.script(fake.Answer{Text: "最後の言葉", Hold: hold})
	r.Hear(hall, message("Aki", "hi"), r)
	r.awaitRequests(1)
	testkit.Equal(t, r.admin(hall, "bye"), "👋 Conversation ended. See you next time.")
	close(hold)
	r.Settle(t.Context())
	testkit.Contains(t, r.model.Latest().Text(), "最後の言葉")
}

func TestForgettingBeatsWorkInFlight(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.admin(hall, "mode persona:tsunko")
	r.say(hall, "Aki", "The password game word is plum")
	r.Overhear(hall.Channel, message("Haru", "plum?"))
	stuck := fake.Answer{Text: "plum", Hold: make(chan struct{})}
	r.script(stuck, stuck)
	r.work()
	r.admin(hall, "bye")
	r.awaitRequests(2)
	r.Hear(hall, message("Aki", "yes, plum"), r)
	r.awaitRequests(3)
	r.Hear(hall, message("Aki", "plum again"), r)

	testkit.Contains(t, r.run(hall, "Aki", 0, "forget scope:channel confirm:yes").Text, "Manage Messages")
	r.admin(hall, "forget scope:channel confirm:yes")
	r.Settle(t.Context())
	got := r.prompt(hall, "Aki", "what was the word?")
	testkit.Contains(t, got, "Tsunko")
	testkit.Lacks(t, got+fmt.Sprint(r.stored(hall), r.summaries(hall)), "plum")
}

func TestSettleCanBeInterruptedWhileASummaryIsUnderWay(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.say(hall, "Aki", "こんばんは")
	r.script(fake.Answer{Text: "never finished", Hold: make(chan struct{})})
	r.admin(hall, "bye")
	running, stop := context.WithCancel(t.Context())
	var background sync.WaitGroup
	background.Go(func() { r.Run(running) })
	defer background.Wait()
	defer stop()
	r.awaitRequests(2)

	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	var returned atomic.Bool
	background.Go(func() {
		r.Settle(interrupted)
		returned.Store(true)
	})
	testkit.Eventually(t, "Settle to return", returned.Load)
}
