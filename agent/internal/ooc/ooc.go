// Package ooc takes what is said out of character from a message: ((asides)), and text
// that is labelled OOC.
package ooc

import (
	"strings"

	"omen/internal/lazyregexp"
)

const (
	// word is OOC in either width.
	word     = `[oｏ]{2}[cｃ]`
	opener   = `[(（\[［【{]`
	closer   = `[)）\]］】}]`
	space    = `[ \t　]`
	emphasis = "*_~|"
	// filler is what a line may have beside an aside, and still say nothing: mentions and Markdown.
	filler = `(?:@[\pL\pN_.-]+|-#|[>#*_~|\s　])*`
)

var (
	// start matches the next code, which is passed over, or the next thing that may open an aside.
	start = lazyregexp.New(`(?is)(?P<code>` + "```.*?```|`[^`\n]+`)" +
		`|(?P<label>` + opener + `+` + word + `[:：]?` + closer + `+|` + word + `[*_]*` + space + `*[:：]|(?m:^)` + word + space + `+[-–—] )` +
		`|(?P<double>[(（]{2,})` +
		`|(?P<bracket>` + opener + space + `*` + word + `(?:[:：,、]|` + space + `))`)

	endTag = lazyregexp.New(`(?i)` + opener + `/` + word + closer)
	// blockEnd ends what follows a label that has a line to itself.
	blockEnd = lazyregexp.New(`(?i)\n` + space + `*(?:\n|[(\[]?ic[:：)\]])|$`)

	onlyFiller = lazyregexp.New(`^` + filler + `$`)
	// inWord matches the end of a text that a label or a bracket would continue, as in MOOC: and f((x)).
	inWord = lazyregexp.New(`[A-Za-z0-9$]$`)
)

// Strip returns the part of a text that is in character, or "" if there is none. A text
// with no aside comes back as it is.
func Strip(text string) string {
	kept, rest := "", text
	hasAside := false
	for {
		match := start.FindStringSubmatchIndex(rest)
		if match == nil {
			break
		}
		kept += rest[:match[0]]
		opening, after := rest[match[0]:match[1]], rest[match[1]:]
		opens := func(kind string) bool { return match[2*start.SubexpIndex(kind)] >= 0 }

		length := notAnAside
		continuesWord := inWord.MatchString(kept[max(len(kept)-1, 0):])
		switch {
		case opens("code"):
		case opens("bracket"):
			length = bracketLength(opening, after)
		case opens("label") && !continuesWord:
			length = labelledLength(after)
		case opens("double") && !continuesWord:
			length = doubleLength(after, onlyFiller.MatchString(lastLine(kept)))
		}
		if length == notAnAside {
			kept += opening
			rest = after
			continue
		}
		hasAside = true
		kept, rest = closeGap(kept, after[length:])
	}
	if !hasAside {
		return text
	}
	if onlyFiller.MatchString(kept + rest) {
		return ""
	}
	return strings.TrimSpace(kept + rest)
}

// labelledLength returns how much of the text after a label is out of character: all up to an
// end tag, or else the rest of the line. A label that has a line to itself takes the paragraph.
func labelledLength(text string) int {
	if tag := endTag.FindStringIndex(text); tag != nil {
		return tag[1]
	}
	line := firstLine(text)
	if strings.Trim(line, emphasis+" :：　\r") == "" {
		return blockEnd.FindStringIndex(text)[0]
	}
	return len(line)
}

// closeGap tidies the texts on both sides of an aside that has been cut out.
func closeGap(before, after string) (string, string) {
	const spaces = " \t　"
	// Marks that touch the aside and no word were its own, as in ||((this))||.
	bare := strings.TrimRight(before, emphasis)
	touchesWord := bare != "" && strings.TrimRight(bare, spaces+"\n") == bare
	if bare != before && !touchesWord {
		if closing := strings.TrimLeft(after, emphasis); closing != after || firstLine(after) == "" {
			before, after = bare, closing
		}
	}
	left, right := lastLine(before), firstLine(after)
	switch {
	case onlyFiller.MatchString(left + right):
		return strings.TrimSuffix(before, left), strings.TrimPrefix(after[len(right):], "\n")
	case strings.TrimSpace(right) == "":
		return strings.TrimRight(before, spaces), after[len(right):]
	case left == "" || strings.TrimRight(left, spaces) != left:
		return before, strings.TrimLeft(after, spaces)
	}
	return before, after
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func lastLine(text string) string { return text[strings.LastIndex(text, "\n")+1:] }
