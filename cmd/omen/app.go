package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"omen"
	"omen/agent"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/store"
)

// stopTimeout is how long running turns get to finish at a stop.
const stopTimeout = 7 * time.Second

// app is the settings and personas, which every command starts from.
type app struct {
	*settings
	log      *slog.Logger
	personas *persona.File
	// builtin is nil unless Omen runs the model itself.
	builtin *builtinModel
}

var warnOfStrays sync.Once

// load reads the settings and personas, and warns of mistyped settings.
func load(level slog.Level) (*app, error) {
	s, err := loadSettings()
	if err != nil {
		return nil, err
	}
	a, err := newApp(s, level)
	if err != nil {
		return nil, err
	}
	warnOfStrays.Do(func() { // set-up loads again
		for _, stray := range a.strays() {
			fmt.Fprintln(os.Stderr, "omen:", stray)
		}
	})
	return a, nil
}

func newApp(s *settings, level slog.Level) (*app, error) {
	a := &app{settings: s, log: newLogger(level, s.discord.Token, s.model.APIKey, s.embedding.APIKey, s.services.BraveKey)}
	a.discord.Log = a.log
	if err := a.useBuiltinModel(); err != nil {
		return nil, usageError{err}
	}
	builtIn := omen.Personas
	if s.personas != "" {
		builtIn = "" // a file that is named must be there
	}
	var err error
	if a.personas, err = persona.Open(s.personasFile(), builtIn, s.personaEnvironment(), a.log); err != nil {
		return nil, usageError{err}
	}
	return a, nil
}

func (s *settings) personasFile() string {
	if s.personas == "" && !exists("personas.yaml") && exists("personas.yml") {
		return "personas.yml"
	}
	return cmp.Or(s.personas, "personas.yaml")
}

func (s *settings) personaEnvironment() persona.Environment {
	return persona.Environment{Provider: s.model, Skills: skill.Names(), Getenv: s.getenv}
}

func (a *app) strays() []string { return a.settings.strays(a.personas.Current().Variables) }

// needsModel reports whether some persona has no provider that could answer.
func (a *app) needsModel() bool {
	set := a.personas.Current()
	for _, p := range set.Personas {
		if provider := set.Providers[p.Provider]; provider.BaseURL == llm.OpenAI && provider.APIKey == "" {
			return true
		}
	}
	return false
}

func (a *app) embedder() llm.Route {
	if a.embedding.Model == "" {
		return llm.Route{}
	}
	return llm.Route{Provider: llm.NewProvider(a.embedding, a.log), Model: a.embedding.Model}
}

func (a *app) newAgent(s opened, trace func(string)) *agent.Agent {
	return agent.New(agent.Config{
		Embedder: a.embedder(), Retention: a.retention, VisionModel: a.visionModel, Services: a.services,
		Store: s.Store, Cluster: s.cluster, Access: a.access, Budget: a.budget, Personas: a.personas, Log: a.log, Trace: trace,
		BackgroundModel: a.backgroundModel, Idle: a.idle, SkillRounds: a.skillRounds, Zone: a.zone, Location: a.location,
	})
}

// running is an agent at work, with its store.
type running struct {
	*agent.Agent
	store      opened
	builtin    *builtinModel
	background sync.WaitGroup
	cancel     context.CancelFunc
}

// start opens the store and runs an agent's background work, and any more that is given.
func (a *app) start(trace func(string), more ...func(context.Context, store.Store)) (*running, error) {
	s, err := a.openStore()
	if err != nil {
		return nil, err
	}
	r := &running{Agent: a.newAgent(s, trace), store: s, builtin: a.builtin}
	// What expired while Omen was not running must not reach the first prompt.
	if err := r.Expire(context.Background(), time.Now()); err != nil {
		a.log.Error("could not erase what has expired", "error", err)
	}
	var ctx context.Context
	ctx, r.cancel = context.WithCancel(context.Background())
	r.background.Go(func() { r.Run(ctx) })
	for _, work := range more {
		r.background.Go(func() { work(ctx, s.Store) })
	}
	return r, nil
}

// stop lets the turns under way finish for a while, and then closes the store.
func (r *running) stop() error {
	r.cancel()
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	r.Close(ctx)
	r.background.Wait()
	r.builtin.stop()
	return r.store.Close()
}

// newLogger keeps the secrets out of the log, whatever a server echoes.
func newLogger(level slog.Level, secrets ...string) *slog.Logger {
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= 8 {
			pairs = append(pairs, secret, "[secret]")
		}
	}
	redact := strings.NewReplacer(pairs...)
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		if kind := attr.Value.Kind(); attr.Key != slog.LevelKey && (kind == slog.KindString || kind == slog.KindAny) {
			attr.Value = slog.StringValue(redact.Replace(attr.Value.String()))
		}
		return attr
	}}))
}
