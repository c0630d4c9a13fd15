package persona

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v4"

	"omen/agent/internal/lorebook"
	"omen/internal/i18n"
)

var (
	textIncompleteLore = i18n.Text{
		EN: "a piece of lore needs a text, and keys or constant: true",
		JA: "ロアには text と、keys または constant: true が必要です",
	}
	textIgnored = i18n.Text{EN: "%v, so it is ignored", JA: "%v。このキーワードは無視します"}
)

// Trigger says when a piece of lore enters the prompt.
type Trigger = lorebook.Trigger

// Lore is an entry of a lorebook (World Info): a Text that enters the prompt when
// the keys of its Trigger come up.
type Lore = lorebook.Entry

// Book says how a persona's lore is used.
type Book struct {
	// LoreBudget is in tokens. Zero leaves it to the room in the context.
	LoreBudget    int  `json:"lore_budget" yaml:"lore_budget,omitempty"`
	LoreDepth     int  `json:"lore_depth" yaml:"lore_depth,omitempty"`
	LoreRecursive bool `json:"lore_recursive" yaml:"lore_recursive,omitempty"`
}

// LoreFor returns the constant entries, and the entries that the messages trigger.
// messages must be newest first. Each list has its most important entry first, so
// a caller that is short of room drops from the end.
func (p *Persona) LoreFor(messages []string, lang string) (constant, triggered []*Lore) {
	scan := lorebook.Scan{Messages: messages, Lang: lang}
	hits := scan.Search(&lorebook.Book{Entries: p.Lore, Depth: p.LoreDepth, Recursive: p.LoreRecursive})
	slices.SortStableFunc(hits, func(a, b lorebook.Hit) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Order, b.Order))
	})
	for _, hit := range hits {
		if hit.IsSteady {
			constant = append(constant, hit.Entry)
		} else {
			triggered = append(triggered, hit.Entry)
		}
	}
	return constant, triggered
}

func (p *parser) lore(n *yaml.Node, macros Macros) Lore {
	t := Trigger{Keys: []string{}, SecondaryKeys: []string{}}
	var text i18n.Text
	wellFormed := p.fields(n, fields{
		"keys":           func(n *yaml.Node) { t.Keys = p.scalars(n) },
		"secondary_keys": func(n *yaml.Node) { t.SecondaryKeys = p.scalars(n) },
		"logic":          func(n *yaml.Node) { t.Logic = p.oneOf(n, "logic", lorebook.Logics) },
		"text":           func(n *yaml.Node) { text = p.text(n) },
		"constant":       func(n *yaml.Node) { t.Constant = p.boolean(n) },
		"order":          func(n *yaml.Node) { t.Order = int(p.level(n)) },
		"priority":       func(n *yaml.Node) { t.Priority = int(p.level(n)) },
		"chance":         func(n *yaml.Node) { t.Chance = p.number(n, 0.001, 1) },
		"depth":          func(n *yaml.Node) { t.Depth = p.integer(n, 1) },
		"case_sensitive": func(n *yaml.Node) { t.CaseSensitive = p.boolean(n) },
	})
	canTrigger := len(t.Keys) > 0 || t.Constant
	if wellFormed && (text.EN == "" || !canTrigger) {
		p.fail(n, textIncompleteLore)
	}
	lore, faults := lorebook.Compile(t, text, macros.Fill)
	for _, err := range faults {
		p.warn(n, textIgnored, err)
	}
	return lore
}
