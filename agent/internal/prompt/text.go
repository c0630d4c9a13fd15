package prompt

import (
	"slices"
	"strings"

	"omen/agent/llm"
)

// fitting returns the first of the lines that fit in the given tokens.
func fitting(room llm.Room, lines []string, tokens int) []string {
	for i, line := range lines {
		tokens -= room.Tokens(line) + 1
		if tokens < 0 || line == "" {
			return lines[:i]
		}
	}
	return lines
}

func section(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return heading + "\n" + strings.Join(lines, "\n")
}

func tagged(tag, text string) string {
	if text == "" {
		return ""
	}
	return "<" + tag + ">\n" + text + "\n</" + tag + ">"
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
