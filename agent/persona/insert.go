package persona

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// cardKeys are those that an import sets. A persona keeps any other that it has.
var cardKeys = []string{"name", "nickname", "description", "prompt", "greetings", "examples", "rules", "reminder", "lore", "lore_budget", "lore_depth", "lore_recursive"}

// Entry is a card on its way into a personas file.
type Entry struct {
	ID   string `yaml:"-"`
	Card `yaml:",inline"`
	// From is the card's own name, by which a later import knows the persona.
	From   string `yaml:"from_card"`
	Avatar string `yaml:"avatar,omitempty"`
}

// Draft is a personas file that cards are being added to.
type Draft struct {
	filename, text string
	env            Environment
	before         *Set
	entries        []Entry
}

// NewDraft takes a file that has no personas yet, but no other fault.
func NewDraft(filename, text string, env Environment) (*Draft, error) {
	d := &Draft{filename: filename, text: text, env: env, before: &Set{}}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err == nil && (root.Kind == 0 || root.Content[0].Kind == yaml.MappingNode) {
		var personas *yaml.Node
		if root.Kind != 0 {
			_, personas = valueOf(root.Content[0], "personas")
		}
		if personas == nil {
			d.text = strings.TrimLeft(strings.TrimRight(text, "\n")+"\npersonas:\n", "\n")
		}
		if personas == nil || isNull(personas) {
			return d, nil
		}
	}
	var err error
	d.before, err = Parse(filename, text, env)
	return d, err
}

// IDFor returns the id of the persona that a card of this name made, or else a
// free one. No other persona is ever replaced unasked.
func (d *Draft) IDFor(name string) string {
	unused := func(id string) bool { return !slices.ContainsFunc(d.entries, func(e Entry) bool { return e.ID == id }) }
	for _, p := range d.before.Personas {
		if p.FromCard == name && unused(p.ID) {
			return p.ID
		}
	}
	id := IDFor(name, 58)
	for n := 2; d.before.ByID(id) != nil || !unused(id); n++ {
		id = fmt.Sprint(IDFor(name, 58), "_", n)
	}
	return id
}

// Add reports whether the card takes the place of a persona that is there.
func (d *Draft) Add(id string, card Card, avatar string) (updates bool) {
	d.entries = append(d.entries, Entry{id, card, card.Name, avatar})
	return d.before.ByID(id) != nil
}

// Text returns the file with the cards in it. It edits lines, so the rest stays as
// its author wrote it.
func (d *Draft) Text() (string, error) {
	fresh := map[string]*yaml.Node{}
	var ids []string
	for _, entry := range d.entries {
		fresh[entry.ID], ids = new(yaml.Node), append(ids, entry.ID)
		if err := fresh[entry.ID].Encode(entry); err != nil {
			return "", err
		}
	}
	text, err := inBlocks(d.text, ids)
	var root yaml.Node
	if err = cmp.Or(err, yaml.Unmarshal([]byte(text), &root)); err != nil {
		return "", err
	}
	e := editor{lines: strings.Split(strings.TrimRight(text, "\n"), "\n")}
	if err := e.setAll(root.Content[0], ids, fresh); err != nil {
		return "", err
	}
	text = strings.Join(e.lines, "\n") + "\n"

	// Anchors and the like could carry an edit further than it was meant to go.
	after, err := Parse(d.filename, text, d.env)
	if err != nil || d.before.Default != nil && after.Default.ID != d.before.Default.ID || slices.ContainsFunc(d.before.Personas, func(p *Persona) bool {
		return fresh[p.ID] == nil && (after.ByID(p.ID) == nil || !reflect.DeepEqual(p.withoutLore(), after.ByID(p.ID).withoutLore()))
	}) {
		return "", errors.Join(errors.New(d.filename+" cannot take the card without harm to the rest; try another --id"), err)
	}
	return text, nil
}

func (p Persona) withoutLore() Persona {
	p.Lore = nil // its compiled keys are functions, which cannot be compared
	return p
}

func valueOf(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if mapping.Kind == yaml.MappingNode && pair[0].Value == name {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

// dump hides emoji behind private-use characters, or the library would write each
// text that has one as a single line of escapes.
func dump(n *yaml.Node) (string, error) {
	var scalars []*yaml.Node
	var all strings.Builder
	for queue := []*yaml.Node{n}; len(queue) > 0; queue = append(queue[1:], queue[0].Content...) {
		scalars = append(scalars, queue[0])
		all.WriteString(queue[0].Value + queue[0].HeadComment + queue[0].LineComment + queue[0].FootComment)
	}
	var hide, show []string
	free, seen := rune(0xe000), map[rune]bool{}
	for _, r := range all.String() {
		seen[r] = true
	}
	for r := range maps.Clone(seen) {
		for seen[free] {
			free++
		}
		if r > 0xffff && free < 0xf8ff {
			hide, show, seen[free] = append(hide, string(r), string(free)), append(show, string(free), string(r)), true
		}
	}
	hider := strings.NewReplacer(hide...)
	for _, scalar := range scalars {
		if hidden := hider.Replace(scalar.Value); hidden != scalar.Value {
			if scalar.Value = hidden; strings.Contains(hidden, "\n") {
				scalar.Style = yaml.LiteralStyle
			}
		}
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(n), encoder.Close())
	return strings.NewReplacer(show...).Replace(out.String()), err
}

// inBlocks rewrites a file whose { } stand where lines are to be edited. The
// library keeps its comments and order, though not its spacing.
func inBlocks(text string, ids []string) (string, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return "", err
	}
	flows := false
	for _, id := range ids {
		for n, path := root.Content[0], []string{"personas", id, ""}; n != nil && len(path) > 0; path = path[1:] {
			if n.Style&yaml.FlowStyle != 0 && len(n.Content) > 0 {
				first := n.Content[0] // a block has no line of its own for a comment
				flows, n.Style, first.HeadComment, n.LineComment = true, 0, strings.TrimSpace(n.LineComment+"\n"+first.HeadComment), ""
			}
			_, n = valueOf(n, path[0])
		}
	}
	if !flows {
		return text, nil
	}
	return dump(&root)
}

// editor changes lines from the bottom up, so that those above keep their numbers.
type editor struct{ lines []string }

// end returns the index after the last line of what stands under a key.
func (e *editor) end(key *yaml.Node) int {
	end := key.Line
	for i := key.Line; i < len(e.lines); i++ {
		content := strings.TrimLeft(e.lines[i], " ")
		indent := len(e.lines[i]) - len(content)
		switch {
		case strings.TrimSpace(content) == "":
		case indent >= key.Column || indent == key.Column-1 && (strings.HasPrefix(content, "- ") || content == "-" || content[0] == ']' || content[0] == '}'):
			end = i + 1
		case !strings.HasPrefix(content, "#"):
			return end
		}
	}
	return end
}

func indented(key, value *yaml.Node, column int) ([]string, error) {
	text, err := dump(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}})
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = strings.Repeat(" ", column-1) + line
		}
	}
	return lines, err
}

func (e *editor) setAll(root *yaml.Node, ids []string, fresh map[string]*yaml.Node) error {
	heading, personas := valueOf(root, "personas")
	if heading == nil || personas.Kind != yaml.MappingNode && !isNull(personas) {
		return errors.New("personas: must stand in the file itself, not come from an anchor")
	}
	column := heading.Column + 2
	if len(personas.Content) > 0 {
		column = personas.Content[0].Column
	}
	var added []string
	for _, id := range ids {
		if key, _ := valueOf(personas, id); key == nil {
			lines, err := indented(&yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: id}, fresh[id], column)
			if added = append(append(added, ""), lines...); err != nil {
				return err
			}
		}
	}
	e.lines = slices.Insert(e.lines, e.end(heading), added...)
	for _, pair := range slices.Backward(slices.Collect(slices.Chunk(personas.Content, 2))) {
		if card := fresh[pair[0].Value]; card != nil {
			if err := e.update(pair[0], pair[1], card); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *editor) update(key, old, fresh *yaml.Node) error {
	if old.Kind != yaml.MappingNode {
		return errors.New(key.Value + " comes from an anchor; try another --id")
	}
	for pair := range slices.Chunk(fresh.Content, 2) {
		if had, _ := valueOf(old, pair[0].Value); had == nil {
			lines, err := indented(pair[0], pair[1], old.Content[0].Column)
			if err != nil {
				return err
			}
			e.lines = slices.Insert(e.lines, e.end(key), lines...)
		}
	}
	for _, pair := range slices.Backward(slices.Collect(slices.Chunk(old.Content, 2))) {
		name, value := valueOf(fresh, pair[0].Value)
		var lines []string
		if name != nil {
			var err error
			if value.LineComment = pair[1].LineComment; value.Kind != yaml.ScalarNode {
				value.LineComment, name.LineComment = "", pair[0].LineComment
			}
			if lines, err = indented(name, value, pair[0].Column); err != nil {
				return err
			}
		} else if !slices.Contains(cardKeys, pair[0].Value) {
			continue
		}
		e.lines = slices.Replace(e.lines, pair[0].Line-1, e.end(pair[0]), lines...)
	}
	return nil
}
