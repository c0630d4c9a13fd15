package main

import (
	"context"
	"errors"
	"flag"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"omen/agent"
	"omen/agent/llm"
	"omen/bot"
	"omen/store"
)

const (
	missingToken = "DISCORD_TOKEN is not set"
	missingModel = "no model is set: set OPENAI_BASE_URL for a local server, or OPENAI_API_KEY and OMEN_MODEL"
	unencrypted  = "the store is not encrypted, which Discord's terms require: set OMEN_KEY to the output of `openssl rand -base64 32`"
	howToSetUp   = "Run omen in a terminal to be guided through set-up, or copy .env.example to .env and fill it in"
)

// exitTimeout is within the ten seconds that Docker gives. The store is whole at any moment.
const exitTimeout = 9 * time.Second

// gcPercent is below Go's own 100. A bot mostly waits, so it can spare CPU better than memory.
const gcPercent = 60

func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}

func serve(args []string) error {
	var asksVersion bool
	if _, err := parseFlags(args, 0, func(flags *flag.FlagSet) { flags.BoolVar(&asksVersion, "version", false, "") }); err != nil {
		return err
	} else if asksVersion {
		return printVersion(nil)
	}
	a, err := prepare(slog.LevelInfo, true)
	if err != nil {
		return err
	}
	if a.discord.Token == "" { // set-up was told to leave Discord for later
		return chat(nil)
	}

	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	ctx, cancel := interruptible()
	defer cancel()
	var more []func(context.Context, store.Store)
	if a.backupDir != "" {
		more = append(more, a.backUpDaily)
	}
	r, err := a.start(nil, more...)
	if err != nil {
		return err
	}
	a.discord.Cluster, a.discord.Status = r.store.cluster, &bot.Status{}
	if a.listen != "" {
		stop, err := a.monitor(r, a.discord.Status)
		if err != nil {
			return errors.Join(err, r.stop())
		}
		defer stop()
	}
	if a.key == nil {
		a.log.Warn(unencrypted)
	}
	go a.warmUp(ctx, r.Agent)
	served, stopped := make(chan error, 1), make(chan error, 1)
	go func() {
		served <- bot.Run(ctx, a.discord, r.Agent)
		cancel()
		stopped <- r.stop()
	}()
	<-ctx.Done()
	cancel() // a second Ctrl-C now ends the program at once
	select {
	case err = <-stopped:
	case <-time.After(exitTimeout):
		a.log.Warn("the stop took too long, so the rest is left for the next start")
	}
	if len(served) > 0 {
		err = errors.Join(<-served, err)
	}
	return err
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
		return a, a.installModel()
	}
	if !onTerminal() {
		return nil, usagef("%s\n%s", strings.Join(missing, "\nomen: "), howToSetUp)
	}
	if err := setUp(a, unchosen != nil, discord); err != nil {
		return nil, err
	}
	a, err = load(level)
	if err != nil {
		return nil, err
	}
	return a, a.installModel()
}

// unchosenModel reports a server with several models of which none is named. One
// that is down is no reason not to start.
func (a *app) unchosenModel() error {
	set := a.personas.Current()
	if set.Default.Model != "" || set.Providers[set.Default.Provider].Supervisor != nil {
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

// warmUp spares the first person the wait for a probe and a first prompt, and tells the owner early
// of a model that cannot be reached.
func (a *app) warmUp(ctx context.Context, characters *agent.Agent) {
	set := a.personas.Current()
	route := characters.Routes(set, set.Default)[0]
	model, err := route.Abilities(ctx)
	if err == nil {
		err = characters.Warm(ctx, a.lang)
	}
	if err == nil {
		a.log.Info("the model is ready", "model", model.Model, "context", model.Context, "tools", toolMode(ctx, route))
	} else if ctx.Err() == nil {
		a.log.Warn("the model is not ready; `omen check` says more", "error", err)
	}
}
