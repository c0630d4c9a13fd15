package recall

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"omen/agent/internal/statement"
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
	if copied == "" {
		copied = shortFormIn(words, source.Text, asked)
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

// shortFormIn returns what a text has where the model gives a full name, such as 木曜 for 木曜日
// or "stardew" for "stardew valley". It returns "" if there is none.
func shortFormIn(words, text string, asked statement.Question) string {
	forms := asked.Sort.ThingsIn(words)
	first, rest, _ := strings.Cut(words, " ")
	addsOneWord := rest != "" && !strings.Contains(rest, " ") && wholeWords(rest, text) == ""
	if addsOneWord && len(lexicon.TermsOf(first)) > 0 && lexicon.IsTelling(lexicon.Normalize(first)) {
		forms = append(forms, first)
	}
	for _, form := range forms {
		if copied := wholeWords(form, text); copied != "" {
			return copied
		}
	}
	return ""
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
