package persona

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Unicode's Private Use Area, from which stand-ins for emoji are taken.
const (
	firstPrivateUse = 0xe000
	lastPrivateUse  = 0xf8ff
)

// encodeYAML writes a node, and may change the node's values. The library would
// write any text with an emoji as a single line of escapes, so emoji are swapped
// for private-use characters while it runs.
func encodeYAML(root *yaml.Node) (string, error) {
	nodes := withDescendants(root)
	hide, restore := emojiSwaps(nodes)
	for _, n := range nodes {
		hidden := hide.Replace(n.Value)
		if hidden == n.Value {
			continue
		}
		n.Value = hidden
		if strings.Contains(hidden, "\n") {
			n.Style = yaml.LiteralStyle
		}
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(root), encoder.Close())
	return restore.Replace(out.String()), err
}

func withDescendants(root *yaml.Node) []*yaml.Node {
	nodes := []*yaml.Node{root}
	for i := 0; i < len(nodes); i++ {
		nodes = append(nodes, nodes[i].Content...)
	}
	return nodes
}

// emojiSwaps pairs each character above U+FFFF in the nodes with a private-use
// character that the nodes do not contain.
func emojiSwaps(nodes []*yaml.Node) (hide, restore *strings.Replacer) {
	used := map[rune]bool{}
	for _, n := range nodes {
		for _, r := range n.Value + n.HeadComment + n.LineComment + n.FootComment {
			used[r] = true
		}
	}
	var hidePairs, restorePairs []string
	standIn := rune(firstPrivateUse)
	for _, r := range slices.Collect(maps.Keys(used)) {
		for used[standIn] {
			standIn++
		}
		if r > 0xffff && standIn < lastPrivateUse {
			hidePairs = append(hidePairs, string(r), string(standIn))
			restorePairs = append(restorePairs, string(standIn), string(r))
			used[standIn] = true
		}
	}
	return strings.NewReplacer(hidePairs...), strings.NewReplacer(restorePairs...)
}
