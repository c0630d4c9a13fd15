package lexicon

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"omen/internal/lazyregexp"
)

// A phrase is too long to be a mere noun, such as "ancient forest" or ドラゴンの洞窟.
const (
	leastPhraseWords = 4
	leastPhraseBytes = 18
)

// Wording is a text as a row of whole words. Terms would count a compound such as 魔法学校
// several times. In Japanese, a run of one script stands for a word.
type Wording struct {
	words []word
	// row has the words' texts, each between spaces.
	row string
}

type word struct {
	// text is normalized, and stemmed where it has a stem.
	text string
	// hasContent is false for stop words and hiragana.
	hasContent bool
}

// WordingOf cuts a text into words.
func WordingOf(text string) Wording {
	text = Normalize(text) + " "
	var words []word
	previous := gap
	start := 0
	for i, r := range text {
		current := scriptOf(r)
		if current == previous {
			continue
		}
		run := text[start:i]
		switch previous {
		case letter:
			stem := Stem(run)
			words = append(words, word{text: cmp.Or(stem, run), hasContent: stem != ""})
		case han, katakana, hiragana:
			words = append(words, word{text: run, hasContent: previous != hiragana && run != "ー"})
		}
		previous = current
		start = i
	}
	return Wording{words: words, row: rowOf(words)}
}

func rowOf(words []word) string {
	var row strings.Builder
	for _, w := range words {
		row.WriteString(" " + w.text)
	}
	return row.String() + " "
}

// Len returns the number of words, stop words and all.
func (w Wording) Len() int { return len(w.words) }

// Has reports whether the text has a word or a phrase. A Japanese one may be part of a compound.
func (w Wording) Has(words string) bool {
	if first, _ := utf8.DecodeRuneInString(words); scriptOf(first) == letter {
		words = " " + words + " "
	}
	return strings.Contains(w.row, words)
}

// Content returns each word that has content, once.
func (w Wording) Content() (content []string) {
	for _, word := range w.words {
		if word.hasContent {
			content = append(content, word.text)
		}
	}
	slices.Sort(content)
	return slices.Compact(content)
}

// Phrases returns the shortest phrases that begin and end with content, and have a telling word.
func (w Wording) Phrases() (phrases []string) {
	for first, opening := range w.words {
		if !opening.hasContent {
			continue
		}
		for last := first + leastPhraseWords - 1; last < len(w.words); last++ {
			if !w.words[last].hasContent {
				continue
			}
			words := w.words[first : last+1]
			phrase := strings.TrimSpace(rowOf(words))
			if len(phrase) < leastPhraseBytes {
				continue
			}
			if slices.ContainsFunc(words, func(w word) bool { return w.hasContent && IsTelling(w.text) }) {
				phrases = append(phrases, phrase)
			}
			break
		}
	}
	return phrases
}

// nameLike finds a word in katakana, or one with a capital in the middle of a sentence.
var nameLike = lazyregexp.New(`[ァ-ヺ][ァ-ヺー]+|[\pL,] (\p{Lu}\pL+)`)

// NamesIn returns the words of a text that are written as names are.
func NamesIn(text string) []string {
	return WordingOf(foundBy(nameLike, norm.NFKC.String(text))).Content()
}

// foundBy returns a line for each match of a pattern, which has the match's groups, or else all of it.
func foundBy(pattern *lazyregexp.Regexp, text string) string {
	var found []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, cmp.Or(strings.Join(match[1:], ""), match[0]))
	}
	return strings.Join(found, "\n")
}
