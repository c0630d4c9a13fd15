package persona

import (
	"strings"

	"omen/agent/internal/intake"
	"omen/internal/lazyregexp"
)

// This file undoes what a chat window, a web page or an editor does to YAML.

// noBreak matches the characters that look like a space, and are not one to YAML.
const noBreak = `[\x{a0}\x{2007}\x{202f}]`

var (
	noBreakSpace = lazyregexp.New(noBreak)
	// syntaxSpaces matches spaces where YAML may need them: after a line's start, a
	// colon, a comma or a dash, and around the # of a comment.
	syntaxSpaces = lazyregexp.New(`(?m)(?:^|[:,-])(?:[ \t]|` + noBreak + `)+|(?: |` + noBreak + `)+#(?: |` + noBreak + `)`)
	// swallowedSyntax matches the start of a text that was meant as a list or a mapping.
	swallowedSyntax = lazyregexp.New(`^(?:-|\w+:)?` + noBreak)

	spaceIndent = lazyregexp.New(`(?m)^ +[^\s#]`)
	leadingTabs = lazyregexp.New(`(?m)^\t+`)
)

// unpaste keeps each line at its number, so that faults are reported where the author sees them.
func unpaste(text string) string {
	text = intake.WithoutFence(text)
	text = syntaxSpaces.ReplaceAllStringFunc(text, func(spaces string) string {
		return noBreakSpace.ReplaceAllString(spaces, " ")
	})
	// Among spaces, there is no telling how wide a tab is meant to be.
	if !spaceIndent.MatchString(text) {
		text = leadingTabs.ReplaceAllStringFunc(text, func(tabs string) string { return strings.Repeat("  ", len(tabs)) })
	}
	return text
}
