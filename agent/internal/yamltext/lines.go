package yamltext

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// This file finds the lines that a node stands on, and writes a node as lines.

// lineEnds are what the library counts lines by.
const lineEnds = "\n\u0085\u2028\u2029"

// splitLines leaves each line its end, and drops any text after the last.
func splitLines(text string) (lines []string) {
	start := 0
	for i, r := range text {
		if strings.ContainsRune(lineEnds, r) {
			end := i + len(string(r))
			lines = append(lines, text[start:end])
			start = end
		}
	}
	return lines
}

// span is the lines from start up to end, counted from 0, of a pair or of a list's item.
type span struct {
	start, end int
	// indent is that of the key or the dash.
	indent int
}

func (s span) emptyAtStart() span { return span{s.start, s.start, s.indent} }
func (s span) emptyAtEnd() span   { return span{s.end, s.end, s.indent} }

func (e *editor) spanOfPair(key *yaml.Node) span {
	// A list or a closing bracket may be indented no further than its key.
	return e.spanFrom(key.Line-1, key.Column-1, func(line string) bool { return hasDash(line) || closesBracket(line) })
}

func (e *editor) spanOfItem(item *yaml.Node) span {
	start := item.Line - 1
	for start > 0 && !hasDash(e.lines[start]) {
		start--
	}
	return e.spanFrom(start, indentOf(e.lines[start]), closesBracket)
}

// spanFrom takes in the following lines that are indented further, and those level with the first that belong.
func (e *editor) spanFrom(start, indent int, belongs func(line string) bool) span {
	s := span{start: start, end: start + 1, indent: indent}
	for i := s.end; i < len(e.lines); i++ {
		switch line := e.lines[i]; {
		case isBlank(line):
		case indentOf(line) > indent || indentOf(line) == indent && belongs(line):
			s.end = i + 1
		case hasContent(line):
			return s
		}
	}
	return s
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func trimmed(line string) string { return strings.Trim(line, " \t"+lineEnds) }

func isBlank(line string) bool { return trimmed(line) == "" }

// hasContent reports whether a line has more than a comment.
func hasContent(line string) bool { return !isBlank(line) && trimmed(line)[0] != '#' }

func hasDash(line string) bool { return strings.HasPrefix(trimmed(line)+" ", "- ") }

func closesBracket(line string) bool { return strings.IndexAny(trimmed(line), "]}") == 0 }

// linesOf writes a node with just the given comments. One that has no value left to stand beside goes above.
func linesOf(n *yaml.Node, indent int, wanted []string) ([]string, error) {
	n = deepCopy(n)
	unplaced := slices.Clone(wanted)
	for _, part := range WithDescendants(n) {
		part.HeadComment = ""
		part.FootComment = ""
		if at := slices.Index(unplaced, trimmed(part.LineComment)); at >= 0 {
			unplaced = slices.Delete(unplaced, at, at+1)
		} else {
			part.LineComment = ""
		}
	}
	text, err := Encode(n)
	for _, comment := range slices.Backward(unplaced) {
		text = comment + "\n" + text
	}
	lines := splitLines(text)
	for i, line := range lines {
		if !isBlank(line) {
			lines[i] = strings.Repeat(" ", indent) + line
		}
	}
	return lines, err
}

// comments is the set of a file's comments, which tells them from a # in a text.
type comments map[string]bool

func commentsIn(document *yaml.Node) comments {
	found := comments{}
	for _, n := range WithDescendants(document) {
		for line := range strings.Lines(n.HeadComment + "\n" + n.LineComment + "\n" + n.FootComment) {
			found[trimmed(line)] = true
		}
	}
	return found
}

// on lists the comments of some lines.
func (c comments) on(lines []string) (found []string) {
	for _, line := range lines {
		for i, r := range line {
			if r == '#' && c[trimmed(line[i:])] {
				found = append(found, trimmed(line[i:]))
				break
			}
		}
	}
	return found
}
