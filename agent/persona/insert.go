package persona

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// cardKeys are those that an import sets. A persona keeps any other that it has.
var cardKeys = []string{"name", "nickname", "description", "prompt", "greetings", "examples", "rules", "reminder", "lore", "lore_budget", "lore_depth", "lore_recursive"}

// Insert returns the text of a personas file with a card under the id, in place
// of one that is there. It edits lines, so the rest stays as its author wrote it.
func Insert(filename, text, id string, card Card, avatar string, env Environment) (_ string, updated bool, _ error) {
	before, err := Parse(filename, text, env)
	if err != nil {
		return "", false, err
	}
	entry := struct {
		Card   `yaml:",inline"`
		Avatar string `yaml:"avatar,omitempty"`
	}{card, avatar}
	var fresh yaml.Node
	if err := fresh.Encode(entry); err != nil {
		return "", false, err
	}
	if text, err = inBlocks(text, id); err != nil {
		return "", false, err
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return "", false, err
	}
	e := editor{lines: strings.Split(strings.TrimRight(text, "\n"), "\n")}
	if err := e.set(root.Content[0], id, &fresh); err != nil {
		return "", false, err
	}
	text = strings.Join(e.lines, "\n") + "\n"

	// Anchors and the like could carry an edit further than it was meant to go.
	after, err := Parse(filename, text, env)
	if err != nil || after.ByID(id) == nil || after.Default.ID != before.Default.ID || slices.ContainsFunc(before.Personas, func(p *Persona) bool {
		return p.ID != id && (after.ByID(p.ID) == nil || !reflect.DeepEqual(p.withoutLore(), after.ByID(p.ID).withoutLore()))
	}) {
		return "", false, errors.Join(errors.New(filename+" cannot take the card under that id without harm to the rest; try another --id"), err)
	}
	return text, before.ByID(id) != nil, nil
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

func dump(n *yaml.Node) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(n), encoder.Close())
	return out.String(), err
}

// inBlocks rewrites a file whose { } stand where lines are to be edited. The
// library keeps its comments and order, though not its spacing.
func inBlocks(text, id string) (string, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return "", err
	}
	flows := false
	for n, path := root.Content[0], []string{"personas", id, ""}; n != nil && len(path) > 0; path = path[1:] {
		if n.Style&yaml.FlowStyle != 0 && len(n.Content) > 0 {
			first := n.Content[0] // a block has no line of its own for a comment
			flows, n.Style, first.HeadComment, n.LineComment = true, 0, strings.TrimSpace(n.LineComment+"\n"+first.HeadComment), ""
		}
		_, n = valueOf(n, path[0])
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
		case indent >= key.Column || indent == key.Column-1 && (strings.HasPrefix(content, "- ") || content == "-"):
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

func (e *editor) set(root *yaml.Node, id string, fresh *yaml.Node) error {
	heading, personas := valueOf(root, "personas")
	if heading == nil || personas.Kind != yaml.MappingNode {
		return errors.New("personas: must stand in the file itself, not come from an anchor")
	}
	key, old := valueOf(personas, id)
	if key == nil {
		lines, err := indented(&yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: id}, fresh, personas.Content[0].Column)
		e.lines = slices.Insert(e.lines, e.end(heading), append([]string{""}, lines...)...)
		return err
	}
	if old.Kind != yaml.MappingNode {
		return errors.New(id + " comes from an anchor; try another --id")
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
