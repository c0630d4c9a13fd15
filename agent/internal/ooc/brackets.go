package ooc

import (
	"strings"
	"unicode/utf8"

	"omen/internal/lazyregexp"
)

// This file finds where an aside in brackets ends. Each function takes the text after the
// opening, and returns the length of the aside's rest.

const (
	notAnAside = -1
	// maxDepth is how many brackets may be open inside an aside.
	maxDepth = 8
)

var (
	// roundBrackets matches an opening bracket, or a run of closing ones. Either may be the mouth of a smiley.
	roundBrackets = lazyregexp.New(`([:;]-?)?([(（]|[)）]+)`)
	// words matches two letters of one script, or a text of one letter or of digits. A kaomoji has
	// single letters among symbols.
	words = lazyregexp.New(`\p{Latin}{2}|[\p{Han}ぁ-んァ-ヶ][\p{Han}ぁ-んァ-ヶー]|\p{Cyrillic}{2}|\p{Hangul}{2}|\p{Greek}{3}|\p{Arabic}{3}|\p{Hebrew}{3}|\p{Thai}{3}` +
		`|^[ 　]*(?:[a-zA-Z\p{Han}]|[\d/?!？！]+)[ 　]*$`)
)

// doubleLength is for an aside that opens with two or more round brackets. If it opens a line
// and is never closed, it takes that line.
func doubleLength(text string, opensLine bool) int {
	inner, length := roundLength(text, 2)
	if line := firstLine(text); length == notAnAside && opensLine && !strings.ContainsAny(line, ")）") {
		inner, length = line, len(line)
	}
	if !words.MatchString(inner) {
		return notAnAside
	}
	return length
}

// roundLength finds the first run of at least so many closing brackets that no inner bracket
// accounts for. A shorter run means that the text is something else, such as ((a + b) * c).
func roundLength(text string, closers int) (inner string, length int) {
	depth := 0
	for depth <= maxDepth {
		match := roundBrackets.FindStringSubmatchIndex(text[length:])
		if match == nil {
			return "", notAnAside
		}
		hasEyes := match[2] >= 0
		at := length + match[4]
		length += match[5]
		brackets := text[at:length]
		if strings.ContainsAny(brackets, "(（") {
			if !hasEyes {
				depth++
			}
			continue
		}
		depth -= utf8.RuneCountInString(brackets)
		isSmiley := hasEyes && depth == -1 && strings.ContainsAny(firstLine(text[length:]), ")）")
		switch {
		case isSmiley:
			depth = 0
		case depth <= -closers:
			return text[:at], length
		case depth < 0:
			return "", notAnAside
		}
	}
	return "", notAnAside
}

// bracketLength is for an aside such as (OOC: …) or [OOC: …]. If it is never closed, it takes the line.
func bracketLength(opening, text string) int {
	length := notAnAside
	if strings.ContainsAny(opening, "(（") {
		_, length = roundLength(text, 1)
	} else if at := strings.IndexAny(text, "]］】}"); at >= 0 {
		length = len(text) - len(strings.TrimLeft(text[at:], "]］】}"))
	}
	if length == notAnAside {
		return len(firstLine(text))
	}
	return length
}
