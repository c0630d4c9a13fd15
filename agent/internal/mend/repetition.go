package mend

import (
	"cmp"
	"slices"
	"strings"

	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
	"omen/internal/spelling"
)

// This file finds what a small model says over again.

// asksToRepeat matches a message whose answer may rightly have been given before.
var asksToRepeat = lazyregexp.New(`(?i)\b(?:again|repeat|remind|what was)\b|もう[一1]|もっかい|だっけ|なんて言`)

// WithoutRefrains removes the sentences of a reply that the character has said before.
// A small model that says a sentence twice goes on to say it in every reply. A reply
// that has nothing new is kept whole, as the question may have been the same too.
func WithoutRefrains(reply, message string, earlier []string) string {
	if strings.Contains(reply, "```") || asksToRepeat.MatchString(message) {
		return reply
	}
	kept := newSentences(sentencesOf(reply), earlier)
	return cmp.Or(strings.TrimSpace(withoutStockClauses(strings.Join(kept, ""), message, earlier)), reply)
}

// leadingClause matches a Japanese clause that its sentence can do without, as it only gives a reason or a contrast.
var leadingClause = lazyregexp.New(`[^、。！？!?\n]{4,}(?:から|ので|のに|けど|ながら)、`)

// withoutStockClauses removes such a clause once two earlier texts have it. In Japanese, a small
// model's refrain is often a clause, which it fits into every sentence.
func withoutStockClauses(reply, message string, earlier []string) string {
	return leadingClause.ReplaceAllStringFunc(reply, func(clause string) string {
		if strings.ContainsAny(clause, "「」『』（）()*") { // The rest of a quote or a deed could not stand alone.
			return clause
		}
		having := slices.DeleteFunc(slices.Clone(earlier), func(text string) bool { return !strings.Contains(text, clause) })
		if len(having) < 2 || strings.Contains(message, clause) {
			return clause
		}
		return ""
	})
}

// newSentences deletes the sentences that stand in an earlier text.
func newSentences(sentences, earlier []string) []string {
	// A shorter sentence, such as "Yes!", is no refrain. These are five Japanese characters.
	const shortestBytes = 15
	said := map[string]bool{}
	for _, text := range earlier {
		for _, s := range sentencesOf(text) {
			said[spelling.Fold(s)] = true
		}
	}
	return slices.DeleteFunc(sentences, func(s string) bool {
		folded := spelling.Fold(s)
		return len(folded) >= shortestBytes && said[folded]
	})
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

// Echoes reports whether one of the speeches has three quarters of a reply's words.
func Echoes(reply string, speeches []string) bool {
	const leastWords = 4
	words := lexicon.WordingOf(reply).Content()
	if len(words) < leastWords {
		return false
	}
	return slices.ContainsFunc(speeches, func(speech string) bool {
		own := slices.DeleteFunc(slices.Clone(words), lexicon.WordingOf(speech).Has)
		return 4*len(own) <= len(words)
	})
}
