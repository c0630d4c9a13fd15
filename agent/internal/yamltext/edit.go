// Package yamltext changes a YAML file line by line, so that what is not changed stays
// as its author wrote it. The library alone keeps comments and order, but not spacing.
//
// Nodes are never changed in place. An edit copies the nodes on the way to what it
// changes, and shares the rest, which is how Edit knows the lines to leave alone.
package yamltext

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Parse returns a text's top node, or nil for an empty text.
func Parse(text string) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || document.Kind == 0 {
		return nil, err
	}
	return document.Content[0], nil
}

// Edit returns a text with the top mapping that change makes of its present one.
func Edit(text string, change func(top *yaml.Node) *yaml.Node) (string, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return "", err
	}
	if document.Kind == 0 {
		return Encode(change(nil))
	}
	old := document.Content[0]
	changed := change(old)
	if !isBlockMapping(old) {
		document.Content[0] = changed
		return Encode(&document)
	}
	e := editor{lines: strings.Split(strings.TrimRight(text, "\n"), "\n")}
	err := e.patch(old, changed, 0)
	return strings.Join(e.lines, "\n") + "\n", err
}

func isBlockMapping(n *yaml.Node) bool { return n.Kind == yaml.MappingNode && isBlock(n) }

// editor edits a file at the line numbers of its parsed nodes. Edits must go from
// the bottom up, so that the lines above keep their numbers.
type editor struct{ lines []string }

// patch turns the lines of one block mapping into those of another. New keys go last.
func (e *editor) patch(old, changed *yaml.Node, depth int) error {
	oldPairs := Pairs(old)
	// A key that comes from the file has its line, even if it has been copied or renamed.
	kept := map[int]Pair{}
	var added []string
	for _, pair := range Pairs(changed) {
		if pair.Key.Line > 0 {
			kept[pair.Key.Line] = pair
			continue
		}
		lines, err := linesOf(pair, oldPairs[0].Key.Column)
		if err != nil {
			return err
		}
		if depth <= 1 && isBlockMapping(pair.Value) { // These are a file's sections, and their entries.
			added = append(added, "")
		}
		added = append(added, lines...)
	}
	e.lines = slices.Insert(e.lines, e.endOf(oldPairs[len(oldPairs)-1].Key), added...)
	for _, pair := range slices.Backward(oldPairs) {
		if err := e.patchPair(pair, kept[pair.Key.Line], depth); err != nil {
			return err
		}
	}
	return nil
}

// patchPair removes the old pair if changed is zero.
func (e *editor) patchPair(old, changed Pair, depth int) (err error) {
	var lines []string
	switch {
	case changed == old:
		return nil
	case changed == Pair{}:
	case changed.Key.Value == old.Key.Value && isBlockMapping(old.Value) && isBlockMapping(changed.Value):
		return e.patch(old.Value, changed.Value, depth+1)
	default:
		// The comments above and below the pair stay in their lines.
		key := *changed.Key
		key.HeadComment = ""
		key.FootComment = ""
		lines, err = linesOf(Pair{&key, changed.Value}, old.Key.Column)
	}
	e.lines = slices.Replace(e.lines, old.Key.Line-1, e.endOf(old.Key), lines...)
	return err
}

// endOf returns the index after the last line of a key's value.
func (e *editor) endOf(key *yaml.Node) int {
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

// linesOf writes "key: value" as lines that start at a column, counted from 1.
func linesOf(pair Pair, column int) ([]string, error) {
	text, err := Encode(Mapping(nil, []Pair{pair}))
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = strings.Repeat(" ", column-1) + line
		}
	}
	return lines, err
}
