// Package check is `omen check`: it tries each part of an installation, and says
// how to mend what fails.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"omen/agent"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/bot"
	"omen/internal/setup"
	"omen/internal/setup/envfile"
	"omen/internal/setup/settings"
	"omen/internal/setup/storage"
	"omen/store"
)

// checker runs the checks and reports on them.
type checker struct {
	report
	// offline skips the checks that would contact a server.
	offline bool
}

// Run writes a report to output, and returns false if any check failed.
func Run(ctx context.Context, output io.Writer, offline bool) (passed bool) {
	c := checker{report: report{output: output}, offline: offline}
	s, err := settings.Load()
	if err != nil {
		c.fail("settings", err.Error())
		return false
	}
	log := s.NewLogger(slog.LevelError)
	personas, builtin, err := setup.LoadPersonas(s, log)
	if err != nil {
		c.fail("personas", err.Error())
		return false
	}
	defer builtin.Stop()
	set := personas.Current()

	c.checkSettings(s.Mistyped(set.Variables))
	c.checkPersonas(set)
	c.checkSkills(ctx, set, s.Services)
	c.checkStore(s.Store, storage.Opener{Key: s.Key, Log: log})
	if builtin == nil || c.checkBuiltinModel(ctx, builtin.Files) {
		c.checkModels(ctx, s.AgentConfig(personas, log))
	}
	discord := s.Discord
	discord.Log = log
	isUnlimited := s.Access.Allow == nil && s.Budget == agent.Budget{}
	c.checkDiscord(ctx, discord, isUnlimited)
	return !c.failed
}

func (c *checker) checkSettings(mistyped []string) {
	if len(mistyped) > 0 {
		c.fail("settings", strings.Join(mistyped, "\n"))
		return
	}
	c.ok("settings", "read from the environment and "+envfile.Path)
}

func (c *checker) checkPersonas(set *persona.Set) {
	for _, name := range slices.Sorted(maps.Keys(set.Providers)) {
		provider := set.Providers[name]
		if provider.KeyEnv != "" && provider.APIKey == "" {
			c.note("personas", fmt.Sprintf("%s is empty, so provider %s gets no key", provider.KeyEnv, name))
		}
	}
	for _, warning := range set.Warnings {
		c.warn("personas", warning)
	}
	c.ok("personas", strings.Join(set.IDs(), ", "))
}

// checkSkills starts each MCP server, but calls none of the owner's skills.
func (c *checker) checkSkills(ctx context.Context, set *persona.Set, services skill.Services) {
	for _, name := range slices.Sorted(maps.Keys(set.Skills)) {
		if unset := set.Skills[name].Unset; unset != nil {
			c.fail("skills", fmt.Sprintf("%s needs %s; set it in %s", name, strings.Join(unset, ", "), envfile.Path))
		}
	}
	if c.offline {
		return
	}
	library := skill.NewLibrary(services, slog.New(slog.DiscardHandler))
	defer library.Close()
	for _, name := range slices.Sorted(maps.Keys(set.MCP)) {
		tools, err := library.Tools(ctx, name, set.MCP[name])
		if err != nil {
			c.fail("skills", fmt.Sprintf("mcp:%s: %v\nCheck its command or url in the personas file", name, err))
			continue
		}
		c.ok("skills", fmt.Sprintf("mcp:%s has %s", name, strings.Join(tools, ", ")))
	}
}

// checkStore does not create the store's file.
func (c *checker) checkStore(address string, opener storage.Opener) {
	switch {
	case c.offline && storage.IsPostgres(address):
		c.skip("store")
	case storage.IsAbsentFile(address):
		c.checkStoreCanBeCreated(address)
	default:
		c.checkStoreOpens(address, opener)
	}
	if opener.Key == nil {
		c.note("store", setup.Unencrypted)
	}
}

func (c *checker) checkStoreCanBeCreated(path string) {
	if err := storage.CheckFolder(path); err != nil {
		c.fail("store", "the store cannot be created: "+err.Error())
		return
	}
	c.ok("store", path+" will be created")
}

func (c *checker) checkStoreOpens(address string, opener storage.Opener) {
	opened, err := opener.Open(address)
	switch {
	case errors.Is(err, store.ErrInUse):
		c.result("store", storage.CheckFolder(address), address+" is in use by a running Omen, so it was not checked for damage")
	case err != nil:
		c.fail("store", err.Error())
	default:
		err := cmp.Or(opened.Verify(), opened.Close(), storage.CheckFolder(address))
		c.result("store", err, storage.Redact(address))
	}
}

// checkDiscord tries the token. isUnlimited means that there is neither an allow
// list nor a budget.
func (c *checker) checkDiscord(ctx context.Context, config bot.Config, isUnlimited bool) {
	if config.Token == "" {
		c.fail("discord", setup.NoToken+", so only `omen chat` works\n"+setup.HowToSetUp)
		return
	}
	if c.offline {
		c.skip("discord")
		return
	}
	application, err := bot.Check(ctx, config)
	c.result("discord", err, fmt.Sprintf("signed in as %s; invite it with\n%s", application.Name, application.Invite))
	if application.Public && isUnlimited {
		c.warn("discord", "the bot is public, with neither an allow list nor a budget, so anyone may spend your tokens;\n"+
			"set OMEN_ALLOW or OMEN_DAILY_TOKENS, or make the bot private in the Developer Portal:\n"+
			"under Installation, set Install Link to None and save; then, under Bot, turn off Public Bot")
	}
	if application.MentionsOnly {
		c.note("discord", "the bot can read only mentions and DMs; to change that,\n"+bot.IntentRemedy)
	}
}
