package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"omen/agent"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/setup"
	"omen/internal/setup/settings"
	"omen/internal/setup/storage"
	"omen/internal/terminal"
)

// app is what a subcommand starts from. The subcommand hands each package the
// pieces that the package uses.
type app struct {
	settings *settings.Settings
	log      *slog.Logger
	personas *persona.File
	builtin  setup.Builtins
}

// warnOnce keeps the warnings from being repeated when the settings are loaded again after set-up.
var warnOnce sync.Once

// load reads the settings and the personas, and warns of mistyped settings.
func load(level slog.Level) (*app, error) {
	s, err := settings.Load()
	if err != nil {
		return nil, usageError{err}
	}
	log := s.NewLogger(level)
	builtin, err := setup.UseBuiltins(s, setup.Builtins{}, log)
	if err != nil {
		return nil, usageError{err}
	}
	personas, err := setup.OpenPersonas(s, log)
	if err != nil {
		return nil, usageError{err}
	}
	warnOnce.Do(func() {
		for _, warning := range s.Mistyped(personas.Current().Variables) {
			fmt.Fprintln(os.Stderr, "omen:", warning.In(s.Lang))
		}
	})
	return &app{settings: s, log: log, personas: personas, builtin: builtin}, nil
}

// loadOrSetUp is load for the subcommands that talk. It asks for missing settings
// on a terminal, and names them in its error elsewhere. It also installs the
// built-in model, if the settings name that.
func loadOrSetUp(wantsDiscord bool) (*app, error) {
	a, err := load(slog.LevelInfo)
	if err != nil {
		return nil, err
	}
	lacksToken := wantsDiscord && a.settings.Discord.Token == ""
	missing := setup.FindMissing(a.personas.Current(), lacksToken, a.log)
	if messages := missing.Messages(); len(messages) > 0 {
		if !terminal.IsInteractive() {
			return nil, usagef(twoLines, i18n.Join(messages, "\nomen: "), setup.HowToSetUp)
		}
		firstRun := func(w *setup.Wizard, ctx context.Context) error { return w.Run(ctx, missing) }
		if err := runWizard(a.settings, a.log, firstRun); err != nil {
			return nil, err
		}
		a, err = load(slog.LevelInfo)
		if err != nil {
			return nil, err
		}
	}
	if err := setup.CheckProviderKeys(a.personas.Current()); err != nil {
		return nil, usageError{err}
	}
	return a, installModels(a.builtin.All()...)
}

// installModels downloads whatever the models lack. It passes over a nil one.
func installModels(models ...*setup.BuiltinModel) error {
	ctx, cancel := terminal.Interruptible()
	defer cancel()
	for _, model := range models {
		if model == nil {
			continue
		}
		if err := model.Install(ctx, os.Stderr, terminal.IsInteractive()); err != nil {
			return err
		}
	}
	return nil
}

// agentConfig returns the configuration of an agent that has no store.
func (a *app) agentConfig() agent.Config { return a.settings.AgentConfig(a.personas, a.log) }

func (a *app) storeOpener() storage.Opener {
	return storage.Opener{Key: a.settings.Key, Log: a.log}
}

func (a *app) openStore() (storage.Opened, error) {
	opened, err := a.storeOpener().Open(a.settings.Store)
	if err != nil {
		return storage.Opened{}, err
	}
	if err := storage.CheckFolder(a.settings.Store); err != nil {
		a.log.Warn("erased text cannot be cleared from the store's file", "error", err)
	}
	return opened, nil
}
