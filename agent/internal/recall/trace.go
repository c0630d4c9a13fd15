package recall

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"omen/agent/internal/statement"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file holds a model's answer against the note that it came from.

// leastTraced is the share of an answer's terms that its note must have. A whole sentence of the
// model's own may have one of them by chance.
const leastTraced = 0.3

// trace finds a model's answer in a note. Only what it adds to the question counts.
func trace(words string, asked statement.Question, source note) *finding {
	words = withKanjiRepaired(words, source.Text)
	copied := wholeWords(words, source.Text)
	for _, short := range shortFormsOf(words, source.Text, asked) {
		copied = cmp.Or(copied, wholeWords(short, source.Text))
	}
	if copied != "" {
		words = withModifier(withEnding(copied, source.Text, asked), source.Text, asked)
	}
	added := lexicon.TermsOf(words)
	isLetter := len(added) == 0 && words == strings.ToUpper(words) // Blood type A has no terms, and neither has "her".
	added.Delete(asked.GivenTerms())
	shared := added.Shared(lexicon.TermsOf(source.Text))
	isFromNote := shared > 0 && float64(shared) >= leastTraced*float64(len(added))
	isTraced := isFromNote || (isLetter && copied != "")
	return &finding{words: words, source: source, isTraced: isTraced, isCopied: isTraced && copied != ""}
}

// shortFormsOf returns what a member may have written where the model gives a full name, such as
// 木曜 for 木曜日, or "stardew" for "stardew valley".
func shortFormsOf(words, text string, asked statement.Question) []string {
	forms := asked.Sort.ThingsIn(words)
	first, rest, _ := strings.Cut(words, " ")
	addsOneWord := rest != "" && !strings.Contains(rest, " ") && wholeWords(rest, text) == ""
	if addsOneWord && len(lexicon.TermsOf(first)) > 0 && lexicon.IsTelling(lexicon.Normalize(first)) {
		forms = append(forms, first)
	}
	return forms
}

// wholeWords returns the words of a text that an answer was copied from, or "". A small model may
// stop halfway through a rare word.
func wholeWords(words, text string) string {
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(words))
	if words == "" || err != nil {
		return ""
	}
	var whole string
	for _, at := range pattern.FindAllStringIndex(text, -1) {
		start, end := at[0], at[1]
		for isWithinWord(text, start, words) {
			_, size := utf8.DecodeLastRuneInString(text[:start])
			start -= size
		}
		for isWithinWord(text, end, words) {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
		}
		if whole == "" || end-start < len(whole) {
			whole = text[start:end]
		}
	}
	if strings.EqualFold(whole, words) { // The model may have given a name its capital.
		return words
	}
	return whole
}

// withEnding returns a Japanese answer with the kanji that end its word, unless the question has them. A small
// model may copy only the 整形 of 整形外科. More than two kanji are more often a word of their own.
func withEnding(words, text string, asked statement.Question) string {
	_, after, _ := strings.Cut(text, words)
	match := closingKanji.FindStringSubmatch(after)
	if match == nil || !nounEnd.MatchString(words) {
		return words
	}
	ending := lexicon.TermsOf(match[1])
	if ending.Shared(asked.GivenTerms()) == len(ending) {
		return words
	}
	return words + match[1]
}

var (
	nounEnd      = lazyregexp.New(`[\p{Han}ァ-ヺー]{2}$`)
	closingKanji = lazyregexp.New(`^(\p{Han}{1,2})(?:[のにをがはでとも、。]|$)`)
)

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

// isWithinWord reports whether a place at the edge of an answer cuts a word. Kanji run on from
// one word into the next, so they count only for an answer of one character.
func isWithinWord(text string, at int, answer string) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	if unicode.Is(unicode.Han, after) && utf8.RuneCountInString(answer) > 1 {
		return false
	}
	return lexicon.Joins(unicode.ToLower(before), unicode.ToLower(after))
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
