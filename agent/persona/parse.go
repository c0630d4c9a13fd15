package persona

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v4"

	"omen/agent/llm"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

// Environment is what the file is read against.
type Environment struct {
	// Provider is the default one. Others inherit all but its address and key.
	Provider llm.Config
	// Skills are the names that a persona may list.
	Skills []string
	Getenv func(string) string
}

// Parse reads the text of a personas file. Its error names the line and cause
// of each fault.
func Parse(filename, text string, env Environment) (*Set, error) {
	p := &parser{
		document: document{filename: filename},
		env:      env,
		set:      &Set{Providers: map[string]Provider{DefaultProvider: {Config: env.Provider}}, Skills: map[string]HTTPSkill{}, MCP: map[string]MCPServer{}},
	}
	if root := p.load(text); root != nil {
		p.file(root)
	}
	if err := p.err(); err != nil {
		return nil, err
	}
	return p.set, nil
}

type parser struct {
	document
	env Environment
	set *Set
}

func (p *parser) file(root *yaml.Node) {
	var defaultID, providers, personas, skills, servers *yaml.Node
	p.fields(root, fields{
		"default":   func(n *yaml.Node) { defaultID = n },
		"providers": func(n *yaml.Node) { providers = n },
		"personas":  func(n *yaml.Node) { personas = n },
		"skills":    func(n *yaml.Node) { skills = n },
		"mcp":       func(n *yaml.Node) { servers = n },
	})
	p.env.Skills = slices.Clone(p.env.Skills)
	for key, n := range p.entries(skills) {
		p.set.Skills[key.Value], p.env.Skills = p.httpSkill(key, n), append(p.env.Skills, key.Value)
	}
	for key, n := range p.entries(servers) {
		p.set.MCP[key.Value], p.env.Skills = p.mcpServer(key, n), append(p.env.Skills, MCPPrefix+key.Value)
	}

	var names []string
	for key := range p.entries(providers) {
		names = append(names, key.Value)
	}
	for key, n := range p.entries(providers) {
		p.set.Providers[key.Value] = p.provider(key, n, append(names, DefaultProvider))
	}
	for key, n := range p.entries(personas) {
		p.set.Personas = append(p.set.Personas, p.persona(key, n))
	}
	if len(p.set.Personas) == 0 {
		if len(p.faults) == 0 {
			p.fail(root, "there are no personas; add one under personas:, with a name and a prompt")
		}
		return
	}
	p.set.Default = p.set.Personas[0]
	if defaultID != nil {
		p.set.Default = p.set.ByID(p.oneOf(defaultID, "persona", p.set.IDs()))
	}
}

var variable = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (p *parser) persona(key, n *yaml.Node) *Persona {
	persona := &Persona{ID: key.Value, Provider: DefaultProvider, Examples: []i18n.Text{}, Greetings: []i18n.Text{}, Lore: []Lore{}, Skills: []string{}}
	var lore []*yaml.Node
	if !ValidID(persona.ID) {
		p.fail(key, "the id %q must be up to 64 letters, digits, _ and -", persona.ID)
	}
	before := len(p.faults)
	p.fields(n, fields{
		"name":           func(n *yaml.Node) { persona.Name = p.text(n) },
		"description":    func(n *yaml.Node) { persona.Description = p.text(n) },
		"prompt":         func(n *yaml.Node) { persona.Prompt = p.text(n) },
		"examples":       func(n *yaml.Node) { persona.Examples = p.texts(n) },
		"dialogues":      func(n *yaml.Node) { persona.Dialogues = p.dialogues(n) },
		"aliases":        func(n *yaml.Node) { persona.Aliases = p.scalars(n) },
		"looks":          func(n *yaml.Node) { persona.Looks = p.text(n) },
		"respell":        func(n *yaml.Node) { persona.Respell = p.respellings(n) },
		"manner":         func(n *yaml.Node) { persona.Manner = p.text(n) },
		"from_card":      func(n *yaml.Node) { persona.FromCard = p.scalar(n) },
		"nickname":       func(n *yaml.Node) { persona.Nickname = p.scalar(n) },
		"greetings":      func(n *yaml.Node) { persona.Greetings = p.texts(n) },
		"rules":          func(n *yaml.Node) { persona.Rules = p.text(n) },
		"reminder":       func(n *yaml.Node) { persona.Reminder = p.text(n) },
		"lore":           func(n *yaml.Node) { lore = p.list(n) },
		"lore_budget":    func(n *yaml.Node) { persona.LoreBudget = p.integer(n, 1) },
		"lore_depth":     func(n *yaml.Node) { persona.LoreDepth = p.integer(n, 1) },
		"lore_recursive": func(n *yaml.Node) { persona.LoreRecursive = p.boolean(n) },
		"model":          func(n *yaml.Node) { persona.Model = p.scalar(n) },
		"temperature":    func(n *yaml.Node) { persona.Temperature = new(p.number(n, 0, 2)) },
		"max_tokens":     func(n *yaml.Node) { persona.MaxTokens = p.integer(n, 1) },
		"research":       func(n *yaml.Node) { persona.Research = p.boolean(n) },
		"think":          func(n *yaml.Node) { persona.Think = p.boolean(n) },
		"reflect":        func(n *yaml.Node) { persona.Reflect = p.boolean(n) },
		"avatar":         func(n *yaml.Node) { persona.Avatar = p.picture(n) },
		"life":           func(n *yaml.Node) { persona.Life = p.life(n) },
		"provider": func(n *yaml.Node) {
			persona.Provider = p.oneOf(n, "provider", slices.Sorted(maps.Keys(p.set.Providers)))
		},
		"skills": func(n *yaml.Node) {
			for _, item := range p.list(n) {
				if name := p.oneOf(item, "skill", p.env.Skills); !slices.Contains(persona.Skills, name) {
					persona.Skills = append(persona.Skills, name)
				}
			}
		},
	})
	switch {
	case len(p.faults) > before: // what seems to be missing may be the key mistyped
	case persona.Name.EN == "":
		p.fail(key, "%s needs a name", persona.ID)
	case persona.Prompt.EN == "":
		p.fail(key, "%s needs a prompt", persona.ID)
	case max(len([]rune(persona.Name.EN)), len([]rune(persona.Name.JA))) > MaxName:
		p.fail(key, "the name of %s is longer than %d characters", persona.ID, MaxName)
	}
	for _, entry := range lore {
		persona.Lore = append(persona.Lore, p.lore(entry, persona.Macros(i18n.English)))
	}
	if NameRefused(persona.Name.EN) || NameRefused(persona.Name.JA) {
		p.warn(key, "Discord refuses the name of %s for a webhook, so it posts as the bot", persona.ID)
	}
	persona.Model = cmp.Or(persona.Model, p.set.Providers[persona.Provider].Model)
	return persona
}

func (p *parser) dialogues(n *yaml.Node) (dialogues []Dialogue) {
	for _, item := range p.list(n) {
		var dialogue Dialogue
		before := len(p.faults)
		p.fields(item, fields{
			"user":  func(n *yaml.Node) { dialogue.User = p.text(n) },
			"reply": func(n *yaml.Node) { dialogue.Reply = p.text(n) },
		})
		if len(p.faults) == before && (dialogue.User.EN == "" || dialogue.Reply.EN == "") {
			p.fail(item, "a dialogue needs both user and reply")
		}
		dialogues = append(dialogues, dialogue)
	}
	return dialogues
}

func (p *parser) provider(key, n *yaml.Node, names []string) Provider {
	provider := Provider{Config: p.env.Provider}
	if key.Value != DefaultProvider {
		provider.BaseURL, provider.APIKey, provider.Supervisor = "", "", nil
	}
	before := len(p.faults)
	p.fields(n, fields{
		"base_url": func(n *yaml.Node) {
			provider.Supervisor = nil
			var err error
			if provider.BaseURL, err = llm.ParseBaseURL(p.scalar(n)); err != nil {
				p.fail(n, "base_url is %v", err)
			}
		},
		"api_key_env": func(n *yaml.Node) {
			if provider.KeyEnv = p.scalar(n); !variable.MatchString(provider.KeyEnv) {
				p.fail(n, "api_key_env takes the name of a variable, such as LOCAL_KEY; the key itself goes in .env")
			}
			provider.APIKey, p.set.Variables = p.env.Getenv(provider.KeyEnv), append(p.set.Variables, provider.KeyEnv)
		},
		"model":   func(n *yaml.Node) { provider.Model = p.scalar(n) },
		"context": func(n *yaml.Node) { provider.Context = p.integer(n, 256) },
		"tool_mode": func(n *yaml.Node) {
			provider.ToolMode = p.oneOf(n, "tool_mode", []string{llm.ToolsAuto, llm.ToolsNative, llm.ToolsPrompt, llm.ToolsRouted})
		},
		"timeout":    func(n *yaml.Node) { provider.Timeout = p.duration(n) },
		"extra_body": func(n *yaml.Node) { provider.ExtraBody = p.jsonObject(n) },
		"fallback": func(n *yaml.Node) {
			if provider.Fallback = p.oneOf(n, "provider", names); provider.Fallback == key.Value {
				p.fail(n, "%s cannot be its own fallback", key.Value)
			}
		},
	})
	if provider.BaseURL == "" && provider.Supervisor == nil && len(p.faults) == before {
		p.fail(key, "%s needs a base_url", key.Value)
	}
	return provider
}

func (p *parser) oneOf(n *yaml.Node, what string, known []string) string {
	name := p.scalar(n)
	if !slices.Contains(known, name) && n.Kind == yaml.ScalarNode {
		p.fail(n, "unknown %s %q; %s", what, name, spelling.Hint(name, known))
	}
	return name
}

// jsonObject converts a mapping whose shape is the provider's business.
func (p *parser) jsonObject(n *yaml.Node) string {
	var object map[string]any
	if err := n.Decode(&object); err == nil {
		if data, err := json.Marshal(object); err == nil {
			return string(data)
		}
	}
	p.fail(n, "this must be keys and values that JSON can hold")
	return ""
}

// text reads a string or {ja, en}. A language left out takes the other's text.
func (p *parser) text(n *yaml.Node) (t i18n.Text) {
	if n.Kind != yaml.MappingNode {
		t.EN = p.scalar(n)
	} else {
		p.fields(n, fields{
			i18n.English:  func(n *yaml.Node) { t.EN = p.scalar(n) },
			i18n.Japanese: func(n *yaml.Node) { t.JA = p.scalar(n) },
		})
	}
	return i18n.Text{EN: t.In(i18n.English), JA: t.In(i18n.Japanese)}
}

// texts reads a list of texts, or {ja, en} with a list for each.
func (p *parser) texts(n *yaml.Node) []i18n.Text {
	texts := []i18n.Text{}
	if n.Kind != yaml.MappingNode {
		for _, item := range p.list(n) {
			texts = append(texts, p.text(item))
		}
		return texts
	}
	var en, ja []*yaml.Node
	p.fields(n, fields{
		i18n.English:  func(n *yaml.Node) { en = p.list(n) },
		i18n.Japanese: func(n *yaml.Node) { ja = p.list(n) },
	})
	if len(en) == 0 {
		en = ja
	} else if len(ja) == 0 {
		ja = en
	}
	for i := range max(len(en), len(ja)) { // the shorter list repeats, rather than borrow the other language
		texts = append(texts, i18n.Text{EN: p.scalar(en[i%len(en)]), JA: p.scalar(ja[i%len(ja)])})
	}
	return texts
}
