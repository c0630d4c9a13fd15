// Package setup finds what an installation lacks, and asks the owner for it on
// the first run and in `omen setup`. The packages beneath it read the settings, open
// the store, import character cards and run `omen check`.
package setup

import (
	"context"
	"errors"
	"log/slog"
	"slices"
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

var (
	textEmptyKeyVariable = i18n.Text{
		EN: "provider %s has no API key: set %s in .env",
		JA: "プロバイダー %s の API キーがありません。.env に %s を設定してください",
	}
	textNoKeyVariable = i18n.Text{
		EN: "provider %s has no API key: in the personas file, set its api_key_env to the name of the variable that holds the key",
		JA: "プロバイダー %s の API キーがありません。キャラクターのファイルの api_key_env に、キーを入れた変数の名前を書いてください",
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

// LacksProvider reports whether some persona needs the default provider, which is not set up.
func LacksProvider(set *persona.Set) bool {
	return slices.ContainsFunc(keylessProviders(set), func(name string) bool { return takesDefaultKey(set, name) })
}

// CheckProviderKeys fails if a persona's provider from the personas file lacks its own key.
// Set-up cannot mend that, as it asks only about the default provider.
func CheckProviderKeys(set *persona.Set) error {
	for _, name := range keylessProviders(set) {
		if takesDefaultKey(set, name) {
			continue
		}
		variable := set.Providers[name].KeyEnv
		if variable == "" {
			return i18n.Errorf(textNoKeyVariable, name)
		}
		return i18n.Errorf(textEmptyKeyVariable, name, variable)
	}
	return nil
}

// keylessProviders names the personas' providers that point at OpenAI, which never answers without a key.
func keylessProviders(set *persona.Set) []string {
	var names []string
	for _, p := range set.Personas {
		provider := set.Providers[p.Provider]
		if provider.BaseURL == llm.OpenAI && provider.APIKey == "" {
			names = append(names, p.Provider)
		}
	}
	return names
}

// takesDefaultKey reports whether the named provider is the default one, with the key that set-up saves.
func takesDefaultKey(set *persona.Set, name string) bool {
	variable := set.Providers[name].KeyEnv
	return name == persona.DefaultProvider && (variable == "" || variable == "OPENAI_API_KEY")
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
	if len(keylessProviders(set)) == 0 {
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
