package intake

import (
	"strings"
	"unicode"

	"omen/internal/lazyregexp"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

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

// TidyAll tidies each text, and drops the empty texts.
func TidyAll(texts []string) []string {
	var kept []string
	for _, text := range texts {
		if tidied := Tidy(text); tidied != "" {
			kept = append(kept, tidied)
		}
	}
	return kept
}

var fenceLine = lazyregexp.New("^ *(?:```+|~~~+)[^`~]*$")

// WithoutFence removes a Markdown code fence that encloses the whole text.
func WithoutFence(text string) string {
	content := strings.TrimSpace(text)
	opening, _, _ := strings.Cut(content, "\n")
	if !fenceLine.MatchString(opening) {
		return text
	}
	text = strings.TrimRightFunc(strings.Replace(text, opening, "", 1), unicode.IsSpace)
	if lastLine := strings.LastIndex(text, "\n") + 1; fenceLine.MatchString(text[lastLine:]) {
		return text[:lastLine]
	}
	return text + "\n"
}
