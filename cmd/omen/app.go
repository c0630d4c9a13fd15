package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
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
	"omen/store/bolt"
)

// stopTimeout is how long running turns get to finish at a stop.
const stopTimeout = 7 * time.Second

// app is the settings and personas, which every command starts from.
type app struct {
	*settings
	log      *slog.Logger
	personas *persona.File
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
	builtIn := omen.Personas
	if s.personas != "" {
		builtIn = "" // a file that is named must be there
	}
	path := cmp.Or(s.personas, "personas.yaml")
	if s.personas == "" && !exists(path) && exists("personas.yml") {
		path = "personas.yml"
	}
	env := persona.Environment{Provider: s.model, Skills: skill.Names(), Getenv: s.getenv}
	var err error
	if a.personas, err = persona.Open(path, builtIn, env, a.log); err != nil {
		return nil, usageError{err}
	}
	return a, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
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

func (a *app) openStore() (store.Store, error) {
	s, err := bolt.Open(a.store, bolt.Options{Key: a.key, Log: a.log})
	switch {
	case errors.Is(err, store.ErrInUse):
		return nil, fmt.Errorf("%w; stop that one first, or set OMEN_STORE to another file", err)
	case errors.Is(err, store.ErrKey) && a.key == nil:
		return nil, fmt.Errorf("%s is encrypted, and OMEN_KEY is not set; nothing was changed", a.store)
	case errors.Is(err, store.ErrKey):
		return nil, fmt.Errorf("%w; nothing was changed. Set OMEN_KEY to the key that it was made with", err)
	}
	return s, err
}

func (a *app) embedder() llm.Route {
	if a.embedding.Model == "" {
		return llm.Route{}
	}
	return llm.Route{Provider: llm.NewProvider(a.embedding, a.log), Model: a.embedding.Model}
}

func (a *app) newAgent(s store.Store, trace func(string)) *agent.Agent {
	return agent.New(agent.Config{
		Embedder: a.embedder(), Retention: a.retention, VisionModel: a.visionModel, Services: a.services,
		Store: s, Personas: a.personas, Log: a.log, Trace: trace,
		BackgroundModel: a.backgroundModel, Idle: a.idle, SkillRounds: a.skillRounds, Zone: a.zone, Location: a.location,
	})
}

// start opens the store and runs an agent's background work. stop finishes the
// turns under way, and then closes the store.
func (a *app) start(trace func(string)) (_ *agent.Agent, stop func() error, _ error) {
	s, err := a.openStore()
	if err != nil {
		return nil, nil, err
	}
	characters := a.newAgent(s, trace)
	// What expired while Omen was not running must not reach the first prompt.
	if err := characters.Expire(context.Background(), time.Now()); err != nil {
		a.log.Error("could not erase what has expired", "error", err)
	}
	background, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		characters.Run(background)
	}()
	return characters, func() error {
		cancel()
		ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
		defer cancel()
		characters.Close(ctx)
		<-done
		return s.Close()
	}, nil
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
