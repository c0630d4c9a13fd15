package agent

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"omen"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
	"omen/store/bolt"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	hall   = Place{Place: store.Place{Channel: "hall", Server: "home"}, Lang: "en"}
	garden = Place{Place: store.Place{Channel: "garden", Server: "home"}, Lang: "en"}
)

const allRights = ManageMessages | ManageChannels | ManageServer

// rig is an agent with a real store, the model stand-in and an audience.
type rig struct {
	testing.TB
	*Agent
	model *fake.Server
	log   *testkit.Log
	dir   string
	store store.Store
	// clockAhead is how far the agent's clock is ahead of the real one.
	clockAhead atomic.Int64

	mu      sync.Mutex
	replies []string
}

type rigOptions struct {
	personas string
	provider llm.Config
	change   func(*Config)
}

func isSummary(req fake.Request) bool {
	return len(req.Tools) == 0 && req.Temperature != nil && *req.Temperature == 0
}

func plainAnswers(req fake.Request) fake.Answer {
	if isSummary(req) {
		return fake.Say("the gist")
	}
	return fake.Say("ok")
}

func newRig(t testing.TB, options rigOptions) *rig {
	r := &rig{TB: t, model: fake.New(t, plainAnswers), log: &testkit.Log{}, dir: t.TempDir()}
	options.provider.BaseURL = r.model.URL
	if options.personas != "" {
		r.savePersonas(options.personas)
	}
	env := persona.Environment{Provider: options.provider, Skills: skill.Names(), Getenv: os.Getenv}
	personas, err := persona.Open(filepath.Join(r.dir, "personas.yaml"), omen.Personas, env, r.log.Logger())
	testkit.Must(t, err)
	config := Config{Personas: personas, Log: r.log.Logger(), Idle: time.Hour, SkillRounds: 4, Zone: time.UTC}
	if options.change != nil {
		options.change(&config)
	}
	r.boot(config)
	t.Cleanup(r.halt)
	return r
}

func (r *rig) savePersonas(text string) {
	testkit.Must(r, os.WriteFile(filepath.Join(r.dir, "personas.yaml"), []byte(text), 0o600))
}

func (r *rig) boot(config Config) {
	var err error
	r.store, err = bolt.Open(filepath.Join(r.dir, "omen.db"), bolt.Options{})
	testkit.Must(r, err)
	config.Store = r.store
	config.Now = func() time.Time { return time.Now().Add(time.Duration(r.clockAhead.Load())) }
	r.Agent = New(config)
}

// runJobsAt sets the agent's clock, and does all the jobs that are due by then.
func (r *rig) runJobsAt(now time.Time) {
	r.clockAhead.Store(int64(time.Until(now)))
	r.jobs.Settle(r.Context(), store.LifeJob, store.OpeningJob)
}

func (r *rig) halt() {
	now, cancel := context.WithCancel(context.Background())
	cancel()
	r.Close(now)
	r.store.Close()
}

func (r *rig) restart() {
	r.halt()
	r.boot(r.config)
}

// script gives the answers in order, and plain ones after that.
func (r *rig) script(answers ...fake.Answer) {
	var mu sync.Mutex
	r.model.Answer(func(req fake.Request) fake.Answer {
		mu.Lock()
		defer mu.Unlock()
		if len(answers) == 0 {
			return plainAnswers(req)
		}
		answer := answers[0]
		answers = answers[1:]
		return answer
	})
}

func (r *rig) Open(ctx context.Context, post Post) Reply { return recorded{r, ctx, post} }

func (r *rig) Remove(context.Context, Posted) error { return nil }

type recorded struct {
	*rig
	ctx  context.Context
	post Post
}

func (recorded) Show(string, []string)                {}
func (r recorded) Fail(notice string, notes []string) { r.Close("! "+notice, notes) }

func (r recorded) Close(text string, notes []string) error {
	if r.ctx.Err() != nil || text == "" && len(notes) == 0 {
		return nil
	}
	if r.post.Record != nil {
		r.post.Record(Posted{IDs: []string{"post:" + rand.Text()}})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.replies = append(r.replies, strings.Join(append([]string{text}, notes...), " / "))
	return nil
}

func (r *rig) heard() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.replies)
}

func message(who, text string) Message {
	return Message{ID: rand.Text(), Author: "id:" + who, Name: who, Text: text}
}

// say waits for the turn and returns its replies.
func (r *rig) say(place Place, who, text string) string { return r.send(place, message(who, text)) }

func (r *rig) send(place Place, m Message) string {
	before := len(r.heard())
	r.Hear(place, m, r)
	r.Wait(r.Context())
	return strings.Join(r.heard()[before:], "\n")
}

// run does a command written as "name option:value …".
func (r *rig) run(place Place, who string, rights Right, line string) Answer {
	words, args := strings.Fields(line), Args{}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, ":")
		args[name] = value
	}
	return r.Do(r.Context(), Caller{Place: place, User: "id:" + who, Name: who, Rights: rights, Audience: r}, words[0], args)
}

func (r *rig) admin(place Place, line string) string {
	return r.run(place, "Admin", allRights, line).Text
}

func (r *rig) endAndSummarise(place Place) {
	r.admin(place, "bye")
	r.Settle(r.Context())
}

// prompt returns all the text of the request that a new message makes.
func (r *rig) prompt(place Place, who, text string) string {
	r.say(place, who, text)
	return r.model.Latest().Text()
}

func (r *rig) awaitRequests(n int) {
	r.Helper()
	testkit.Eventually(r, "the model to be asked", func() bool { return len(r.model.Requests()) >= n })
}

func (r *rig) stored(place Place) []store.Message {
	messages, err := r.store.Messages(r.Context(), place.Channel, 0, store.End)
	testkit.Must(r, err)
	return messages
}
