package persona

import (
	"go.yaml.in/yaml/v4"

	"omen/agent/llm"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

var (
	textKeyInFile = i18n.Text{
		EN: "api_key_env takes the name of a variable, such as LOCAL_KEY; the key itself goes in .env",
		JA: "api_key_env には、LOCAL_KEY のような変数名を書きます。キーそのものは .env に書いてください",
	}
	textOwnFallback  = i18n.Text{EN: "%s cannot be its own fallback", JA: "%s の fallback に、それ自身は指定できません"}
	textNeedsBaseURL = i18n.Text{EN: "%s needs a base_url", JA: "%s に base_url がありません"}
	textBadBaseURL   = i18n.Text{EN: "base_url is %v", JA: "base_url が正しくありません：%v"}
)

var (
	variableName = lazyregexp.New(`^[A-Za-z_]\w*$`)
	toolModes    = []string{llm.ToolsAuto, llm.ToolsNative, llm.ToolsPrompt, llm.ToolsRouted}
)

// DefaultProvider names the provider that the environment describes.
const DefaultProvider = "default"

// Provider is a model server, with whatever the file leaves out filled in.
type Provider struct {
	llm.Config
	KeyEnv   string // the variable that holds its key
	Fallback string
	// Selectable lets a channel's managers choose the provider.
	Selectable bool
}

func (p *parser) readProviders(providers *yaml.Node) {
	// The names are collected first, because a fallback may name a later provider.
	var names []string
	for key := range p.entries(providers) {
		names = append(names, key.Value)
	}
	names = append(names, DefaultProvider)
	for key, n := range p.entries(providers) {
		p.set.Providers[key.Value] = p.provider(key, n, names)
	}
}

// provider reads one provider. names lists the providers that it may fall back on.
func (p *parser) provider(key, n *yaml.Node, names []string) Provider {
	provider := Provider{Config: p.env.Provider}
	if key.Value != DefaultProvider {
		provider.BaseURL = ""
		provider.APIKey = ""
		provider.Supervisor = nil
	}
	wellFormed := p.fields(n, fields{
		"base_url": func(n *yaml.Node) {
			provider.BaseURL = p.baseURL(n)
			provider.Supervisor = nil
		},
		"api_key_env": func(n *yaml.Node) {
			provider.KeyEnv = p.scalar(n)
			if !variableName.MatchString(provider.KeyEnv) {
				p.fail(n, textKeyInFile)
			}
			provider.APIKey = p.getenv(provider.KeyEnv)
		},
		"model":      func(n *yaml.Node) { provider.Model = p.scalar(n) },
		"context":    func(n *yaml.Node) { provider.Context = p.integer(n, 256) },
		"tool_mode":  func(n *yaml.Node) { provider.ToolMode = p.oneOf(n, "tool_mode", toolModes) },
		"timeout":    func(n *yaml.Node) { provider.Timeout = p.duration(n) },
		"extra_body": func(n *yaml.Node) { provider.ExtraBody = p.jsonObject(n) },
		"selectable": func(n *yaml.Node) { provider.Selectable = p.boolean(n) },
		"fallback": func(n *yaml.Node) {
			provider.Fallback = p.oneOf(n, "provider", names)
			if provider.Fallback == key.Value {
				p.fail(n, textOwnFallback, key.Value)
			}
		},
	})
	if wellFormed && provider.BaseURL == "" && provider.Supervisor == nil {
		p.fail(key, textNeedsBaseURL, key.Value)
	}
	return provider
}

func (p *parser) baseURL(n *yaml.Node) string {
	address, err := llm.ParseBaseURL(p.scalar(n))
	if err != nil {
		p.fail(n, textBadBaseURL, err)
	}
	return address
}
