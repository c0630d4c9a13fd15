package prompt

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// ownAside matches a line that a model has written in the manner of an aside, even
// while it is still being written. A face such as (^_^) has too few letters to match.
var ownAside = regexp.MustCompile(`(?m)^\s*[(（][^)）\n]*\pL{2}[^)）\n]*\pL{3}[^)）\n]*(?:[)）]|$)[ \t]*\n?`)

// WithoutAsides removes any asides from a reply. Left in the conversation, one would
// be imitated in every later reply. A reply that has nothing else is kept.
func WithoutAsides(reply string) string {
	return cmp.Or(strings.TrimSpace(ownAside.ReplaceAllString(reply, "")), reply)
}

// WithoutRefrain removes the lines after the first that the last reply had too. A small
// model that closes with a line twice goes on doing so.
func WithoutRefrain(reply, last string) string {
	first, rest, _ := strings.Cut(reply, "\n")
	if strings.Contains(reply, "```") {
		return reply
	}
	kept := []string{first}
	for line := range strings.SplitSeq(rest, "\n") {
		if line == "" || !slices.Contains(strings.Split(last, "\n"), line) {
			kept = append(kept, line)
		}
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}

// WithoutLoop cuts a reply where a small model began to say one phrase over and over.
func WithoutLoop(reply string) string {
	const shortest, longest, repeats = 4, 30, 8
	runes := []rune(reply)
	for length := shortest; length <= longest && length*repeats <= len(runes); length++ {
		// A loop runs to the end of the reply, so it is followed back from there.
		start := len(runes) - length
		for start > 0 && runes[start-1] == runes[start-1+length] {
			start--
		}
		if len(runes)-start >= length*repeats {
			return string(runes[:start+length]) + "…"
		}
	}
	return reply
}
