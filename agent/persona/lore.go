package persona

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"go.yaml.in/yaml/v4"

	"omen/internal/i18n"
)

const (
	// defaultLoreDepth is how many of the latest messages are searched for keys.
	defaultLoreDepth = 4
	// maxRecursion is how many times the text of matched lore is searched for further keys.
	maxRecursion = 3
	// patternWork bounds the search of matched lore by regular expressions: their sizes
	// in all, times the bytes that they search in one pass.
	patternWork = 16 << 20
)

// logics are the ways in which secondary keys can count. Each stands at the index
// that is SillyTavern's number for it.
var logics = []string{"any", "not_all", "not_any", "all"}

// Trigger says when a piece of lore enters the prompt.
type Trigger struct {
	Keys          []string `json:"keys" yaml:"keys,flow,omitempty"`
	SecondaryKeys []string `json:"secondary_keys" yaml:"secondary_keys,flow,omitempty"`
	// Logic says how many secondary keys must match: any, all, not_any or not_all.
	// Empty means any.
	Logic    string `json:"logic,omitempty" yaml:"logic,omitempty"`
	Constant bool   `json:"constant" yaml:"constant,omitempty"`
	// Lore of a lower Order is written first, and lore of a lower Priority is dropped first.
	Order    int `json:"order" yaml:"order,omitempty"`
	Priority int `json:"priority,omitempty" yaml:"priority,omitempty"`
	// Chance is the probability that a match counts. Zero means always.
	Chance        float64 `json:"chance,omitempty" yaml:"chance,omitempty"`
	Depth         int     `json:"depth,omitempty" yaml:"depth,omitempty"`
	CaseSensitive bool    `json:"case_sensitive,omitempty" yaml:"case_sensitive,omitempty"`
}

// Lore is an entry of a lorebook (World Info): a text that enters the prompt when
// its keys come up.
type Lore struct {
	Trigger
	Text i18n.Text `json:"text"`

	keys, secondary []loreKey
}

// Book says how a persona's lore is used.
type Book struct {
	// LoreBudget is in tokens. Zero leaves it to the room in the context.
	LoreBudget    int  `json:"lore_budget" yaml:"lore_budget,omitempty"`
	LoreDepth     int  `json:"lore_depth" yaml:"lore_depth,omitempty"`
	LoreRecursive bool `json:"lore_recursive" yaml:"lore_recursive,omitempty"`
}

// newLore compiles an entry's keys, and returns an error for each bad key. A bad
// or empty key is ignored.
func newLore(trigger Trigger, text i18n.Text, macros Macros) (Lore, []error) {
	keys, keyErrors := compileKeys(trigger.Keys, trigger.CaseSensitive, macros)
	secondary, secondaryErrors := compileKeys(trigger.SecondaryKeys, trigger.CaseSensitive, macros)
	return Lore{Trigger: trigger, Text: text, keys: keys, secondary: secondary}, append(keyErrors, secondaryErrors...)
}

// matches reports whether the texts trigger the entry.
func (l *Lore) matches(texts []*searchText) bool {
	found := func(key loreKey) bool { return key.foundIn(texts) }
	missing := func(key loreKey) bool { return !found(key) }
	if !slices.ContainsFunc(l.keys, found) {
		return false
	}
	if len(l.secondary) == 0 {
		return true
	}
	switch l.Logic {
	case "", "any":
		return slices.ContainsFunc(l.secondary, found)
	case "not_any":
		return !slices.ContainsFunc(l.secondary, found)
	case "all":
		return !slices.ContainsFunc(l.secondary, missing)
	case "not_all":
		return slices.ContainsFunc(l.secondary, missing)
	}
	return false
}

// LoreFor returns the constant entries, and the entries that the messages trigger.
// messages must be newest first. Each list has its most important entry first, so
// a caller that is short of room drops from the end.
func (p *Persona) LoreFor(messages []string, lang string) (constant, triggered []*Lore) {
	search := loreSearch{persona: p, messages: messages, matched: map[*Lore]bool{}}
	for pass := 0; ; pass++ {
		found := search.nextPass()
		for _, l := range found {
			if l.Constant && l.Chance == 0 {
				constant = append(constant, l)
			} else {
				triggered = append(triggered, l)
			}
		}
		if !p.LoreRecursive || len(found) == 0 || pass == maxRecursion {
			break
		}
		search.addLore(found, lang)
	}
	slices.SortStableFunc(constant, byImportance)
	slices.SortStableFunc(triggered, byImportance)
	return constant, triggered
}

func byImportance(a, b *Lore) int {
	return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Order, b.Order))
}

// loreSearch is the state of one call to LoreFor.
type loreSearch struct {
	persona  *Persona
	messages []string
	// prepared has as many of the messages as any entry has needed so far.
	prepared []*searchText
	// loreTexts has the texts of the entries that earlier passes found, pass by pass.
	loreTexts []*searchText
	// matched keeps an entry from being found twice, or from having a second chance.
	matched map[*Lore]bool
}

// nextPass returns the entries that match for the first time and win their chance.
func (s *loreSearch) nextPass() []*Lore {
	var found []*Lore
	for i := range s.persona.Lore {
		l := &s.persona.Lore[i]
		if s.matched[l] {
			continue
		}
		if !l.Constant && !l.matches(s.textsFor(l)) {
			continue
		}
		s.matched[l] = true
		if lostChance := l.Chance > 0 && rand.Float64() >= l.Chance; !lostChance {
			found = append(found, l)
		}
	}
	return found
}

// addLore has later passes search the texts of the entries.
func (s *loreSearch) addLore(entries []*Lore, lang string) {
	var texts []string
	for _, l := range entries {
		texts = append(texts, l.Text.In(lang))
	}
	patternBytes := 0
	if size := s.persona.sizeOfPatterns(); size > 0 {
		patternBytes = patternWork / size
	}
	s.loreTexts = append(s.loreTexts, newSearchText(texts, patternBytes))
}

func (p *Persona) sizeOfPatterns() (size int) {
	for _, l := range p.Lore {
		for _, key := range slices.Concat(l.keys, l.secondary) {
			for _, t := range key {
				if t.pattern != nil {
					size += t.pattern.size
				}
			}
		}
	}
	return size
}

// textsFor returns the texts in which an entry's keys are sought.
func (s *loreSearch) textsFor(l *Lore) []*searchText {
	depth := min(cmp.Or(l.Depth, s.persona.LoreDepth, defaultLoreDepth), len(s.messages))
	for len(s.prepared) < depth {
		message := s.messages[len(s.prepared)]
		s.prepared = append(s.prepared, newSearchText([]string{message}, len(message)))
	}
	return append(slices.Clip(s.prepared[:depth]), s.loreTexts...)
}

func (p *parser) lore(n *yaml.Node, macros Macros) Lore {
	t := Trigger{Keys: []string{}, SecondaryKeys: []string{}}
	var text i18n.Text
	wellFormed := p.fields(n, fields{
		"keys":           func(n *yaml.Node) { t.Keys = p.scalars(n) },
		"secondary_keys": func(n *yaml.Node) { t.SecondaryKeys = p.scalars(n) },
		"logic":          func(n *yaml.Node) { t.Logic = p.oneOf(n, "logic", logics) },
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
		p.fail(n, "a piece of lore needs a text, and keys or constant: true")
	}
	lore, faults := newLore(t, text, macros)
	for _, err := range faults {
		p.warn(n, "%v, so it is ignored", err)
	}
	return lore
}
