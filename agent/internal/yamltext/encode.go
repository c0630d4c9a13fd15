package yamltext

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

// neverFolded is the line width at which a long text stays on one line.
const neverFolded = -1

// Encode writes a node. The library would write any text with an emoji as a single
// line of escapes, so emoji are swapped for private-use characters while it runs.
func Encode(root *yaml.Node) (string, error) {
	root = deepCopy(root)
	nodes := WithDescendants(root)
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
	dumper, err := yaml.NewDumper(&out, yaml.WithV3Defaults(), yaml.WithIndent(2), yaml.WithLineWidth(neverFolded))
	if err != nil {
		return "", err
	}
	err = errors.Join(dumper.Dump(root), dumper.Close())
	return restore.Replace(out.String()), err
}

func deepCopy(n *yaml.Node) *yaml.Node {
	copied := *n
	copied.Content = make([]*yaml.Node, len(n.Content))
	for i, child := range n.Content {
		copied.Content[i] = deepCopy(child)
	}
	return &copied
}

// WithDescendants lists a node and all beneath it, the shallower first.
func WithDescendants(root *yaml.Node) []*yaml.Node {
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
