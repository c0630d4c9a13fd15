package spelling

import "strings"

// These stand before and after each run that MarkRuns finds.
const (
	RunStart = "\x01"
	RunEnd   = "\x02"
)

// MarkWords marks the words of scripts that have spaces. A marked phrase then occurs
// in a marked text only as whole words.
func MarkWords(text string) string { return MarkRuns(text, inSpacedScript) }

// MarkRuns puts marks around each run of characters for which inRun is true.
func MarkRuns(text string, inRun func(rune) bool) string {
	var marked strings.Builder
	marked.Grow(len(text) * 3 / 2)
	wasInRun := false
	for _, r := range text {
		isInRun := inRun(r)
		if isInRun && !wasInRun {
			marked.WriteString(RunStart)
		} else if wasInRun && !isInRun {
			marked.WriteString(RunEnd)
		}
		marked.WriteRune(r)
		wasInRun = isInRun
	}
	if wasInRun {
		marked.WriteString(RunEnd)
	}
	return marked.String()
}
