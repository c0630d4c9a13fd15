// Package spelling compares words loosely: across case, width and kinds of kana,
// and despite typing mistakes.
package spelling

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"omen/internal/i18n"
)

var (
	textDidYouMean = i18n.Text{EN: "did you mean %s?", JA: "%s の間違いではありませんか？"}
	textNoChoices  = i18n.Text{EN: "there are none", JA: "選べるものがありません"}
	textChooseFrom = i18n.Text{EN: "choose from %s", JA: "次の中から選んでください：%s"}
)

// Fold reduces a name to its letters and digits, in one case, width and kind
// of kana.
func Fold(name string) string { return fold(name, -1) }

// IsSameName reports whether two names differ only in case, width, kind of kana or punctuation.
func IsSameName(a, b string) bool { return a == b || Fold(a) != "" && Fold(a) == Fold(b) }

// Words is Fold with one space between words, and one at each end.
func Words(text string) string { return " " + strings.Join(strings.Fields(fold(text, ' ')), " ") + " " }

// IndexWords finds a phrase in what Words returned, or returns -1. Where a
// script has spaces only whole words match, so "eat" is not in "great".
func IndexWords(words, phrase string) int {
	phrase = strings.TrimSpace(Words(phrase))
	if phrase == "" {
		return -1
	}
	from := 0
	for {
		at := strings.Index(words[from:], phrase)
		if at < 0 {
			return -1
		}
		at += from
		if standsAlone(words[:at], phrase, words[at+len(phrase):]) {
			return at
		}
		from = at + 1
	}
}

// ReplaceWord replaces a word, except where it is part of a longer word. The word
// must not be empty.
func ReplaceWord(text, word, with string) string {
	var replaced strings.Builder
	for {
		before, after, found := strings.Cut(text, word)
		if !found {
			return replaced.String() + text
		}
		replaced.WriteString(before)
		if standsAlone(before, word, after) {
			replaced.WriteString(with)
		} else {
			replaced.WriteString(word)
		}
		text = after
	}
}

// standsAlone reports whether a phrase runs into neither of the texts around it.
func standsAlone(before, phrase, after string) bool {
	return !runTogether(before, phrase) && !runTogether(phrase, after)
}

// runTogether reports whether the end of left and the start of right form one word.
func runTogether(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	return inSpacedScript(last) && inSpacedScript(first)
}

// inSpacedScript reports whether r is a digit, or a letter of a script that puts
// spaces between words.
func inSpacedScript(r rune) bool {
	switch { // The commonest characters are spared the tables.
	case r < utf8.RuneSelf:
		return unicode.IsLetter(r) || unicode.IsDigit(r)
	case r >= 'ぁ' && r <= '鿿':
		return false
	}
	return unicode.IsDigit(r) || unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}

// fold replaces anything but a letter or digit with gap, or drops it if gap is -1.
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

// Closest returns the known name that is nearest to name, or "" if none is within
// a typing mistake or two.
func Closest(name string, known []string) string {
	word := []rune(Fold(name))
	allowed := allowedMistakes(len(word))
	best := ""
	for _, candidate := range known {
		other := []rune(Fold(candidate))
		if lengthGap := max(len(word)-len(other), len(other)-len(word)); lengthGap > allowed {
			continue
		}
		if mistakes := distance(word, other); mistakes <= allowed {
			best = candidate
			allowed = mistakes - 1 // A later candidate must be strictly nearer.
		}
	}
	return best
}

func allowedMistakes(length int) int {
	switch {
	case length < 3:
		return 0
	case length == 3:
		return 1
	}
	return 2
}

// Hint is Suggest in English, for a model to read.
func Hint(name string, known []string) string { return Suggest(name, known).EN }

// Suggest returns a sentence that suggests the closest known name, or lists them.
func Suggest(name string, known []string) i18n.Text {
	if closest := Closest(name, known); closest != "" {
		return textDidYouMean.With(closest)
	}
	if len(known) == 0 {
		return textNoChoices
	}
	return textChooseFrom.With(strings.Join(known, ", "))
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	// Only the last three rows of the table of distances are kept.
	twoAbove := make([]int, len(b)+1)
	above := make([]int, len(b)+1)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		twoAbove, above, row = above, row, twoAbove
		row[0] = i + 1
		for j := range b {
			cost := 1
			if a[i] == b[j] {
				cost = 0
			}
			row[j+1] = min(above[j+1]+1, row[j]+1, above[j]+cost)
			if swapped := i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j]; swapped {
				row[j+1] = min(row[j+1], twoAbove[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
