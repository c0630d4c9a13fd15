package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"runtime/debug"
	"time"

	"omen/agent"
	"omen/agent/persona"
	"omen/bot"
	"omen/internal/setup"
	"omen/internal/terminal"
)

// exitTimeout is within the ten seconds that Docker allows for a stop. Leaving
// early is safe, as the store is consistent at every moment.
const exitTimeout = 9 * time.Second

// gcPercent is below Go's default of 100. A bot mostly waits, so it can spare CPU better than memory.
const gcPercent = 40

func serve(args []string) error {
	flags := newFlags()
	wantsVersion := flags.Bool("version", false, "")
	if _, err := parseFlags(flags, args, 0); err != nil {
		return err
	}
	if *wantsVersion {
		return printVersion(nil)
	}
	a, err := loadOrSetUp(true)
	if err != nil {
		return err
	}
	if a.settings.Discord.Token == "" { // The owner told set-up to leave Discord for later.
		return chat(nil)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	return a.serveDiscord()
}

func (a *app) serveDiscord() error {
	ctx, cancel := terminal.Interruptible()
	defer cancel()
	opened, err := a.openStore()
	if err != nil {
		return err
	}
	svc := startService(a.agentConfig(), opened, a.builtin)
	if a.settings.BackupDir != "" {
		svc.goBackground(func(ctx context.Context) {
			a.storeOpener().BackUpDaily(ctx, opened.Store, a.settings.BackupDir, a.settings.Zone)
		})
	}

	discord := a.settings.Discord
	discord.Log = a.log
	discord.Cluster = opened.Cluster
	discord.Status = &bot.Status{}
	if a.settings.Listen != "" {
		health := healthHandler(discord.Status, opened.Store)
		metrics := newMetrics(discord.Status, svc.agent.Stats(), svc.agent.Busy)
		monitor, err := startMonitor(a.settings.Listen, health, metrics, a.log)
		if err != nil {
			return errors.Join(err, svc.stop())
		}
		defer monitor.Close()
	}
	if a.settings.Studio != "" {
		if err := a.startStudio(svc, a.settings.Studio); err != nil {
			return errors.Join(err, svc.stop())
		}
	}
	if a.settings.Key == nil {
		a.log.Warn(setup.Unencrypted.EN)
	}
	go warmUp(ctx, svc.agent, a.personas.Current(), a.settings.Lang, a.log)
	go freeMemoryWhenIdle(ctx)
	return runBot(ctx, cancel, discord, svc)
}

// runBot serves Discord until ctx ends or the bot fails, and then stops the service.
// releaseSignals must end ctx and give Ctrl-C its default effect back.
func runBot(ctx context.Context, releaseSignals func(), config bot.Config, svc *service) error {
	served := make(chan error, 1)
	stopped := make(chan error, 1)
	go func() {
		served <- bot.Run(ctx, config, svc.agent)
		releaseSignals()
		stopped <- svc.stop()
	}()
	<-ctx.Done()
	releaseSignals() // A second Ctrl-C ends the program at once.

	var stopErr error
	select {
	case stopErr = <-stopped:
	case <-time.After(exitTimeout):
		config.Log.Warn("the stop took too long, so the rest is left for the next start")
	}
	select {
	case serveErr := <-served:
		return errors.Join(serveErr, stopErr)
	default:
		return stopErr
	}
}

// warmUp probes the model and has it read its prompt, so that the first member need
// not wait for either. It also tells the owner early of a model that cannot be reached.
func warmUp(ctx context.Context, characters *agent.Agent, set *persona.Set, lang string, log *slog.Logger) {
	route := characters.Routes(set, set.Default)[0]
	model, err := route.Abilities(ctx)
	if err == nil {
		err = characters.Warm(ctx, lang)
	}
	switch {
	case err == nil:
		log.Info("the model is ready", "model", model.Model, "context", model.Context, "tools", setup.DescribeToolMode(ctx, route).EN)
	case ctx.Err() == nil:
		log.Warn("the model is not ready; `omen check` says more", "error", err)
	}
}
