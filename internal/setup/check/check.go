// Package check is `omen check`: it tries each part of an installation, and says
// how to mend what fails.
package check

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"omen/agent"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/bot"
	"omen/internal/finding"
	"omen/internal/i18n"
	"omen/internal/setup"
	"omen/internal/setup/envfile"
	"omen/internal/setup/settings"
	"omen/internal/setup/storage"
	"omen/store"
)

var (
	textSettingsRead = i18n.Text{EN: "read from the environment and %s", JA: "環境変数と %s から読み込みました"}
	textEmptyKey     = i18n.Text{EN: "%s is empty, so provider %s gets no key", JA: "%s が空なので、プロバイダー %s にはキーを送りません"}
	textSkillNeeds   = i18n.Text{EN: "%s needs %s; set it in %s", JA: "%s には %s が必要です。%s に設定してください"}
	textMCPFailed    = i18n.Text{
		EN: "mcp:%s: %v\nCheck its command or url in the personas file",
		JA: "mcp:%s に接続できません：%v\nキャラクターのファイルの command か url を確認してください",
	}
	textMCPTools     = i18n.Text{EN: "mcp:%s has %s", JA: "mcp:%s のツール：%s"}
	textCannotCreate = i18n.Text{EN: "the store cannot be created: %v", JA: "データストアを作成できません：%v"}
	textWillCreate   = i18n.Text{EN: "%s will be created", JA: "%s は起動時に作成されます"}
	textStoreInUse   = i18n.Text{
		EN: "%s is in use by a running Omen, so it was not checked for damage",
		JA: "%s は起動中の Omen が使っているため、破損の検査はしていません",
	}
	textOnlyChat = i18n.Text{EN: "%s, so only `omen chat` works\n%s", JA: "%s。使えるのは `omen chat` だけです\n%s"}
	textSignedIn = i18n.Text{EN: "signed in as %s; invite it with\n%s", JA: "%s として接続できました。招待リンク：\n%s"}
	textPublic   = i18n.Text{
		EN: "the bot is public, with neither an allow list nor a budget, so anyone may spend your tokens;\nset OMEN_ALLOW or OMEN_DAILY_TOKENS, or make the bot private in the Developer Portal:\nunder Installation, set Install Link to None and save; then, under Bot, turn off Public Bot",
		JA: "ボットが公開されていて、許可リストも利用上限もないため、誰でもトークンを消費できます。\nOMEN_ALLOW か OMEN_DAILY_TOKENS を設定するか、Developer Portal でボットを非公開にしてください。\n非公開にするには、Installation で Install Link を None にして保存し、Bot で Public Bot をオフにします",
	}
	textMentionsOnly = i18n.Text{
		EN: "the bot can read only mentions and DMs; to change that,\n%s",
		JA: "ボットが読めるのは、メンションと DM だけです。ほかの発言も読ませるには、\n%s",
	}
	textIntentRemedy = i18n.Text{
		EN: bot.IntentRemedy,
		JA: "https://discord.com/developers/applications でアプリケーションを選び、Bot ページで Message Content Intent をオンにして、Omen を再起動してください",
	}
)

// checker runs the checks and reports on them.
type checker struct {
	report
	// offline skips the checks that would contact a server.
	offline bool
	// running is nil unless the checks run inside the program that they check.
	running *Running
}

// Run writes a report in the owner's language to output, and returns false if any check failed.
func Run(ctx context.Context, output io.Writer, offline bool) (passed bool) {
	c := checker{offline: offline}
	c.emit = func(f finding.Finding) { printFinding(output, f, c.lang) }
	s, err := settings.Load()
	if err != nil {
		c.lang = settings.Language()
		c.failSettings(err)
		return false
	}
	c.lang = s.Lang
	c.checkAll(ctx, s, s.NewLogger(slog.LevelError))
	return !c.failed
}

// failSettings reports settings that cannot be loaded. The error may quote a key that was pasted in the wrong place.
func (c *checker) failSettings(err error) {
	c.hide(settings.SalvageSecrets())
	c.fail(aboutSettings, i18n.Describe(err))
}

func (c *checker) checkAll(ctx context.Context, s *settings.Settings, log *slog.Logger) {
	c.hide(s.Secrets())
	personas, builtin, err := c.loadPersonas(s, log)
	if err != nil {
		c.fail(aboutPersonas, i18n.Describe(err))
		return
	}
	if c.running == nil {
		defer builtin.Stop()
	}
	set := personas.Current()
	c.hide(secretsOf(set))

	c.checkSettings(s.Mistyped(set.Variables))
	c.checkPersonas(set)
	c.checkSkills(ctx, set, s.Services)
	c.checkStore(ctx, s.Store, storage.Opener{Key: s.Key, Log: log})
	if builtin.Embedder != nil && !c.checkBuiltinModel(ctx, builtin.Embedder) {
		s.Embedding.Model = ""
	}
	if builtin.Chat == nil || c.checkBuiltinModel(ctx, builtin.Chat) {
		c.checkModels(ctx, s.AgentConfig(personas, log))
	}
	c.checkMedia(ctx, s.Media, set)
	discord := s.Discord
	discord.Log = log
	isUnlimited := s.Access.Allow == nil && s.Budget == agent.Budget{}
	c.checkDiscord(ctx, discord, isUnlimited)
}

// loadPersonas gives the personas the running program's built-in models, if the settings still name them.
func (c *checker) loadPersonas(s *settings.Settings, log *slog.Logger) (*persona.File, setup.Builtins, error) {
	var running setup.Builtins
	if c.running != nil {
		running = c.running.Builtin
	}
	builtin, err := setup.UseBuiltins(s, running, log)
	if err != nil {
		return nil, builtin, err
	}
	personas, err := setup.OpenPersonas(s, log)
	return personas, builtin, err
}

func (c *checker) checkSettings(mistyped []i18n.Text) {
	if len(mistyped) > 0 {
		c.fail(aboutSettings, i18n.Join(mistyped, "\n"))
		return
	}
	c.ok(aboutSettings, textSettingsRead.With(envfile.Path))
}

func (c *checker) checkPersonas(set *persona.Set) {
	for _, name := range slices.Sorted(maps.Keys(set.Providers)) {
		provider := set.Providers[name]
		if provider.KeyEnv != "" && provider.APIKey == "" {
			c.note(aboutPersonas, textEmptyKey.With(provider.KeyEnv, name))
		}
	}
	for _, warning := range set.MinorFaults {
		c.warn(aboutPersonas, warning.Text())
	}
	c.ok(aboutPersonas, i18n.Same(strings.Join(set.IDs(), ", ")))
}

// checkSkills starts each MCP server, but calls none of the owner's skills.
func (c *checker) checkSkills(ctx context.Context, set *persona.Set, services skill.Services) {
	for _, name := range slices.Sorted(maps.Keys(set.Skills)) {
		if unset := set.Skills[name].Unset; unset != nil {
			c.fail(aboutSkills, textSkillNeeds.With(name, strings.Join(unset, ", "), envfile.Path))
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
			c.fail(aboutSkills, textMCPFailed.With(name, err))
			continue
		}
		c.ok(aboutSkills, textMCPTools.With(name, strings.Join(tools, ", ")))
	}
}

// checkStore does not create the store's file.
func (c *checker) checkStore(ctx context.Context, address string, opener storage.Opener) {
	switch {
	case c.running != nil && c.running.Store != nil && c.running.StoreAddress == address:
		// Opening it again with a key that is new in .env would encrypt it under the running program.
		err := cmp.Or(c.running.Store.Whole(ctx), storage.CheckFolder(address))
		c.result(aboutStore, err, textStoreInUse.With(storage.Redact(address)))
	case c.offline && storage.IsPostgres(address):
		c.skip(aboutStore)
	case storage.IsAbsentFile(address):
		c.checkStoreCanBeCreated(address)
	default:
		c.checkStoreOpens(address, opener)
	}
	if opener.Key == nil {
		c.note(aboutStore, setup.Unencrypted)
	}
}

func (c *checker) checkStoreCanBeCreated(path string) {
	if err := storage.CheckFolder(path); err != nil {
		c.fail(aboutStore, textCannotCreate.With(err))
		return
	}
	c.ok(aboutStore, textWillCreate.With(path))
}

func (c *checker) checkStoreOpens(address string, opener storage.Opener) {
	opened, err := opener.Open(address)
	switch {
	case errors.Is(err, store.ErrInUse):
		c.result(aboutStore, storage.CheckFolder(address), textStoreInUse.With(address))
	case err != nil:
		c.fail(aboutStore, i18n.Describe(err))
	default:
		err := cmp.Or(opened.Verify(), opened.Close(), storage.CheckFolder(address))
		c.result(aboutStore, err, i18n.Same(storage.Redact(address)))
	}
}

// checkDiscord tries the token. isUnlimited means that there is neither an allow
// list nor a budget.
func (c *checker) checkDiscord(ctx context.Context, config bot.Config, isUnlimited bool) {
	if config.Token == "" {
		c.fail(aboutDiscord, textOnlyChat.With(setup.NoToken, setup.HowToSetUp))
		return
	}
	if c.offline {
		c.skip(aboutDiscord)
		return
	}
	application, err := bot.Check(ctx, config)
	c.result(aboutDiscord, err, textSignedIn.With(application.Name, application.Invite))
	if application.Public && isUnlimited {
		c.warn(aboutDiscord, textPublic)
	}
	if application.MentionsOnly {
		c.note(aboutDiscord, textMentionsOnly.With(textIntentRemedy))
	}
}
