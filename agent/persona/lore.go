package persona

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/norm"

	"omen/internal/i18n"
	"omen/internal/spelling"
)

const (
	// usualDepth is how many of the latest messages are searched for keys.
	usualDepth = 4
	// maxRecursion is how often entries may set off others.
	maxRecursion = 3
)

// logics say how secondary keys count, in the order of SillyTavern's numbers.
var logics = []string{"any", "not_all", "not_any", "all"}

// Trigger says when a piece of lore enters the prompt.
type Trigger struct {
	Keys          []string `json:"keys" yaml:"keys,flow,omitempty"`
	SecondaryKeys []string `json:"secondary_keys" yaml:"secondary_keys,flow,omitempty"`
	// Logic is one of logics. Empty means any.
	Logic    string `json:"logic,omitempty" yaml:"logic,omitempty"`
	Constant bool   `json:"constant" yaml:"constant,omitempty"`
	// The lower Order is written first, and the lower Priority dropped first.
	Order    int `json:"order" yaml:"order,omitempty"`
	Priority int `json:"priority,omitempty" yaml:"priority,omitempty"`
	// Chance is how often a match counts. Zero means always.
	Chance        float64 `json:"chance,omitempty" yaml:"chance,omitempty"`
	Depth         int     `json:"depth,omitempty" yaml:"depth,omitempty"`
	CaseSensitive bool    `json:"case_sensitive,omitempty" yaml:"case_sensitive,omitempty"`
}

// Lore is one thing that a persona knows when it comes up.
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

// scanned is a message in the forms that keys are sought in.
type scanned struct{ raw, text, words string }

func scan(text string) scanned { return scanned{text, norm.NFKC.String(text), spelling.Words(text)} }

type loreKey func(scanned) bool

var (
	regexKey  = regexp.MustCompile(`^/(.+)/([gimsuy]*)$`)
	shortName = regexp.MustCompile(`^[ァ-ヺー]{1,2}$`)
)

// compileKey takes /…/ for a regular expression, and anything else for words.
func compileKey(key string, caseSensitive bool) (loreKey, error) {
	if parts := regexKey.FindStringSubmatch(key); parts != nil {
		flags := strings.Map(func(r rune) rune {
			if strings.ContainsRune("ims", r) {
				return r
			}
			return -1
		}, parts[2])
		pattern, err := regexp.Compile("(?" + flags + ":" + parts[1] + ")")
		if err != nil {
			return nil, fmt.Errorf("the key %s is not a regular expression that Go can read", key)
		}
		return func(s scanned) bool { return pattern.MatchString(s.text) || pattern.MatchString(s.raw) }, nil
	}
	k := scan(key)
	words := strings.TrimSpace(k.words)
	if first, rest, listed := strings.Cut(strings.ReplaceAll(key, "，", "、"), "、"); listed && first != "" && rest != "" { // a Japanese keyboard's comma
		one, errOne := compileKey(first, caseSensitive)
		others, errOthers := compileKey(rest, caseSensitive)
		return func(s scanned) bool { return one(s) || others(s) }, cmp.Or(errOne, errOthers)
	}
	if shortName.MatchString(k.text) { // リン is not in プリン, nor in りんご
		alone := regexp.MustCompile(`(?:^|[^ァ-ヺー])` + k.text + `(?:$|[^ァ-ヺー])`)
		return func(s scanned) bool { return alone.MatchString(s.text) }, nil
	}
	hasSigns := words == "" || strings.ContainsAny(k.text, "+#") // C++ is not C
	return func(s scanned) bool {
		switch {
		case caseSensitive && !strings.Contains(s.text, k.text):
			return false
		case hasSigns:
			return strings.Contains(strings.ToLower(s.text), strings.ToLower(k.text))
		}
		return strings.Contains(s.words, words) &&
			slices.ContainsFunc([]string{"", "s", "es"}, func(ending string) bool { return spelling.IndexWords(s.words, words+ending) >= 0 })
	}, nil
}

// newLore makes a key that does not compile one that never matches.
func newLore(trigger Trigger, text i18n.Text, macros Macros) (lore Lore, faults []error) {
	compile := func(keys []string) (compiled []loreKey) {
		for _, key := range keys {
			matches, err := compileKey(macros.Fill(key), trigger.CaseSensitive)
			if err != nil {
				faults = append(faults, err)
			}
			if err != nil || macros.Fill(key) == "" {
				matches = func(scanned) bool { return false }
			}
			compiled = append(compiled, matches)
		}
		return compiled
	}
	lore = Lore{Trigger: trigger, Text: text, keys: compile(trigger.Keys), secondary: compile(trigger.SecondaryKeys)}
	return lore, faults
}

func (l *Lore) matches(texts []scanned) bool {
	found := func(key loreKey) bool { return slices.ContainsFunc(texts, key) }
	if primary := slices.ContainsFunc(l.keys, found); !primary || len(l.secondary) == 0 {
		return primary
	}
	some, all := slices.ContainsFunc(l.secondary, found), !slices.ContainsFunc(l.secondary, func(key loreKey) bool { return !found(key) })
	return map[string]bool{"": some, "any": some, "all": all, "not_any": !some, "not_all": !all}[l.Logic]
}

// LoreFor returns the constant entries, and those that the messages set off. The
// messages go from the newest back; each list, from the last to be dropped.
func (p *Persona) LoreFor(messages []string, lang string) (constant, triggered []*Lore) {
	var recent, chained []scanned
	judged := map[*Lore]bool{}
	for pass := 0; pass == 0 || p.LoreRecursive && pass <= maxRecursion; pass++ {
		var news []scanned
		for i := range p.Lore {
			l := &p.Lore[i]
			depth := min(cmp.Or(l.Depth, p.LoreDepth, usualDepth), len(messages))
			for len(recent) < depth {
				recent = append(recent, scan(messages[len(recent)]))
			}
			if judged[l] || !l.Constant && !l.matches(append(recent[:depth:depth], chained...)) {
				continue
			}
			judged[l] = true
			if l.Chance > 0 && rand.Float64() >= l.Chance {
				continue
			}
			if l.Constant && l.Chance == 0 {
				constant = append(constant, l)
			} else {
				triggered = append(triggered, l)
			}
			if p.LoreRecursive {
				news = append(news, scan(l.Text.In(lang)))
			}
		}
		if chained = append(chained, news...); news == nil {
			break
		}
	}
	byWorth := func(a, b *Lore) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Order, b.Order))
	}
	slices.SortStableFunc(constant, byWorth)
	slices.SortStableFunc(triggered, byWorth)
	return constant, triggered
}

func (p *parser) lore(n *yaml.Node, macros Macros) Lore {
	t, text := Trigger{Keys: []string{}, SecondaryKeys: []string{}}, i18n.Text{}
	before := len(p.faults)
	p.fields(n, fields{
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
	if len(p.faults) == before && (text.EN == "" || len(t.Keys) == 0 && !t.Constant) {
		p.fail(n, "a piece of lore needs a text, and keys or constant: true")
	}
	lore, faults := newLore(t, text, macros)
	for _, err := range faults {
		p.warn(n, "%v, so it never matches", err)
	}
	return lore
}
