package statement

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"omen/internal/i18n"
	"omen/internal/lexicon"
)

// This file knows that a question on 馴れ初め is answered by 「大学で知り合った」, and one on money that is
// put away by "saving for a kayak". A small model often misses such a link, above all in Japanese.

//go:embed paraphrases.txt
var paraphraseList string

var paraphraseLines = sync.OnceValue(func() (lines [][]string) {
	for line := range strings.Lines(paraphraseList) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		words := strings.Fields(line)
		for i, written := range words {
			words[i] = stemmed(written)
		}
		lines = append(lines, words)
	}
	return lines
})

// paraphrasesOf returns the other words for those that a normalized question has.
func paraphrasesOf(question string) (others []string) {
	isAsked := finderIn(question)
	for _, words := range paraphraseLines() {
		if slices.ContainsFunc(words, isAsked) {
			others = append(others, words...)
		}
	}
	return slices.DeleteFunc(others, isAsked)
}

// IsParaphrasedIn reports whether a statement has another word for something in the question.
func (q Question) IsParaphrasedIn(told Reading) bool {
	return len(q.paraphrases) > 0 && slices.ContainsFunc(q.paraphrases, finderIn(told.normalized))
}

// finderIn returns a test of whether a normalized text has a stemmed word.
func finderIn(text string) func(word string) bool {
	if i18n.IsJapanese(text) {
		return func(word string) bool { return hasJapaneseWord(text, word) }
	}
	return lexicon.WordingOf(text).Has
}
