package sheet

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"omen/agent/internal/yamltext"
)

// Over returns the entry as YAML, sharing with old every node whose value is unchanged.
// old may be nil. The result is nil for an empty entry.
func (e *Entry) Over(old *yaml.Node) *yaml.Node { return writer{}.write(e, old) }

// writer turns entries into nodes, and records which entry each new node stands for.
type writer map[*yaml.Node]*Entry

func (w writer) write(e *Entry, old *yaml.Node) (n *yaml.Node) {
	if old != nil {
		was := read(e.Field, e.Path, old)
		was.Name = e.Name
		if was.canonical() == e.canonical() {
			return old
		}
	}
	switch e.Kind {
	case Text:
		n = w.text(e, old)
	case Group:
		n = w.group(e, old)
	case Amounts:
		n = w.group(e, withPresentNeeds(e, old))
	case List:
		n = w.list(e, old)
	case Map:
		n = w.namedItems(e, old)
	case Words, Checks:
		n = words(e, old)
	default:
		n = scalarOver(old, e.Text, e.Kind == Plain || e.Kind == Flag)
	}
	if n != nil {
		w[n] = e
	}
	return n
}

// text writes a plain string if there is only one language.
func (w writer) text(e *Entry, old *yaml.Node) *yaml.Node {
	if slices.ContainsFunc(e.Children, (*Entry).IsEmpty) {
		return scalarOver(old, e.english().Text+e.japanese().Text, false)
	}
	return w.group(e, old)
}

func (w writer) group(e *Entry, old *yaml.Node) *yaml.Node {
	if !e.hasFilledChild() {
		return nil
	}
	n := old
	for _, child := range e.Children {
		oldValue := yamltext.Get(old, child.Key)
		switch value := w.write(child, oldValue); value {
		case oldValue: // The field is unchanged.
		case nil:
			n = without(n, child.Key)
		default:
			n = yamltext.With(n, child.Key, value)
		}
	}
	return n
}

// withPresentNeeds renames the keys of an Amounts' old node as its needs were, and drops those that it has lost.
func withPresentNeeds(amounts *Entry, old *yaml.Node) *yaml.Node {
	var pairs []yamltext.Pair
	for _, pair := range yamltext.MergedPairs(old) {
		at := slices.IndexFunc(amounts.Children, func(amount *Entry) bool { return amount.keyInYAML == scalar(pair.Key) })
		if at >= 0 {
			pairs = append(pairs, renamed(pair, amounts.Children[at].Key))
		}
	}
	return yamltext.Mapping(old, pairs)
}

// renamed keeps a key's place in the file, and its comments.
func renamed(pair yamltext.Pair, name string) yamltext.Pair {
	if pair.Key.Value != name {
		key := *pair.Key
		key.Value = name
		key.Tag = ""
		pair.Key = &key
	}
	return pair
}

// without removes a key, or leaves it empty if a merged mapping would bring it back.
func without(mapping *yaml.Node, key string) *yaml.Node {
	removed := yamltext.With(mapping, key, nil)
	if yamltext.Get(removed, key) != nil {
		return yamltext.With(mapping, key, yamltext.Null())
	}
	return removed
}

func (w writer) list(e *Entry, old *yaml.Node) *yaml.Node {
	oldItems := itemsOf(e.Field, old)
	var items []*yaml.Node
	for _, item := range e.Children {
		if !item.IsEmpty() {
			items = append(items, w.write(item, originOf(item, oldItems)))
		}
	}
	if items == nil {
		return nil
	}
	return yamltext.Collection(old, yaml.SequenceNode, items)
}

// originOf returns what an item was read from, or zero.
func originOf[T any](item *Entry, old []T) (origin T) {
	if item.isNew || item.number >= len(old) {
		return origin
	}
	return old[item.number]
}

func (w writer) namedItems(e *Entry, old *yaml.Node) *yaml.Node {
	oldPairs := yamltext.Pairs(old)
	if !slices.Equal(oldPairs, yamltext.MergedPairs(old)) { // Some items stand elsewhere in the file.
		oldPairs = nil
	}
	var pairs []yamltext.Pair
	for _, item := range e.Children {
		if item.IsEmpty() {
			continue
		}
		pair := originOf(item, oldPairs)
		value := w.write(item, pair.Value)
		if value == nil {
			value = yamltext.Null()
		}
		if pair.Key == nil {
			pair = yamltext.Pair{Key: &yaml.Node{Kind: yaml.ScalarNode}, Value: value}
		}
		pair = renamed(pair, item.Name)
		w[pair.Key] = item
		pairs = append(pairs, pair.WithValue(value))
	}
	if pairs == nil {
		return nil
	}
	return yamltext.Mapping(old, pairs)
}

func words(e *Entry, old *yaml.Node) *yaml.Node {
	oldItems := yamltext.Items(old)
	var items []*yaml.Node
	for _, word := range e.Lines() {
		item := yamltext.String(word)
		if at := slices.IndexFunc(oldItems, func(n *yaml.Node) bool { return scalar(n) == word }); at >= 0 {
			item = oldItems[at]
		}
		items = append(items, item)
	}
	if items == nil {
		return nil
	}
	n := yamltext.Collection(old, yaml.SequenceNode, items)
	if old == nil || old.Kind != yaml.SequenceNode {
		n.Style = yaml.FlowStyle
	}
	return n
}

// scalarOver keeps the comments and the quotes of old.
func scalarOver(old *yaml.Node, text string, isPlain bool) *yaml.Node {
	if text == "" {
		return nil
	}
	n := yaml.Node{Kind: yaml.ScalarNode}
	if old != nil && old.Kind == yaml.ScalarNode {
		n = *old
	}
	n.Value = text
	n.Tag = "!!str"
	switch {
	case isPlain:
		n.Tag = ""
		n.Style = 0
	case strings.Contains(text, "\n") || n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.Value += "\n"
		n.Style = yaml.LiteralStyle
	}
	return &n
}
