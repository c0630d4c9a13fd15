package main

import (
	"context"
	"errors"
	"flag"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"omen/agent"
	"omen/agent/llm"
	"omen/bot"
)

const (
	missingToken = "DISCORD_TOKEN is not set"
	missingModel = "no model is set: set OPENAI_BASE_URL for a local server, or OPENAI_API_KEY and OMEN_MODEL"
	unencrypted  = "the store is not encrypted, which Discord's terms require: set OMEN_KEY to the output of `openssl rand -base64 32`"
	howToSetUp   = "Run omen in a terminal to be guided through set-up, or copy .env.example to .env and fill it in"
)

func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}

func serve(args []string) error {
	if _, err := parseFlags(args, 0, func(*flag.FlagSet) {}); err != nil {
		return err
	}
	a, err := prepare(slog.LevelInfo, true)
	if err != nil {
		return err
	}
	if a.discord.Token == "" { // set-up was told to leave Discord for later
		return chat(nil)
	}

	ctx, cancel := interruptible()
	defer cancel()
	characters, stop, err := a.start(nil)
	if err != nil {
		return err
	}
	if a.key == nil {
		a.log.Warn(unencrypted)
	}
	go a.warmUp(ctx, characters)
	err = bot.Run(ctx, a.discord, characters)
	cancel() // a second Ctrl-C now ends the program at once
	return errors.Join(err, stop())
}

// prepare loads the settings. Those that are missing it asks for on a terminal,
// and names otherwise.
func prepare(level slog.Level, discord bool) (*app, error) {
	a, err := load(level)
	if err != nil {
		return nil, err
	}
	var missing []string
	if discord = discord && a.discord.Token == ""; discord {
		missing = append(missing, missingToken)
	}
	var unchosen error
	if a.needsModel() {
		missing = append(missing, missingModel)
	} else if unchosen = a.unchosenModel(); unchosen != nil {
		missing = append(missing, unchosen.Error())
	}
	if missing == nil {
		return a, nil
	}
	if !onTerminal() {
		return nil, usagef("%s\n%s", strings.Join(missing, "\nomen: "), howToSetUp)
	}
	if err := setUp(a, unchosen != nil, discord); err != nil {
		return nil, err
	}
	return load(level)
}

// unchosenModel reports a server with several models of which none is named. One
// that is down is no reason not to start.
func (a *app) unchosenModel() error {
	set := a.personas.Current()
	if set.Default.Model != "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	_, err := llm.NewProvider(set.Providers[set.Default.Provider].Config, a.log).OnlyModel(ctx)
	if errors.Is(err, llm.ErrNoModel) {
		return err
	}
	return nil
}

// warmUp spares the first person the wait for a probe, and tells the owner early
// of a model that cannot be reached.
func (a *app) warmUp(ctx context.Context, characters *agent.Agent) {
	set := a.personas.Current()
	model, err := characters.Routes(set, set.Default)[0].Abilities(ctx)
	if err == nil {
		a.log.Info("the model is ready", "model", model.Model, "context", model.Context)
	} else if ctx.Err() == nil {
		a.log.Warn("the model is not ready; `omen check` says more", "error", err)
	}
}
