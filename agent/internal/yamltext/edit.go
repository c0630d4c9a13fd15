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
// What is removed takes the comments in and beside it along. All other comments stay.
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
	if !IsBlockMapping(old) {
		if changed.LineComment != old.LineComment { // The braces that it stood beside have gone.
			document.HeadComment = strings.TrimSpace(document.HeadComment + "\n" + old.LineComment)
		}
		document.Content[0] = changed
		return Encode(&document)
	}
	e := editor{lines: splitLines(strings.TrimSuffix(text, "\n") + "\n"), comments: commentsIn(&document)}
	err := e.patchMapping(old, changed, 0)
	return strings.Join(e.lines, ""), err
}

// IsBlockMapping reports whether a node is a mapping that is written a key to a line, and not in braces.
func IsBlockMapping(n *yaml.Node) bool { return n.Kind == yaml.MappingNode && isBlock(n) }

func isBlockList(n *yaml.Node) bool { return n.Kind == yaml.SequenceNode && isBlock(n) }

// isSamePlace reports whether a node is another, or a copy of it.
func isSamePlace(a, b *yaml.Node) bool { return a.Line == b.Line && a.Column == b.Column }

// editor edits a file at the line numbers of its parsed nodes. Edits must go from
// the bottom up, so that the lines above keep their numbers.
type editor struct {
	// lines keep their line ends.
	lines    []string
	comments comments
}

// patchMapping turns the lines of one block mapping into those of another. New keys go last.
func (e *editor) patchMapping(old, changed *yaml.Node, depth int) error {
	oldPairs := Pairs(old)
	kept := make([]Pair, len(oldPairs))
	var added []string
	for _, pair := range Pairs(changed) {
		// A key that has been renamed is still known by its place.
		if at := slices.IndexFunc(oldPairs, func(was Pair) bool { return isSamePlace(was.Key, pair.Key) }); at >= 0 {
			kept[at] = pair
			continue
		}
		lines, err := linesOf(Mapping(nil, []Pair{pair}), oldPairs[0].Key.Column-1, nil)
		if err != nil {
			return err
		}
		if depth <= 1 && IsBlockMapping(pair.Value) { // These are a file's sections, and their entries.
			added = append(added, "\n")
		}
		added = append(added, lines...)
	}
	e.lines = slices.Insert(e.lines, e.spanOfPair(oldPairs[len(oldPairs)-1].Key).end, added...)
	for i, pair := range slices.Backward(oldPairs) {
		if err := e.patchPair(pair, kept[i], depth); err != nil {
			return err
		}
	}
	return nil
}

// patchPair removes the old pair if changed is zero.
func (e *editor) patchPair(old, changed Pair, depth int) error {
	switch {
	case changed == old:
		return nil
	case changed == Pair{}:
		e.remove(e.spanOfPair(old.Key))
		return nil
	case IsBlockMapping(old.Value) && IsBlockMapping(changed.Value):
		if err := e.patchMapping(old.Value, changed.Value, depth+1); err != nil || changed.Key.Value == old.Key.Value {
			return err
		}
		return e.rename(old.Key, changed)
	case isBlockList(old.Value) && isBlockList(changed.Value) && changed.Key.Value == old.Key.Value:
		return e.patchList(old.Value.Content, changed.Value.Content, depth+1)
	}
	return e.rewrite(e.spanOfPair(old.Key), Mapping(nil, []Pair{changed}))
}

// rename rewrites just the line of a key whose value is a block beneath it.
func (e *editor) rename(old *yaml.Node, changed Pair) error {
	nothing := Null()
	nothing.Anchor = changed.Value.Anchor
	line := span{start: old.Line - 1, end: old.Line, indent: old.Column - 1}
	return e.rewrite(line, Mapping(nil, []Pair{changed.WithValue(nothing)}))
}

// patchList turns the lines of one block list into those of another.
func (e *editor) patchList(old, changed []*yaml.Node, depth int) error {
	first := e.spanOfItem(old[0])
	for ; len(changed) > 0; changed = changed[:len(changed)-1] {
		item := changed[len(changed)-1]
		if at := indexByPlace(old, item); at >= 0 {
			e.removeItems(old[at+1:])
			old = old[:at+1]
		}
		var err error
		switch last := len(old) - 1; {
		case last < 0:
			err = e.rewrite(first.emptyAtStart(), listOf(item))
		case indexByPlace(changed[:len(changed)-1], old[last]) >= 0: // An item further up stands for that one.
			err = e.rewrite(e.spanOfItem(old[last]).emptyAtEnd(), listOf(item))
		default:
			err = e.patchItem(old[last], item, depth)
			old = old[:last]
		}
		if err != nil {
			return err
		}
	}
	e.removeItems(old)
	return nil
}

func indexByPlace(items []*yaml.Node, item *yaml.Node) int {
	return slices.IndexFunc(items, func(other *yaml.Node) bool { return isSamePlace(other, item) })
}

func listOf(item *yaml.Node) *yaml.Node {
	return Collection(nil, yaml.SequenceNode, []*yaml.Node{item})
}

func (e *editor) patchItem(old, changed *yaml.Node, depth int) error {
	if changed == old {
		return nil
	}
	at := e.spanOfItem(old)
	if !isSamePlace(old, changed) || !IsBlockMapping(old) || !IsBlockMapping(changed) {
		return e.rewrite(at, listOf(changed))
	}
	if old.Content[0].Line-1 > at.start {
		return e.patchMapping(old, changed, depth+1)
	}
	// The first key shares its line with the dash, which goes to whichever key is first afterwards.
	e.setColumn(at.start, at.indent, " ")
	if err := e.patchMapping(old, changed, depth+1); err != nil {
		return err
	}
	e.setColumn(at.start+slices.IndexFunc(e.lines[at.start:], hasContent), at.indent, "-")
	return nil
}

func (e *editor) setColumn(line, column int, character string) {
	e.lines[line] = e.lines[line][:column] + character + e.lines[line][column+1:]
}

func (e *editor) removeItems(items []*yaml.Node) {
	for _, item := range slices.Backward(items) {
		e.remove(e.spanOfItem(item))
	}
}

func (e *editor) remove(s span) { e.lines = slices.Delete(e.lines, s.start, s.end) }

// rewrite puts a node in place of some lines, and keeps their comments.
func (e *editor) rewrite(s span, n *yaml.Node) error {
	lines, err := linesOf(n, s.indent, e.comments.on(e.lines[s.start:s.end]))
	e.lines = slices.Replace(e.lines, s.start, s.end, lines...)
	return err
}
