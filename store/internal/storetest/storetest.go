// Package storetest holds the behaviour that every store must show.
package storetest

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"omen/store"
)

// Run tests a backend. open returns an empty store.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	groups := []map[string]func(fixture){
		tests, memoryTests, serverTests, turnTests, reminderTests, sceneTests, takeTests, storyTests, playerTests,
		loreTests, reportTests, allowanceTests, audioTests, drawingTests,
	}
	for _, group := range groups {
		for name, test := range group {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(fixture{t, open(t), open})
			})
		}
	}
}

var (
	here  = store.Place{Channel: "1", Server: "9"}
	there = store.Place{Channel: "10", Server: "9"}
	noon  = time.Date(2026, 4, 1, 12, 0, 0, 0, time.UTC)
)

type fixture struct {
	*testing.T
	store.Store
	open func(*testing.T) store.Store
}

func (f fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) equal(got, want any) {
	f.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.Fatalf("(-want +got)\n%s", diff)
	}
}

func (f fixture) stale(err error) {
	f.Helper()
	if !errors.Is(err, store.ErrStale) {
		f.Fatalf("got %v, want ErrStale", err)
	}
}

// say stores messages whose ids are their texts, and returns how many were new.
func (f fixture) say(place store.Place, author string, texts ...string) int {
	f.Helper()
	var messages []store.Message
	for _, text := range texts {
		messages = append(messages, store.Message{ID: text, Author: author, Speaker: author, Text: text, Time: noon})
	}
	before := f.session(place).Last
	session, err := f.Hear(f.Context(), place, "ja", messages)
	f.ok(err)
	return int(session.Last - before)
}

func (f fixture) session(place store.Place) store.Session {
	f.Helper()
	session, err := f.Session(f.Context(), place)
	f.ok(err)
	return session
}

func (f fixture) texts(place store.Place) (texts []string) {
	f.Helper()
	messages, err := f.Messages(f.Context(), place.Channel, 0, store.End)
	f.ok(err)
	for _, m := range messages {
		texts = append(texts, m.Said())
	}
	return texts
}

func (f fixture) summaries(place store.Place, limit int) (texts []string) {
	f.Helper()
	summaries, err := f.Summaries(f.Context(), place.Channel, limit)
	f.ok(err)
	for _, s := range summaries {
		texts = append(texts, s.Text)
	}
	return texts
}

func (f fixture) jobs(now time.Time) []store.Job {
	f.Helper()
	jobs, err := f.DueJobs(f.Context(), now)
	f.ok(err)
	return jobs
}

func (f fixture) end(place store.Place) {
	f.Helper()
	f.ok(f.EndConversation(f.Context(), place.Channel))
}

func (f fixture) finish(job store.Job, summary store.Summary, facts ...store.Fact) error {
	return f.FinishJob(f.Context(), job, f.session(job.Place).Revision, summary, store.FactChanges{Add: facts})
}

var tests = map[string]func(fixture){
	"a replayed message is stored once": func(f fixture) {
		f.equal(f.say(here, "aki", "こんにちは", "hello", "hello"), 2)
		f.equal(f.say(here, "aki", "こんにちは"), 0)
		f.equal(f.texts(here), []string{"こんにちは", "hello"})
		f.equal(f.texts(there), []string(nil))
	},

	"a reply is replaced as it grows": func(f fixture) {
		f.say(here, "aki", "占って")
		reply := store.Message{Persona: "p", Time: noon, Steps: []store.Step{{Text: "では", Calls: []store.Call{{ID: "c", Name: "draw", Arguments: "{}"}}}}}
		reply, err := f.SaveReply(f.Context(), here.Channel, 0, reply)
		f.ok(err)
		reply.Text = "大吉です"
		_, err = f.SaveReply(f.Context(), here.Channel, 0, reply)
		f.ok(err)
		f.equal(f.texts(here), []string{"占って", "では\n大吉です"})
	},

	"a thread starts with its parent's settings and then keeps its own": func(f fixture) {
		set := func(persona string) {
			_, err := f.UpdateSession(f.Context(), here, func(s *store.Session) { s.Persona, s.Lock = persona, true })
			f.ok(err)
		}
		thread := store.Place{Channel: "2", Server: here.Server, Parent: here.Channel}
		set("first")
		f.say(thread, "aki", "hi")
		set("second")
		f.equal(f.session(thread).Settings, store.Settings{Persona: "first", Lock: true})
	},

	"server defaults are kept": func(f fixture) {
		_, err := f.UpdateServer(f.Context(), "9", func(s *store.Server) { s.Timezone = "Asia/Tokyo" })
		f.ok(err)
		server, err := f.Server(f.Context(), "9")
		f.ok(err)
		f.equal(server.Timezone, "Asia/Tokyo")
	},

	"a conversation goes quiet and ends once": func(f fixture) {
		f.say(here, "aki", "a", "b")
		for since, want := range map[time.Time][]store.Place{noon.Add(-time.Second): nil, noon: {here}} {
			quiet, err := f.QuietChannels(f.Context(), since)
			f.ok(err)
			f.equal(quiet, want)
		}
		f.end(here)
		f.end(here)
		f.equal(f.session(here).Cut, int64(2))
		f.equal(f.jobs(noon), []store.Job{{Place: here, First: 1, Last: 2}})
	},

	"a folded block leaves the window with its summary": func(f fixture) {
		f.say(here, "aki", "a", "b", "c", "d")
		f.ok(f.Fold(f.Context(), here.Channel, 3))
		f.equal(f.session(here).Cut, int64(0))
		f.ok(f.finish(f.jobs(noon)[0], store.Summary{First: 1, Last: 2, Text: "前半"}))
		f.ok(f.PostponeJob(f.Context(), store.Job{Place: here, First: 1, Last: 3}, noon))
		rest := f.jobs(noon)[0]
		f.equal([]int64{rest.First, rest.Last}, []int64{3, 3})
		f.ok(f.finish(rest, store.Summary{First: 3, Last: 3, Text: "後半"}))
		f.equal(f.session(here).Cut, int64(3))
		f.equal(f.summaries(here, 0), []string{"前半", "後半"})
		f.equal(f.summaries(here, 1), []string{"後半"})
		f.equal(len(f.jobs(noon)), 0)
	},

	"a postponed job comes due again": func(f fixture) {
		f.say(here, "aki", "a")
		f.end(here)
		f.ok(f.PostponeJob(f.Context(), f.jobs(noon)[0], noon.Add(time.Minute)))
		f.equal(len(f.jobs(noon)), 0)
		f.equal(f.jobs(noon.Add(time.Minute))[0].Attempts, 1)
	},

	"nothing in flight survives an erasure": func(f fixture) {
		_, err := f.UpdateSession(f.Context(), here, func(s *store.Session) { s.Persona = "kept" })
		f.ok(err)
		f.say(here, "aki", "合言葉は梅")
		f.say(there, "aki", "elsewhere")
		f.end(here)
		f.end(there)
		job := f.jobs(noon)[0]

		f.erase(here, store.Erasure{All: true})
		f.stale(f.FinishJob(f.Context(), job, 0, store.Summary{First: 1, Last: 1, Text: "梅"}, store.FactChanges{}))
		f.stale(f.SaveEmbeddings(f.Context(), here.Channel, 0, []store.Embedding{{Seq: 1}}))
		f.stale(f.Correct(f.Context(), here, 0, store.Correction{}))
		_, err = f.SaveReply(f.Context(), here.Channel, 0, store.Message{Persona: "p", Text: "梅"})
		f.stale(err)
		f.equal(f.say(here, "aki", "合言葉は梅"), 0)
		f.equal(append(f.texts(here), f.summaries(here, 0)...), []string(nil))
		f.equal(f.session(here).Persona, "kept")
		f.equal(f.texts(there), []string{"elsewhere"})
		f.equal(len(f.jobs(noon)), 1)
	},

	"a failing write does not harm those beside it": func(f fixture) {
		f.say(here, "aki", "first")
		var wg sync.WaitGroup
		errs := make([]error, 40)
		for i := range errs {
			wg.Go(func() {
				_, errs[i] = f.SaveReply(f.Context(), here.Channel, int64(i%2), store.Message{Persona: "p", Text: fmt.Sprint(i)})
			})
		}
		wg.Wait()
		for i, err := range errs {
			f.equal(err == nil, i%2 == 0)
		}
		f.equal(len(f.texts(here)), 21)
	},
}
