package persona

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	exampleStart = regexp.MustCompile(`(?i)<START>`)
	lineEnds     = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
)

// Tidy gives a text plain line ends, and removes its control characters and the
// spaces at its ends.
func Tidy(text string) string {
	text = lineEnds.Replace(strings.Map(dropControl, text))
	var tidied strings.Builder
	tidied.Grow(len(text) + 1)
	for line := range strings.SplitSeq(text, "\n") {
		tidied.WriteString(strings.TrimRightFunc(line, isSpaceOrTab))
		tidied.WriteByte('\n')
	}
	return strings.TrimSpace(tidied.String())
}

func isSpaceOrTab(r rune) bool { return r == '\t' || unicode.Is(unicode.Zs, r) }

func dropControl(r rune) rune {
	const byteOrderMark = '\ufeff'
	if r == byteOrderMark || (unicode.IsControl(r) && !unicode.IsSpace(r)) {
		return -1
	}
	return r
}

// tidyAll tidies each text, and drops the empty texts.
func tidyAll(texts []string) []string {
	var kept []string
	for _, text := range texts {
		if tidied := Tidy(text); tidied != "" {
			kept = append(kept, tidied)
		}
	}
	return kept
}

// OneLine tidies a text and joins its lines, as a name needs.
func OneLine(text string) string { return strings.Join(strings.Fields(Tidy(text)), " ") }

// SplitExamples splits a card's example dialogue at each <START>.
func SplitExamples(text string) []string { return tidyAll(exampleStart.Split(text, -1)) }

// JoinExamples is the reverse of SplitExamples.
func JoinExamples(examples []string) string {
	if len(examples) == 0 {
		return ""
	}
	return "<START>\n" + strings.Join(examples, "\n<START>\n")
}
