// Package sequel joins a text to a model's continuation of it. Asked to go on, a small model
// tends to begin with what it has said, so the overlap is dropped.
package sequel

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omen/internal/lazyregexp"
	"omen/internal/spelling"
)

// leastQuoteBytes is the length from which a part of a sentence is a repetition, and not
// chance. It is five Japanese characters.
const leastQuoteBytes = 15

// sentence matches a sentence with its closing marks, and the space after it.
var sentence = lazyregexp.New(`(?s).+?(?:[.!?…]+["'”’*_)]*(?:\s+|$)|[。！？]+[」』）*]*\s*|[」』]\s*|\n+|$)`)

// Join returns before, followed by what more adds to it.
func Join(before, more string) string {
	return attach(before, withoutRepeats(before, more))
}

// JoinDraft is Join for a continuation that is still being written. It holds back words that
// may yet prove to be a repetition.
func JoinDraft(before, more string) string {
	news := withoutRepeats(before, more)
	if strings.Contains(spelling.Fold(before), spelling.Fold(news)) {
		return before
	}
	return attach(before, news)
}

// withoutRepeats removes the sentences at the start of more that before has already.
func withoutRepeats(before, more string) string {
	var said []string
	for _, s := range sentence.FindAllString(before, -1) {
		said = append(said, spelling.Fold(s))
	}
	whole := strings.Join(said, "")
	more = strings.TrimSpace(more)
	for more != "" {
		first := sentence.FindString(more)
		folded := spelling.Fold(first)
		isRepeat := slices.Contains(said, folded) || len(folded) >= leastQuoteBytes && strings.Contains(whole, folded)
		if !isRepeat {
			break
		}
		more = more[len(first):]
	}
	return more
}

func attach(before, news string) string {
	if before == "" || news == "" {
		return before + news
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	breaksOff := unicode.In(last, unicode.Letter, unicode.Digit) || strings.ContainsRune(",、", last)
	if breaksOff {
		news = strings.TrimLeft(news, ".… ")
		if overlap := overlapOf(before, news); overlap > 0 {
			return before + news[overlap:]
		}
	}
	switch {
	case news == "":
		return before
	case !breaksOff && strings.Contains(before, "\n\n"):
		return before + "\n\n" + news
	case !breaksOff && strings.Contains(before, "\n"):
		return before + "\n" + news
	case isUnspaced(last) || strings.ContainsAny(news[:1], ",;:!?"):
		return before + news
	}
	return before + " " + news
}

// overlapOf returns how many bytes at the start of news are the last words of before.
func overlapOf(before, news string) int {
	previous := ' '
	for i, r := range before {
		tail := before[i:]
		startsWord := isUnspaced(r) || !unicode.In(previous, unicode.Letter, unicode.Digit)
		previous = r
		if startsWord && len(tail) <= len(news) && utf8.RuneCountInString(tail) > 1 && strings.EqualFold(tail, news[:len(tail)]) {
			return len(tail)
		}
	}
	return 0
}

// isUnspaced reports whether a character is of Japanese writing, which has no spaces.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune("ー、。！？」』）", r)
}
