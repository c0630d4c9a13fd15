package persona

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"omen/agent/internal/yamltext"
	"omen/internal/i18n"
)

var textHarmsTheRest = i18n.Text{
	EN: "%s cannot take the card without harm to the rest; try another --id",
	JA: "このカードを追加すると、%s のほかの部分が変わってしまいます。別の --id を試してください",
}

// maxImportedID leaves room in an id for a suffix such as _2.
const maxImportedID = maxID - 6

// Entry is a card on its way into a personas file.
type Entry struct {
	ID   string `yaml:"-"`
	Card `yaml:",inline"`
	// From is the card's own name, by which a later import finds the persona.
	From   string `yaml:"from_card"`
	Avatar string `yaml:"avatar,omitempty"`
}

// Draft is a personas file that cards are being added to.
type Draft struct {
	filename, text string
	env            Environment
	// before is the content of the file without the new entries.
	before  *Set
	entries []Entry
}

// NewDraft begins a draft from a file's text. The file may have no personas yet.
// If it has some, any fault in the file is an error.
func NewDraft(filename, text string, env Environment) (*Draft, error) {
	d := &Draft{filename: filename, text: text, env: env, before: &Set{}}
	personas, readable := personasSection(text)
	var err error
	switch {
	case readable && personas == nil:
		d.text = strings.TrimLeft(strings.TrimRight(text, "\n")+"\npersonas:\n", "\n")
	case readable && yamltext.IsNull(personas):
		// The heading is there, with nothing under it.
	default:
		d.before, d.text, err = parseOrUnpaste(filename, text, env)
	}
	return d, err
}

// personasSection returns the value under "personas:", or nil if there is no such
// key. readable is false unless the text is empty or a YAML mapping.
func personasSection(text string) (personas *yaml.Node, readable bool) {
	top, err := yamltext.Parse(text)
	return yamltext.Get(top, "personas"), err == nil && (top == nil || top.Kind == yaml.MappingNode)
}

// IDFor returns the id of the persona that was imported from a card of this name,
// or else a free id. No other persona is ever replaced unasked.
func (d *Draft) IDFor(name string) string {
	for _, p := range d.before.Personas {
		if p.FromCard == name && !d.hasEntry(p.ID) {
			return p.ID
		}
	}
	base := IDFor(name, maxImportedID)
	id := base
	for n := 2; d.before.ByID(id) != nil || d.hasEntry(id); n++ {
		id = fmt.Sprint(base, "_", n)
	}
	return id
}

func (d *Draft) hasEntry(id string) bool {
	return slices.ContainsFunc(d.entries, func(e Entry) bool { return e.ID == id })
}

// Add puts a card in the draft, and reports whether it replaces a persona of the file.
func (d *Draft) Add(id string, card Card, avatar string) (updates bool) {
	d.entries = append(d.entries, Entry{ID: id, Card: card, From: card.Name, Avatar: avatar})
	return d.before.ByID(id) != nil
}

// Text returns the file with the cards in it. It edits lines, so the rest stays as
// its author wrote it.
func (d *Draft) Text() (string, error) {
	cards := make([]*yaml.Node, len(d.entries))
	for i, entry := range d.entries {
		cards[i] = new(yaml.Node)
		if err := cards[i].Encode(entry); err != nil {
			return "", err
		}
	}
	text, err := yamltext.Edit(d.text, func(top *yaml.Node) *yaml.Node {
		personas := yamltext.Get(top, "personas")
		for i, entry := range d.entries {
			personas = yamltext.With(personas, entry.ID, withCard(yamltext.Get(personas, entry.ID), cards[i]))
		}
		return yamltext.With(top, "personas", personas)
	})
	if err != nil {
		return "", err
	}

	// Anchors and merge keys could carry an edit further than it was meant to go.
	after, err := Parse(d.filename, text, d.env)
	if err != nil || !d.leavesTheRestAlone(after) {
		return "", errors.Join(i18n.Errorf(textHarmsTheRest, d.filename), err)
	}
	return text, nil
}

// cardKeys are the keys that an import sets or removes. A persona keeps its other keys.
var cardKeys = []string{
	"name", "nickname", "description", "prompt", "greetings", "examples", "rules", "reminder",
	"lore", "lore_budget", "lore_depth", "lore_recursive",
}

// withCard returns a persona's node, which may be nil, with a card's fields.
func withCard(persona, card *yaml.Node) *yaml.Node {
	for _, key := range cardKeys {
		if yamltext.Get(card, key) == nil {
			persona = yamltext.With(persona, key, nil)
		}
	}
	for _, field := range yamltext.Pairs(card) {
		persona = yamltext.With(persona, field.Key.Value, field.Value)
	}
	return persona
}

// leavesTheRestAlone reports whether the edited file has the same default persona,
// and the same personas apart from the draft's entries.
func (d *Draft) leavesTheRestAlone(after *Set) bool {
	if d.before.Default != nil && after.Default.ID != d.before.Default.ID {
		return false
	}
	for _, old := range d.before.Personas {
		if d.hasEntry(old.ID) {
			continue
		}
		edited := after.ByID(old.ID)
		if edited == nil || !reflect.DeepEqual(old.withoutLore(), edited.withoutLore()) {
			return false
		}
	}
	return true
}

// withoutLore makes a persona comparable. The compiled keys of lore hold functions,
// which are never equal.
func (p Persona) withoutLore() Persona {
	p.Lore = nil
	return p
}
