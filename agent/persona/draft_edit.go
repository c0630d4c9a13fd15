package persona

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"omen/internal/i18n"
)

// This file writes cards into the text of a personas file, line by line.

var (
	textAnchoredSection = i18n.Text{
		EN: "personas: must stand in the file itself, not come from an anchor",
		JA: "personas: はアンカーで参照せず、ファイルに直接書いてください",
	}
	textAnchoredPersona = i18n.Text{
		EN: "%s comes from an anchor; try another --id",
		JA: "%s はアンカーから参照されています。別の --id を試してください",
	}
)

// cardKeys are the keys that an import sets or removes. A persona keeps its other keys.
var cardKeys = []string{
	"name", "nickname", "description", "prompt", "greetings", "examples", "rules", "reminder",
	"lore", "lore_budget", "lore_depth", "lore_recursive",
}

// setPersonas adds or updates a persona for each id. cards has their YAML, by id.
func setPersonas(text string, ids []string, cards map[string]*yaml.Node) (string, error) {
	text, err := toBlockStyle(text, ids)
	if err != nil {
		return "", err
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return "", err
	}
	heading, personas := lookUp(root.Content[0], "personas")
	if heading == nil || (personas.Kind != yaml.MappingNode && !isNull(personas)) {
		return "", i18n.Errorf(textAnchoredSection)
	}

	e := lineEditor{lines: strings.Split(strings.TrimRight(text, "\n"), "\n")}
	if err := e.addNewPersonas(heading, personas, ids, cards); err != nil {
		return "", err
	}
	for _, persona := range slices.Backward(pairsOf(personas)) {
		if card := cards[persona.key.Value]; card != nil {
			if err := e.updatePersona(persona, card); err != nil {
				return "", err
			}
		}
	}
	return strings.Join(e.lines, "\n") + "\n", nil
}

// keyValue is one entry of a YAML mapping.
type keyValue struct{ key, value *yaml.Node }

// pairsOf lists a mapping's entries as they are written. It follows no alias or
// merge key, and returns nil for any other kind of node.
func pairsOf(mapping *yaml.Node) []keyValue {
	if mapping.Kind != yaml.MappingNode {
		return nil
	}
	var pairs []keyValue
	for nodes := range slices.Chunk(mapping.Content, 2) {
		pairs = append(pairs, keyValue{key: nodes[0], value: nodes[1]})
	}
	return pairs
}

// lookUp returns nil nodes if the mapping does not itself have the key.
func lookUp(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for _, pair := range pairsOf(mapping) {
		if pair.key.Value == name {
			return pair.key, pair.value
		}
	}
	return nil, nil
}

// toBlockStyle rewrites a file that uses { } where lines are to be edited, and
// returns any other file as it is. The library keeps comments and order, though
// not spacing.
func toBlockStyle(text string, ids []string) (string, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return "", err
	}
	changed := false
	for _, id := range ids {
		for _, n := range pathTo(root.Content[0], "personas", id) {
			if n.Style&yaml.FlowStyle != 0 && len(n.Content) > 0 {
				makeBlock(n)
				changed = true
			}
		}
	}
	if !changed {
		return text, nil
	}
	return encodeYAML(&root)
}

// pathTo returns a node and the nested values under the keys, as far as they exist.
func pathTo(n *yaml.Node, keys ...string) []*yaml.Node {
	path := []*yaml.Node{n}
	for _, key := range keys {
		_, n = lookUp(n, key)
		if n == nil {
			break
		}
		path = append(path, n)
	}
	return path
}

func makeBlock(n *yaml.Node) {
	n.Style = 0
	// A block has no line of its own, so its comment moves above its first entry.
	first := n.Content[0]
	first.HeadComment = strings.TrimSpace(n.LineComment + "\n" + first.HeadComment)
	n.LineComment = ""
}

// lineEditor edits a file at the line numbers of its parsed nodes. Edits must go
// from the bottom up, so that the lines above keep their numbers.
type lineEditor struct{ lines []string }

// endOf returns the index after the last line of a key's value.
func (e *lineEditor) endOf(key *yaml.Node) int {
	keyIndent := key.Column - 1
	end := key.Line
	for i := key.Line; i < len(e.lines); i++ {
		content := strings.TrimLeft(e.lines[i], " ")
		if strings.TrimSpace(content) == "" {
			continue
		}
		indent := len(e.lines[i]) - len(content)
		if indent > keyIndent || (indent == keyIndent && continuesValue(content)) {
			end = i + 1
		} else if !strings.HasPrefix(content, "#") {
			break
		}
	}
	return end
}

// continuesValue reports whether a line belongs to the key above it even when it
// is indented no further than that key.
func continuesValue(content string) bool {
	isListItem := content == "-" || strings.HasPrefix(content, "- ")
	return isListItem || content[0] == ']' || content[0] == '}'
}

// addNewPersonas appends the cards that the file lacks to its personas section.
func (e *lineEditor) addNewPersonas(heading, personas *yaml.Node, ids []string, cards map[string]*yaml.Node) error {
	column := heading.Column + 2
	if len(personas.Content) > 0 {
		column = personas.Content[0].Column
	}
	var added []string
	for _, id := range ids {
		if existing, _ := lookUp(personas, id); existing != nil {
			continue
		}
		key := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: id}
		lines, err := indentedLines(key, cards[id], column)
		if err != nil {
			return err
		}
		added = append(added, "")
		added = append(added, lines...)
	}
	e.lines = slices.Insert(e.lines, e.endOf(heading), added...)
	return nil
}

func (e *lineEditor) updatePersona(persona keyValue, card *yaml.Node) error {
	if persona.value.Kind != yaml.MappingNode {
		return i18n.Errorf(textAnchoredPersona, persona.key.Value)
	}
	if err := e.addMissingFields(persona, card); err != nil {
		return err
	}
	for _, field := range slices.Backward(pairsOf(persona.value)) {
		if err := e.updateField(field, card); err != nil {
			return err
		}
	}
	return nil
}

func (e *lineEditor) addMissingFields(persona keyValue, card *yaml.Node) error {
	for _, field := range pairsOf(card) {
		if existing, _ := lookUp(persona.value, field.key.Value); existing != nil {
			continue
		}
		lines, err := indentedLines(field.key, field.value, persona.value.Content[0].Column)
		if err != nil {
			return err
		}
		e.lines = slices.Insert(e.lines, e.endOf(persona.key), lines...)
	}
	return nil
}

// updateField gives a field the card's value, and keeps the comment on its line.
// A field that the card lacks is removed only if it is one of cardKeys.
func (e *lineEditor) updateField(old keyValue, card *yaml.Node) error {
	key, value := lookUp(card, old.key.Value)
	if key == nil {
		if slices.Contains(cardKeys, old.key.Value) {
			e.replaceField(old.key, nil)
		}
		return nil
	}
	if value.Kind == yaml.ScalarNode {
		value.LineComment = old.value.LineComment
	} else {
		key.LineComment = old.key.LineComment
	}
	lines, err := indentedLines(key, value, old.key.Column)
	if err != nil {
		return err
	}
	e.replaceField(old.key, lines)
	return nil
}

func (e *lineEditor) replaceField(key *yaml.Node, lines []string) {
	e.lines = slices.Replace(e.lines, key.Line-1, e.endOf(key), lines...)
}

// indentedLines writes "key: value" as lines that start at a column, counted from 1.
func indentedLines(key, value *yaml.Node, column int) ([]string, error) {
	text, err := encodeYAML(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}})
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = strings.Repeat(" ", column-1) + line
		}
	}
	return lines, nil
}
