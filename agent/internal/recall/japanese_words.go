package recall

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"omen/agent/internal/statement"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file mends a Japanese answer that a small model has copied badly. With no spaces, it cannot see where a word ends.

// withEnding returns a Japanese answer with the kanji that end its word, unless the question has them. A small
// model may copy only the 整形 of 整形外科. More than two kanji are more often a word of their own.
func withEnding(words, text string, asked statement.Question) string {
	_, after, _ := strings.Cut(text, words)
	match := closingKanji.FindStringSubmatch(after)
	if match == nil || !statement.EndsInNoun(words) {
		return words
	}
	ending := lexicon.TermsOf(match[1])
	if ending.Shared(asked.GivenTerms()) == len(ending) {
		return words
	}
	return words + match[1]
}

// closingKanji captures one or two kanji that come just before a particle or a stop.
var closingKanji = lazyregexp.New(`^(\p{Han}{1,2})(?:[のにをがはでとも、。]|$)`)

// modifier matches the nouns that lead up to a Japanese word, as タクシー does to 運転手, and 怪談の to ポッドキャスト.
// Bare kanji do not count, as they may end another word.
var modifier = lazyregexp.New(`(?:[\p{Han}ァ-ヺー]{2,}の|[ァ-ヺー]{2,}|[0-9一二三四五六七八九十]+月)$`)

// withModifier returns a Japanese answer with the nouns before it, unless they name a person or the
// question has them. A small model often copies only the last word of a compound.
func withModifier(words, text string, asked statement.Question) string {
	if !i18n.IsJapanese(text) || asked.AsksName() || strings.Count(text, words) != 1 {
		return words
	}
	before, _, _ := strings.Cut(text, words)
	nouns := modifier.FindString(before)
	isGiven := lexicon.TermsOf(nouns).Shared(asked.GivenTerms()) > 0
	if isGiven || statement.NamesPerson(nouns+words) {
		return words
	}
	return nouns + words
}

// withKanjiRepaired returns the words of a text that an answer misses by one byte, or else the answer. A small
// model writes a rare kanji byte by byte, and may copy 金沢 as 金沲.
func withKanjiRepaired(words, text string) string {
	if strings.Contains(text, words) || utf8.RuneCountInString(words) < 2 {
		return words
	}
	for start := range text {
		if end := start + len(words); end <= len(text) && differInOneKanjiByte(words, text[start:end]) {
			return text[start:end]
		}
	}
	return words
}

// differInOneKanjiByte takes texts of one length.
func differInOneKanjiByte(a, b string) bool {
	differences := 0
	for i := range len(a) {
		if a[i] != b[i] {
			differences++
		}
	}
	isOtherKanji := func(r rune) bool { return unicode.Is(unicode.Han, r) && !strings.ContainsRune(b, r) }
	return differences == 1 && strings.ContainsFunc(a, isOtherKanji)
}
