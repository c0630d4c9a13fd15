package yamltext

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v4"
)

// Pair is one entry of a mapping.
type Pair struct{ Key, Value *yaml.Node }

// Pairs lists a mapping's entries as they are written. It follows no alias or merge
// key, and returns nil for any other node.
func Pairs(mapping *yaml.Node) (pairs []Pair) {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}
	for nodes := range slices.Chunk(mapping.Content, 2) {
		pairs = append(pairs, Pair{nodes[0], nodes[1]})
	}
	return pairs
}

// MergedPairs is Pairs that follows aliases, and adds what the mapping merges with <<.
func MergedPairs(mapping *yaml.Node) (pairs []Pair) {
	seenKeys := map[string]bool{}
	visited := map[*yaml.Node]bool{}
	// The search is breadth first, as a mapping's own keys win over merged keys.
	for queue := []*yaml.Node{mapping}; len(queue) > 0; queue = queue[1:] {
		next := Resolve(queue[0])
		if visited[next] {
			continue
		}
		visited[next] = true
		for _, pair := range Pairs(next) {
			name := Resolve(pair.Key).Value
			if name == "<<" {
				queue = append(queue, Items(pair.Value)...)
			} else if !seenKeys[name] {
				seenKeys[name] = true
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

// Get returns the value that a mapping has or merges under a key, or nil.
func Get(mapping *yaml.Node, key string) *yaml.Node {
	for _, pair := range MergedPairs(mapping) {
		if Resolve(pair.Key).Value == key {
			return pair.Value
		}
	}
	return nil
}

// Items returns a sequence's items, less the empty ones. A lone value counts as a list of one.
func Items(n *yaml.Node) []*yaml.Node {
	items := []*yaml.Node{n}
	if list := Resolve(n); list != nil && list.Kind == yaml.SequenceNode {
		items = slices.Clone(list.Content)
	}
	return slices.DeleteFunc(items, IsNull)
}

// Resolve returns what an alias stands for, and any other node as it is.
func Resolve(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// IsNull reports whether a node is missing or has no value.
func IsNull(n *yaml.Node) bool {
	n = Resolve(n)
	return n == nil || n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null"
}

// String returns a node that stays text, even if it looks like a number.
func String(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// Null returns a node that is written as nothing.
func Null() *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"} }

// Collection returns a mapping or a sequence to stand in place of old, which may be nil.
// It has the style and the comments of old, if that is of the same kind.
func Collection(old *yaml.Node, kind yaml.Kind, content []*yaml.Node) *yaml.Node {
	n := yaml.Node{Kind: kind}
	if old != nil && old.Kind == kind {
		n = *old
	}
	n.Content = content
	return &n
}

// With returns a copy of a mapping in which a key has a value, or is removed if value is nil.
// The comment on the key's line stays. Anything but a mapping counts as an empty mapping.
func With(mapping *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	pairs := Pairs(Resolve(mapping))
	at := slices.IndexFunc(pairs, func(pair Pair) bool { return Resolve(pair.Key).Value == key })
	switch {
	case at >= 0 && value == nil:
		pairs = slices.Delete(pairs, at, at+1)
	case at >= 0:
		pairs[at] = pairs[at].WithValue(value)
	case value != nil:
		pairs = append(pairs, Pair{String(key), value})
	}
	changed := Mapping(mapping, pairs)
	if value != nil && isBlock(value) && !isBlock(changed) {
		changed.Style = 0
		changed.LineComment = "" // A block has no line of its own. Edit finds the comment another place.
	}
	return changed
}

// Mapping is Collection for a mapping.
func Mapping(old *yaml.Node, pairs []Pair) *yaml.Node {
	var content []*yaml.Node
	for _, pair := range pairs {
		content = append(content, pair.Key, pair.Value)
	}
	return Collection(old, yaml.MappingNode, content)
}

// WithValue returns the pair with another value, and with the same comment on its line.
func (p Pair) WithValue(value *yaml.Node) Pair {
	if value == p.Value {
		return p
	}
	comment := cmp.Or(p.Key.LineComment, p.Value.LineComment)
	key := *p.Key
	commented := *value
	if isBlock(value) {
		key.LineComment, commented.LineComment = comment, ""
	} else {
		key.LineComment, commented.LineComment = "", comment
	}
	return Pair{&key, &commented}
}

// isBlock reports whether a node is a collection that is written an entry to a line.
func isBlock(n *yaml.Node) bool { return len(n.Content) > 0 && n.Style&yaml.FlowStyle == 0 }
