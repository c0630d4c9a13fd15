// Package setup finds what an installation lacks, and asks the owner for it on
// the first run and in `omen setup`. The packages beneath it read the settings, open
// the store, import character cards and run `omen check`.
package setup

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"omen"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/setup/settings"
)

// What Omen says of an installation that is not complete.
var (
	NoToken = i18n.Text{EN: "DISCORD_TOKEN is not set", JA: "DISCORD_TOKEN が設定されていません"}
	NoModel = i18n.Text{
		EN: "no model is set: set OPENAI_BASE_URL for a local server, or OPENAI_API_KEY and OMEN_MODEL",
		JA: "モデルが設定されていません。ローカルのサーバーなら OPENAI_BASE_URL を、クラウドなら OPENAI_API_KEY と OMEN_MODEL を設定してください",
	}
	Unencrypted = i18n.Text{
		EN: "the store is not encrypted, which Discord's terms require: set OMEN_KEY to the output of `openssl rand -base64 32`",
		JA: "データストアが暗号化されていません。Discord の規約では暗号化が必要です。`openssl rand -base64 32` の出力を OMEN_KEY に設定してください",
	}
	HowToSetUp = i18n.Text{
		EN: "Run omen in a terminal to be guided through set-up, or copy .env.example to .env and fill it in",
		JA: "ターミナルで omen を実行してセットアップするか、.env.example を .env にコピーして記入してください",
	}
)

// listTimeout is how long a server gets to list its models before it is taken to be down.
const listTimeout = 3 * time.Second

// OpenPersonas opens the personas file, with the default provider as s has it.
func OpenPersonas(s *settings.Settings, log *slog.Logger) (*persona.File, error) {
	fallback := omen.Personas
	if s.Personas != "" {
		fallback = "" // A file that the owner names must exist.
	}
	return persona.Open(s.PersonasFile(), fallback, s.PersonaEnvironment(), log)
}

// LacksProvider reports whether some persona has no provider that could answer.
func LacksProvider(set *persona.Set) bool {
	for _, p := range set.Personas {
		provider := set.Providers[p.Provider]
		if provider.BaseURL == llm.OpenAI && provider.APIKey == "" {
			return true
		}
	}
	return false
}

// Missing lists what must be set before Omen can start.
type Missing struct {
	token    bool
	provider bool
	// modelName is the error of a provider that has several models, of which none is named.
	modelName error
}

// FindMissing may ask the default persona's provider for its models. The caller
// says whether a Discord token is needed and absent.
func FindMissing(set *persona.Set, lacksToken bool, log *slog.Logger) Missing {
	missing := Missing{token: lacksToken, provider: LacksProvider(set)}
	if !missing.provider {
		missing.modelName = checkModelIsNamed(set, log)
	}
	return missing
}

// Messages returns a sentence for each thing that is missing.
func (m Missing) Messages() []i18n.Text {
	var messages []i18n.Text
	if m.token {
		messages = append(messages, NoToken)
	}
	if m.provider {
		messages = append(messages, NoModel)
	}
	if m.modelName != nil {
		messages = append(messages, i18n.Describe(m.modelName))
	}
	return messages
}

// checkModelIsNamed fails if the default persona names no model and its server
// has several. A server that is down is no reason not to start.
func checkModelIsNamed(set *persona.Set, log *slog.Logger) error {
	provider := set.Providers[set.Default.Provider]
	if set.Default.Model != "" || provider.Supervisor != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), listTimeout)
	defer cancel()
	_, err := llm.NewProvider(provider.Config, log).OnlyModel(ctx)
	if errors.Is(err, llm.ErrNoModel) {
		return err
	}
	return nil
}
