// Package spelling finds the name that a misspelt one was meant to be.
package spelling

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold reduces a name to its letters and digits, in one case, width and kind
// of kana.
func Fold(name string) string { return fold(name, -1) }

// Words is Fold with one space between words, and one at each end.
func Words(text string) string { return " " + strings.Join(strings.Fields(fold(text, ' ')), " ") + " " }

// IndexWords finds a phrase in what Words returned, or returns -1. Where a
// script has spaces only whole words match, so "eat" is not in "great".
func IndexWords(words, phrase string) int {
	if phrase = strings.TrimSpace(Words(phrase)); phrase == "" {
		return -1
	}
	head, _ := utf8.DecodeRuneInString(phrase)
	tail, _ := utf8.DecodeLastRuneInString(phrase)
	for from := 0; ; {
		at := strings.Index(words[from:], phrase)
		if at < 0 {
			return -1
		}
		at += from
		before, _ := utf8.DecodeLastRuneInString(words[:at])
		after, _ := utf8.DecodeRuneInString(words[at+len(phrase):])
		if !(isSpaced(before) && isSpaced(head)) && !(isSpaced(tail) && isSpaced(after)) {
			return at
		}
		from = at + 1
	}
}

// ReplaceWord replaces a word, except where it is part of a longer one. The word must not be empty.
func ReplaceWord(text, word, with string) string {
	first, _ := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	var replaced strings.Builder
	for {
		before, after, found := strings.Cut(text, word)
		if !found {
			return replaced.String() + text
		}
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		replaced.WriteString(before)
		if isSpaced(previous) && isSpaced(first) || isSpaced(last) && isSpaced(next) {
			replaced.WriteString(word)
		} else {
			replaced.WriteString(with)
		}
		text = after
	}
}

func isSpaced(r rune) bool {
	return unicode.IsDigit(r) || unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}

func fold(name string, gap rune) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= 'ァ' && r <= 'ヶ':
			return r - 'ァ' + 'ぁ'
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return gap
	}, norm.NFKC.String(name))
}

// Closest returns the known name that is a slip or two away from name, or "".
func Closest(name string, known []string) string {
	word := []rune(Fold(name))
	best, least := "", min(len(word)/4+1, 2)+1
	if len(word) < 3 {
		least = 1
	}
	for _, candidate := range known {
		other := []rune(Fold(candidate))
		if max(len(word)-len(other), len(other)-len(word)) >= least {
			continue
		}
		if d := distance(word, other); d < least {
			best, least = candidate, d
		}
	}
	return best
}

// Hint returns a sentence that suggests the closest known name, or lists them.
func Hint(name string, known []string) string {
	if closest := Closest(name, known); closest != "" {
		return "did you mean " + closest + "?"
	}
	if len(known) == 0 {
		return "there are none"
	}
	return "choose from " + strings.Join(known, ", ")
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range b {
			cost := 1
			if a[i] == b[j] {
				cost = 0
			}
			row[j+1] = min(above[j+1]+1, row[j]+1, above[j]+cost)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
