package recall

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"omen/agent/internal/prompt"
	"omen/agent/internal/statement"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lexicon"
)

// This file holds a model's answer against the note that it came from.

// finding is an answer, and the note that it comes from.
type finding struct {
	words  string
	source note
	// isTraced is set if the note has some of the answer, and isCopied if it has the very words.
	isTraced, isCopied bool
	// mayBeWrongWords is set if other words of the note may well be the better answer.
	mayBeWrongWords bool
	// mayBeWrongNote is set if the note may well not have the answer.
	mayBeWrongNote bool
	// isGuess is set for a name that may be a common noun.
	isGuess bool
}

// quoteLength is the most characters of a note that a character is told to repeat.
const quoteLength = 120

// isHint reports whether the note is only to be quoted, as one that may or may not have the answer.
// A doubtful Japanese answer is too often wrong to be worth a guess.
func (f *finding) isHint() bool {
	return f.mayBeWrongNote && (f.mayBeWrongWords || i18n.IsJapanese(f.source.Text))
}

// answer gives the character the model's words if they can be trusted, and otherwise more of the note.
func (f *finding) answer() *prompt.Answer {
	answer := f.clauseAnswer()
	isShort := utf8.RuneCountInString(f.source.Text) <= quoteLength
	switch {
	case isShort && (f.mayBeWrongWords || f.isHint()) || statement.HasEnded(f.words, f.source.Text):
		answer.Lines[0] = f.source.Line
		answer.Clause = clip.To(f.source.Text, quoteLength)
	case f.isCopied && !f.isHint():
		answer.Words = f.words
		answer.Clause = ""
	}
	if f.mayBeWrongNote {
		answer.Outcome = prompt.Hinted
		if answer.Words != "" {
			answer.Outcome = prompt.Guessed
		}
	}
	return answer
}

// clauseAnswer gives the clause that has the answer, and not the model's words. The character is
// shown no more of the note, or it would talk of the rest.
func (f *finding) clauseAnswer() *prompt.Answer {
	line := f.source.Line
	line.Text = f.source.clauseLike(f.words)
	return &prompt.Answer{Outcome: prompt.Found, Lines: []memory.Line{line}, Clause: line.Text}
}

// repeats reports whether one answer is part of the other.
func (f *finding) repeats(other *finding) bool {
	own := lexicon.Normalize(f.words)
	others := lexicon.Normalize(other.words)
	return strings.Contains(own, others) || strings.Contains(others, own)
}

// overlooks reports whether the model has read the note that seems to give a name, and has
// answered with other words. Asked for a pet's name, it often gives the kind of animal.
func (f *finding) overlooks(name *finding) bool {
	return keyOf(f.source.Line) == keyOf(name.source.Line) && !f.repeats(name)
}

// trace finds a model's answer in a note. Only what it adds to the question counts.
func trace(words string, asked statement.Question, source note) *finding {
	words = withKanjiRepaired(words, source.Text)
	copied := wholeWords(words, source.Text)
	if copied != "" {
		words = copied
	}
	added := lexicon.TermsOf(words)
	isLetter := len(added) == 0 && words == strings.ToUpper(words) // Blood type A has no terms, and neither has "her".
	added.Delete(asked.GivenTerms())
	isTraced := added.Shared(lexicon.TermsOf(source.Text)) > 0 || isLetter && copied != ""
	return &finding{words: words, source: source, isTraced: isTraced, isCopied: isTraced && copied != ""}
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
