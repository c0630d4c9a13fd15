package persona

import (
	"strings"

	"omen/agent/internal/intake"
	"omen/internal/lazyregexp"
)

var exampleStart = lazyregexp.New(`(?i)<START>`)

// Tidy gives a text plain line ends, and removes its control characters and the
// spaces at its ends.
func Tidy(text string) string { return intake.Tidy(text) }

// OneLine tidies a text and joins its lines, as a name needs.
func OneLine(text string) string { return strings.Join(strings.Fields(Tidy(text)), " ") }

// SplitExamples splits a card's example dialogue at each <START>.
func SplitExamples(text string) []string { return intake.TidyAll(exampleStart.Split(text, -1)) }

// JoinExamples is the reverse of SplitExamples.
func JoinExamples(examples []string) string {
	if len(examples) == 0 {
		return ""
	}
	return "<START>\n" + strings.Join(examples, "\n<START>\n")
}
