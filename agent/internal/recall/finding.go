package recall

import (
	"strings"
	"unicode/utf8"

	"omen/agent/internal/prompt"
	"omen/agent/internal/statement"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file decides how much of a note the character is told.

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
func (f *finding) answer(asked statement.Question) *prompt.Answer {
	answer := f.clauseAnswer(asked)
	quotation := f.quotation(asked)
	isShort := utf8.RuneCountInString(quotation) <= quoteLength
	switch {
	case isShort && (f.mayBeWrongWords || f.isHint()) || statement.HasEnded(f.words, f.source.Text):
		answer.Lines[0] = f.source.Line
		answer.Clause = clip.To(quotation, quoteLength)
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
func (f *finding) clauseAnswer(asked statement.Question) *prompt.Answer {
	line := f.source.Line
	line.Text = f.source.clauseLike(f.words)
	return &prompt.Answer{Outcome: prompt.Found, Lines: []memory.Line{line}, Clause: line.Text, IsOfRelation: asked.NamesRelation()}
}

// evidence returns the note as it was written, or else the answer's clause in at most length characters.
// The dates that Omen has added stay only if the answer is one of them.
func (f *finding) evidence(length int) string {
	text := f.source.withoutDates().inContext()
	if strings.Contains(f.source.Text, f.words) && !strings.Contains(text, f.words) {
		text = f.source.inContext()
	}
	if utf8.RuneCountInString(text) <= length {
		return text
	}
	return clip.Ends(f.source.clauseLike(f.words), length)
}

// repeats reports whether one answer is part of the other. A number is no part of a longer one.
func (f *finding) repeats(other *finding) bool {
	own := number.ReplaceAllString(lexicon.Normalize(f.words), "<$0>")
	others := number.ReplaceAllString(lexicon.Normalize(other.words), "<$0>")
	return strings.Contains(own, others) || strings.Contains(others, own)
}

var number = lazyregexp.New(`\d+(?:[,.]\d+)*`)

// overlooks reports whether the model has read the note that seems to give a name, and has
// answered with other words. Asked for a pet's name, it often gives the kind of animal.
func (f *finding) overlooks(name *finding) bool {
	return keyOf(f.source.Line) == keyOf(name.source.Line) && !f.repeats(name)
}
