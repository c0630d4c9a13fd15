package persona

import (
	"cmp"
	"maps"
	"slices"

	"go.yaml.in/yaml/v4"

	"omen/agent/llm"
	"omen/internal/fault"
	"omen/internal/i18n"
)

var (
	textNoPersonas = i18n.Text{
		EN: "there are no personas; add one under personas:, with a name and a prompt",
		JA: "キャラクターが1人もいません。personas: の下に、name と prompt を付けて追加してください",
	}
	textBadID = i18n.Text{
		EN: "the id %q must be up to 64 letters, digits, _ and -",
		JA: "ID の %q は使えません。文字、数字、_、- で64文字以内にしてください",
	}
	textNameRefused = i18n.Text{
		EN: "Discord refuses the name of %s for a webhook, so it posts as the bot",
		JA: "%s の名前は Discord の Webhook に使えないため、ボットの名前で投稿します",
	}
	textNeedsName    = i18n.Text{EN: "%s needs a name", JA: "%s に name（名前）がありません"}
	textNeedsPrompt  = i18n.Text{EN: "%s needs a prompt", JA: "%s に prompt（キャラクターの設定）がありません"}
	textLongName     = i18n.Text{EN: "the name of %s is longer than %d characters", JA: "%s の名前が%d文字を超えています"}
	textHalfDialogue = i18n.Text{EN: "a dialogue needs both user and reply", JA: "会話例には user と reply の両方が必要です"}
)

// Environment is what a personas file depends on outside itself.
type Environment struct {
	// Provider is the default provider. Other providers inherit all its settings
	// but its address and key.
	Provider llm.Config
	// Skills are the names that a persona may list.
	Skills []string
	Getenv func(string) string
}

// Parse reads the text of a personas file. Its error names the line and cause
// of each fault.
func Parse(filename, text string, env Environment) (*Set, error) {
	set, _, err := parseOrUnpaste(filename, text, env)
	return set, err
}

// parseOrUnpaste also returns the text that it read. It tidies a text only if that
// looks wrong as it stands, because tidying may change the spaces in a prompt.
func parseOrUnpaste(filename, text string, env Environment) (*Set, string, error) {
	p := parse(filename, text, env)
	hasFaults := p.err() != nil
	if hasFaults || p.hasSwallowedSyntax {
		tidied := unpaste(text)
		// If both have faults, those of the tidied text are the ones left to mend.
		if again := parse(filename, tidied, env); again.err() == nil || hasFaults {
			p, text = again, tidied
		}
	}
	if err := p.err(); err != nil {
		return nil, "", err
	}
	return p.set, text, nil
}

func parse(filename, text string, env Environment) *parser {
	p := &parser{
		document: document{filename: filename},
		env:      env,
		set: &Set{
			Providers: map[string]Provider{DefaultProvider: {Config: env.Provider}},
			Skills:    map[string]HTTPSkill{},
			MCP:       map[string]MCPServer{},
		},
	}
	if root := p.load(text); root != nil {
		p.file(root)
	}
	return p
}

// parser builds a Set. Most of its methods are named for the value that they read
// from a node. They record any fault and carry on, so that an author sees several
// faults at once.
type parser struct {
	document
	env Environment
	set *Set
}

// warn records a problem that does not stop the file from loading.
func (p *parser) warn(n *yaml.Node, format i18n.Text, args ...any) {
	warning := fault.Fault{File: p.filename, Line: n.Line, Cause: format.With(args...)}
	p.set.MinorFaults = append(p.set.MinorFaults, warning)
	p.set.Warnings = append(p.set.Warnings, warning.In(i18n.English))
}

// file reads the sections in a fixed order, because personas refer to the others.
func (p *parser) file(root *yaml.Node) {
	var defaultID, providers, personas, skills, servers *yaml.Node
	p.fields(root, fields{
		"default":   func(n *yaml.Node) { defaultID = n },
		"providers": func(n *yaml.Node) { providers = n },
		"personas":  func(n *yaml.Node) { personas = n },
		"skills":    func(n *yaml.Node) { skills = n },
		"mcp":       func(n *yaml.Node) { servers = n },
	})
	p.readOwnersSkills(skills, servers)
	p.readProviders(providers)
	for key, n := range p.entries(personas) {
		p.set.Personas = append(p.set.Personas, p.persona(key, n))
	}
	if len(p.set.Personas) == 0 {
		if len(p.faults) == 0 {
			p.fail(root, textNoPersonas)
		}
		return
	}
	p.set.Default = p.set.Personas[0]
	if defaultID != nil {
		p.set.Default = p.set.ByID(p.oneOf(defaultID, "persona", p.set.IDs()))
	}
}

// readOwnersSkills reads the HTTP skills and MCP servers, and adds them to the
// skills that a persona may list.
func (p *parser) readOwnersSkills(skills, servers *yaml.Node) {
	p.env.Skills = slices.Clone(p.env.Skills)
	for key, n := range p.entries(skills) {
		p.set.Skills[key.Value] = p.httpSkill(key, n)
		p.env.Skills = append(p.env.Skills, key.Value)
	}
	for key, n := range p.entries(servers) {
		p.set.MCP[key.Value] = p.mcpServer(key, n)
		p.env.Skills = append(p.env.Skills, MCPPrefix+key.Value)
	}
}

// id reads a key that must be a valid id.
func (p *parser) id(key *yaml.Node) string {
	if !ValidID(key.Value) {
		p.fail(key, textBadID, key.Value)
	}
	return key.Value
}

func (p *parser) persona(key, n *yaml.Node) *Persona {
	persona := &Persona{
		ID:        p.id(key),
		Examples:  []i18n.Text{},
		Greetings: []i18n.Text{},
		Lore:      []Lore{},
		Skills:    []string{},
	}
	var lore []*yaml.Node // Lore is read last, because its keys may use the persona's name.
	wellFormed := p.fields(n, fields{
		"name":           func(n *yaml.Node) { persona.Name = p.text(n) },
		"description":    func(n *yaml.Node) { persona.Description = p.text(n) },
		"prompt":         func(n *yaml.Node) { persona.Prompt = p.text(n) },
		"examples":       func(n *yaml.Node) { persona.Examples = p.texts(n) },
		"dialogues":      func(n *yaml.Node) { persona.Dialogues = p.dialogues(n) },
		"aliases":        func(n *yaml.Node) { persona.Aliases = p.scalars(n) },
		"looks":          func(n *yaml.Node) { persona.Looks = p.text(n) },
		"voice":          func(n *yaml.Node) { persona.Voice = p.text(n) },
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
		"nsfw":           func(n *yaml.Node) { persona.NSFW = p.boolean(n) },
		"avatar":         func(n *yaml.Node) { persona.Avatar = p.picture(n) },
		"life":           func(n *yaml.Node) { persona.Life = p.life(n) },
		"provider":       func(n *yaml.Node) { persona.Provider = p.providerName(n) },
		"skills":         func(n *yaml.Node) { persona.Skills = p.skillNames(n) },
	})
	if wellFormed {
		p.checkPersona(key, persona)
	}
	for _, entry := range lore {
		persona.Lore = append(persona.Lore, p.lore(entry, persona.Macros(i18n.English)))
	}
	if NameRefused(persona.Name.EN) || NameRefused(persona.Name.JA) {
		p.warn(key, textNameRefused, persona.ID)
	}
	persona.HasOwnModel = persona.Provider != "" || persona.Model != ""
	persona.Provider = cmp.Or(persona.Provider, DefaultProvider)
	persona.Model = cmp.Or(persona.Model, p.set.Providers[persona.Provider].Model)
	return persona
}

func (p *parser) checkPersona(key *yaml.Node, persona *Persona) {
	switch {
	case persona.Name.EN == "":
		p.fail(key, textNeedsName, persona.ID)
	case persona.Prompt.EN == "":
		p.fail(key, textNeedsPrompt, persona.ID)
	case nameTooLong(persona.Name.EN) || nameTooLong(persona.Name.JA):
		p.fail(key, textLongName, persona.ID, MaxName)
	}
}

func (p *parser) providerName(n *yaml.Node) string {
	return p.oneOf(n, "provider", slices.Sorted(maps.Keys(p.set.Providers)))
}

// skillNames reads a list of known skills, and drops repeats.
func (p *parser) skillNames(n *yaml.Node) []string {
	names := []string{}
	for _, item := range p.list(n) {
		if name := p.oneOf(item, "skill", p.env.Skills); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (p *parser) dialogues(n *yaml.Node) (dialogues []Dialogue) {
	for _, item := range p.list(n) {
		var dialogue Dialogue
		wellFormed := p.fields(item, fields{
			"user":  func(n *yaml.Node) { dialogue.User = p.text(n) },
			"reply": func(n *yaml.Node) { dialogue.Reply = p.text(n) },
		})
		if wellFormed && (dialogue.User.EN == "" || dialogue.Reply.EN == "") {
			p.fail(item, textHalfDialogue)
		}
		dialogues = append(dialogues, dialogue)
	}
	return dialogues
}

// getenv returns a variable's value, and records that the file refers to the variable.
func (p *parser) getenv(name string) string {
	p.set.Variables = append(p.set.Variables, name)
	return p.env.Getenv(name)
}
