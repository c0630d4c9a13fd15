package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omen/agent"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/bot"
	"omen/store"
)

// report prints one line for each thing checked.
type report struct{ failed bool }

func (r *report) line(verdict, subject, text string) {
	fmt.Printf("%-5s %-9s %s\n", verdict, subject, strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", 16)))
}

// add prints the error, or if there is none the finding.
func (r *report) add(subject string, err error, format string, args ...any) {
	if err != nil {
		r.failed = true
		r.line("FAIL", subject, err.Error())
		return
	}
	r.line("ok", subject, fmt.Sprintf(format, args...))
}

func check(args []string) error {
	var offline bool
	if _, err := parseFlags(args, 0, func(flags *flag.FlagSet) { flags.BoolVar(&offline, "offline", false, "") }); err != nil {
		return err
	}
	ctx, cancel := interruptible()
	defer cancel()
	var r report
	if r.check(ctx, offline); r.failed {
		return errReported
	}
	return nil
}

func (r *report) check(ctx context.Context, offline bool) {
	s, err := loadSettings()
	if err != nil {
		r.add("settings", err, "")
		return
	}
	a, err := newApp(s, slog.LevelError)
	if err != nil {
		r.add("personas", err, "")
		return
	}
	if strays := a.strays(); strays != nil {
		err = errors.New(strings.Join(strays, "\n"))
	}
	r.add("settings", err, "read from the environment and %s", envFile)
	set := a.personas.Current()
	for _, name := range slices.Sorted(maps.Keys(set.Providers)) {
		if p := set.Providers[name]; p.KeyEnv != "" && p.APIKey == "" {
			r.line("note", "personas", fmt.Sprintf("%s is empty, so provider %s gets no key", p.KeyEnv, name))
		}
	}
	for _, warning := range set.Warnings {
		r.line("warn", "personas", warning)
	}
	r.add("personas", nil, "%s", strings.Join(set.IDs(), ", "))
	r.checkSkills(ctx, a, offline)
	if offline && isPostgres(a.store) {
		r.line("skip", "store", "not contacted")
	} else {
		r.checkStore(a)
	}
	if a.key == nil {
		r.line("note", "store", unencrypted)
	}

	defer a.builtin.stop()
	switch {
	case a.builtin != nil && !r.checkBuiltin(ctx, a.builtin):
	case a.needsModel():
		r.add("model", errors.New(missingModel+"\n"+howToSetUp), "")
	case offline:
		r.line("skip", "model", "not contacted")
	default:
		r.checkModels(ctx, a)
		if embedder := a.embedder(); embedder.Provider != nil {
			_, err := embedder.Embed(ctx, []string{"hello"})
			if err != nil {
				err = fmt.Errorf("%w\nCheck OMEN_EMBEDDING_MODEL and OMEN_EMBEDDING_URL; llama.cpp needs --embeddings", err)
			}
			r.add("model", err, "%s gives embeddings", embedder.Model)
		}
	}
	switch {
	case a.discord.Token == "":
		r.add("discord", errors.New(missingToken+", so only `omen chat` works\n"+howToSetUp), "")
	case offline:
		r.line("skip", "discord", "not contacted")
	default:
		app, err := bot.Check(ctx, a.discord)
		r.add("discord", err, "signed in as %s; invite it with\n%s", app.Name, app.Invite)
		if app.Public && a.access.Allow == nil && a.budget == (agent.Budget{}) {
			r.line("warn", "discord", "the bot is public, with neither an allow list nor a budget, so anyone may spend your tokens;\n"+
				"set OMEN_ALLOW or OMEN_DAILY_TOKENS, or turn off Public Bot in the Developer Portal")
		}
		if app.MentionsOnly {
			r.line("note", "discord", "the bot can read only mentions and DMs; to change that,\n"+bot.IntentRemedy)
		}
	}
}

// checkSkills starts each MCP server, but calls none of the owner's skills.
func (r *report) checkSkills(ctx context.Context, a *app, offline bool) {
	set, library := a.personas.Current(), skill.NewLibrary(a.services, slog.New(slog.DiscardHandler))
	defer library.Close()
	for _, name := range slices.Sorted(maps.Keys(set.Skills)) {
		if unset := set.Skills[name].Unset; unset != nil {
			r.add("skills", fmt.Errorf("%s needs %s; set it in %s", name, strings.Join(unset, ", "), envFile), "")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(set.MCP)) {
		if !offline {
			tools, err := library.Tools(ctx, name, set.MCP[name])
			if err != nil {
				err = fmt.Errorf("mcp:%s: %w\nCheck its command or url in the personas file", name, err)
			}
			r.add("skills", err, "mcp:%s has %s", name, strings.Join(tools, ", "))
		}
	}
}

// checkStore does not create the file.
func (r *report) checkStore(a *app) {
	if !isPostgres(a.store) && !exists(a.store) {
		probe, err := os.CreateTemp(filepath.Dir(a.store), ".omen-check")
		if err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		} else {
			err = fmt.Errorf("%s cannot be created (%w); make its folder, or change OMEN_STORE", a.store, errors.Unwrap(err))
		}
		r.add("store", err, "%s will be created", a.store)
		return
	}
	s, err := a.openStore()
	if errors.Is(err, store.ErrInUse) {
		r.add("store", nil, "%s is in use by a running Omen", a.store)
		return
	} else if err == nil {
		err = s.Close()
	}
	r.add("store", err, "%s", shown(a.store))
}

// checkModels has each model answer once, since only that shows what it takes.
func (r *report) checkModels(ctx context.Context, a *app) {
	set, characters := a.personas.Current(), a.newAgent(opened{}, nil)
	var routes []llm.Route
	for _, p := range set.Personas {
		routes = append(routes, characters.Routes(set, p)...)
	}
	routes = append(routes, characters.BackgroundRoutes(set, set.Default)...)
	if a.visionModel != "" {
		routes = append(routes, llm.Route{Provider: llm.NewProvider(set.Providers[persona.DefaultProvider].Config, a.log), Model: a.visionModel})
	}
	var tools []llm.Tool
	for _, s := range skill.NewLibrary(a.services, a.log).For(ctx, skill.Scene{Persona: &persona.Persona{}, Personas: set}) {
		tools = append(tools, s.Tool)
	}

	for i, route := range routes {
		if slices.Contains(routes[:i], route) {
			continue
		}
		if err := greet(ctx, route, tools); err != nil {
			r.add("model", fmt.Errorf("%w\nIs the server running, and are OPENAI_BASE_URL, OPENAI_API_KEY and OMEN_MODEL (or the persona's provider) right?", err), "")
			continue
		}
		model, err := route.Abilities(ctx)
		images := "unknown"
		if model.Images != nil {
			images = yesNo(*model.Images)
		}
		_, noEmbeddings := llm.Route{Provider: route.Provider, Model: model.Model}.Embed(ctx, []string{"hello"})
		r.add("model", err, "%s answers\ntools: %s; images: %s; context: %d tokens; embeddings: %s", model.Model, toolMode(ctx, route), images, model.Context, yesNo(noEmbeddings == nil))
	}
}

// toolMode needs a route that has been reached already.
func toolMode(ctx context.Context, route llm.Route) string {
	model, _ := route.Abilities(ctx)
	routed, _ := route.IsRouted(ctx)
	switch {
	case routed:
		return "routed"
	case model.NativeTools:
		return "native"
	}
	return "in the prompt"
}

func greet(ctx context.Context, route llm.Route, tools []llm.Tool) error {
	greeting := llm.Request{Messages: []llm.Message{{Text: "Say hello in one word."}}, Tools: tools, MaxTokens: 64}
	_, err := llm.Chat{Routes: []llm.Route{route}, Build: func(llm.Room) llm.Request { return greeting }}.Run(ctx)
	if errors.Is(err, llm.ErrEmpty) { // a reasoning model may need more than a word's worth
		return nil
	}
	return err
}

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
