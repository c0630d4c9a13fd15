package agent

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

// walkingRig has a persona with one skill, whose runs it counts.
func walkingRig(t *testing.T, during func()) (*rig, *atomic.Int64) {
	runs := &atomic.Int64{}
	robot := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "walk number %d", runs.Add(1))
		during()
	}))
	t.Cleanup(robot.Close)
	return newRig(t, rigOptions{personas: `
personas: {bot: {name: Bot, prompt: P, skills: [walk]}}
skills: {walk: {description: Walk., parameters: {properties: {to: {type: string}}}, http: {url: "` + robot.URL + `"}, allow: [everyone]}}`}), runs
}

// walker calls its skill until it has seen a result, each time with other arguments.
func walker(to string, afterwards fake.Answer) func(fake.Request) fake.Answer {
	var calls atomic.Int64
	return func(req fake.Request) fake.Answer {
		if req.Last().Role == "tool" {
			return afterwards
		}
		return fake.Use("walk", fmt.Sprintf(`{"to":"%s %d"}`, to, calls.Add(1)))
	}
}

func (r *rig) recoverAll() {
	r.SetVenue(r.venueFor(hall))
	testkit.Must(r, r.Recover(r.Context(), func(string) bool { return true }))
	r.Wait(r.Context())
}

func TestASkillOutlastsAnErasureAndAKill(t *testing.T) {
	for _, to := range []string{"park", "Kamakura"} {
		t.Run(to, func(t *testing.T) {
			r, runs := walkingRig(t, func() {})
			r.say(hall, "Haru", "I live in Kamakura")
			r.model.Answer(walker(to, fake.Answer{Hold: make(chan struct{})}))
			r.Hear(hall, message("Aki", "walk"), r)
			r.awaitRequests(3)
			r.model.Answer(fake.Script(fake.Answer{Hold: make(chan struct{})}))
			r.run(hall, "Haru", 0, "forget scope:me confirm:yes")
			r.awaitRequests(4)

			r.restart()
			r.model.Answer(walker("shop", fake.Say("done")))
			r.recoverAll()
			testkit.Equal(t, runs.Load(), 1)
			testkit.Equal(t, len(r.heard()), 2)
			testkit.Lacks(t, r.model.Latest().Text()+fmt.Sprint(r.stored(hall)), "Kamakura")
		})
	}
}

func TestAResultThatComesAfterAnErasureIsKept(t *testing.T) {
	var r *rig
	r, runs := walkingRig(t, func() { r.run(hall, "Haru", 0, "forget scope:me confirm:yes") })
	r.say(hall, "Haru", "hello")
	r.model.Answer(walker("park", fake.Say("done")))
	testkit.Equal(t, r.say(hall, "Aki", "walk"), "done / ⚙ walk")
	testkit.Contains(t, r.model.Latest().Last().Content, "walk number 1")
	testkit.Equal(t, runs.Load(), 1)
}

// researcher looks up whatever the newest message says, and holds its answer while hold is open.
func researcher(hold chan struct{}) func(fake.Request) fake.Answer {
	return func(req fake.Request) fake.Answer {
		topic := "volcanoes"
		if strings.Contains(req.Last().Content, "梅") {
			topic = "梅"
		}
		switch {
		case !req.Offers("research"):
			return fake.Say("findings on " + topic)
		case req.Last().Role == "tool":
			return fake.Answer{Text: "So: " + req.Last().Content, Hold: hold}
		}
		return fake.Use("research", `{"topic":"`+topic+`"}`)
	}
}

func TestFindingsGoWithTheirAsker(t *testing.T) {
	r, _ := lookingRig(t, rigOptions{personas: "personas: {tsunko: {name: T, prompt: p, research: true}}"})
	r.model.Answer(researcher(make(chan struct{})))
	hers := message("Aki", "梅を調べて")
	r.Hear(hall, hers, r)
	r.awaitRequests(3)
	r.Hear(hall, message("Haru", "look up volcanoes"), r)
	r.model.Answer(researcher(nil))
	testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{hers.ID}))
	r.Wait(t.Context())
	testkit.Contains(t, r.model.Latest().Last().Content, "findings on volcanoes")
	testkit.Lacks(t, fmt.Sprint(r.heard(), r.stored(hall)), "梅")
	testkit.Equal(t, len(r.stored(hall)), 2)
}

func TestOneOfManyResearchCallsRuns(t *testing.T) {
	r, _ := lookingRig(t, rigOptions{personas: "personas: {tsunko: {name: T, prompt: p, research: true}}"})
	var calls []fake.Call
	for i := range 8 {
		calls = append(calls, fake.Call{Name: "research", Arguments: fmt.Sprintf(`{"topic":"topic %d"}`, i)})
	}
	r.script(fake.Answer{Calls: calls})
	r.say(hall, "Aki", "look it all up")
	testkit.Equal(t, len(r.model.Requests()), 3)
}

// removals is an audience that notes the posts that it is asked to delete.
type removals struct {
	*rig
	ids *[]string
}

func (a removals) Remove(_ context.Context, posted Posted) error {
	*a.ids = append(*a.ids, posted.IDs...)
	return nil
}

func TestAFailedRetryKeepsTheReply(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.exchange(hall, "Aki", "hello", "最初の返事")
	first := r.stored(hall)[1]
	var removed []string
	retry := func(answer fake.Answer) {
		r.model.Answer(fake.Script(answer))
		r.Do(t.Context(), Caller{Place: hall, User: "id:Aki", Audience: removals{r, &removed}}, "retry", Args{})
		r.Wait(t.Context())
	}
	retry(fake.Refuse(401, "no"))
	testkit.Equal(t, r.storedReplies(hall), []string{"最初の返事"})
	testkit.Equal(t, removed, nil)

	retry(fake.Say("second"))
	testkit.Lacks(t, r.model.Latest().Text(), "最初の返事")
	testkit.Equal(t, r.storedReplies(hall), []string{"second"})
	testkit.Equal(t, removed, first.Posts)
}

func TestARetryOutlastsAKill(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.exchange(hall, "Aki", "hello", "first")
	r.script(fake.Answer{Hold: make(chan struct{})}, fake.Say("second"))
	r.run(hall, "Aki", 0, "retry")
	r.awaitRequests(2)
	r.restart()
	testkit.Equal(t, r.storedReplies(hall), []string{"first"})
	r.recoverAll()
	testkit.Equal(t, r.storedReplies(hall), []string{"second"})
}

// slowEraser is a store whose erasures wait.
type slowEraser struct {
	store.Store
	begun, release chan struct{}
}

func (s slowEraser) Erase(ctx context.Context, channel string, e store.Erasure) ([]string, error) {
	close(s.begun)
	<-s.release
	return s.Store.Erase(ctx, channel, e)
}

func TestAnErasureHoldsUpNoOtherChannel(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.Close(t.Context())
	slow := slowEraser{r.store, make(chan struct{}), make(chan struct{})}
	config := r.config
	config.Store = slow
	r.Agent = New(config)
	deleted := make(chan error, 1)
	go func() { deleted <- r.Deleted(t.Context(), hall.Channel, []string{"never stored"}) }()
	<-slow.begun
	defer func() {
		close(slow.release)
		testkit.Must(t, <-deleted)
	}()
	r.Hear(garden, message("Aki", "hello"), r)
	testkit.Eventually(t, "the reply in another channel", func() bool { return slices.Contains(r.heard(), "ok") })
}

func TestARoutedDrawOutlastsAnErasureAndAKill(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.admin(hall, "mode persona:fortune_teller")
	r.say(hall, "Haru", "こんにちは")
	r.model.Answer(fake.Script(fake.Answer{Hold: make(chan struct{})}))
	n := len(r.model.Requests())
	r.Hear(hall, message("春", "運勢を占って"), r)
	r.awaitRequests(n + 1)
	all := r.stored(hall)
	drawn := fmt.Sprint(all[len(all)-1].Steps)
	r.run(hall, "Haru", 0, "forget scope:me confirm:yes")
	r.awaitRequests(n + 2)
	r.restart()
	r.model.Answer(labelling("story", "{}"))
	r.recoverAll()
	all = r.stored(hall)
	testkit.Equal(t, fmt.Sprint(all[len(all)-1].Steps), drawn)
	testkit.Equal(t, len(r.heard()), 2)
}

func TestAnErasureDuringARetryLeavesOneAnswer(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.exchange(hall, "Haru", "hi", "hello")
	r.exchange(hall, "Aki", "a joke", "first")
	first := r.stored(hall)[3]
	var removed []string
	r.script(fake.Answer{Hold: make(chan struct{})}, fake.Say("second"))
	r.Do(t.Context(), Caller{Place: hall, User: "id:Aki", Audience: removals{r, &removed}}, "retry", Args{})
	r.awaitRequests(3)
	r.run(hall, "Haru", 0, "forget scope:me confirm:yes")
	r.Wait(t.Context())
	testkit.Equal(t, r.storedReplies(hall), []string{"second"})
	testkit.Equal(t, removed, first.Posts)
}

func TestARetryOutlastsTheDeletionOfItsOldPost(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.exchange(hall, "Aki", "a joke", "first")
	first := r.stored(hall)[1]
	r.script(fake.Answer{Hold: make(chan struct{})}, fake.Say("second"))
	r.run(hall, "Aki", 0, "retry")
	r.awaitRequests(2)
	testkit.Must(t, r.Deleted(t.Context(), hall.Channel, first.Posts))
	r.Wait(t.Context())
	testkit.Equal(t, r.storedReplies(hall), []string{"second"})
}

// interrupted is an audience that lets something happen just before a reply is posted.
type interrupted struct {
	*rig
	before func()
}

func (a interrupted) Open(ctx context.Context, post Post) Reply {
	record := post.Record
	post.Record = func(Posted) {
		a.before()
		record(Posted{IDs: []string{"the post"}})
	}
	return a.rig.Open(ctx, post)
}

// A post that is not known would pass for a later reply's own, after a crash.
func TestAPostIsKnownThoughAnErasureCameAsItWasMade(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.say(hall, "Haru", "hello")
	r.Hear(hall, message("Aki", "hi"), interrupted{r, func() { r.run(hall, "Haru", 0, "forget scope:me confirm:yes") }})
	r.Wait(t.Context())
	testkit.Equal(t, r.heard(), []string{"ok", "ok"})
	testkit.Equal(t, r.HasSaid(t.Context(), hall.Channel, "the post"), true)
}
