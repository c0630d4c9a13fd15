package recall

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omen/agent/internal/prompt"
	"omen/agent/internal/statement"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/lexicon"
)

// This file follows a model's answer back to the note that it came from.

// finding is an answer in the model's words, and the note that it seems to come from.
type finding struct {
	words  string
	source note
	// isTraced is set if the note has some of the answer, and isCopied if it has the very words.
	isTraced, isCopied bool
	// isGuess is set for a name that may be a common noun.
	isGuess bool
}

// newsLength is the most characters of a change that a character is told to repeat.
const newsLength = 120

func (f *finding) answer() *prompt.Answer {
	answer := &prompt.Answer{Lines: []memory.Line{f.source.Line}}
	switch {
	case statement.HasEnded(f.words, f.source.Text): // The news has the answer, somewhere beside these words.
		answer.Clause = clip.To(f.source.Text, newsLength)
	case f.isCopied:
		answer.Words = f.words
	case f.isTraced:
		return f.clauseAnswer()
	}
	return answer
}

// clauseAnswer gives the clause that has the answer, and not the model's words.
func (f *finding) clauseAnswer() *prompt.Answer {
	return &prompt.Answer{Lines: []memory.Line{f.source.Line}, Clause: f.source.clauseLike(f.words)}
}

// withKanjiRepaired returns the words of a note that an answer misses by one byte, or else the answer. A small
// model writes a rare kanji byte by byte, and may copy 金沢 as 金沲.
func withKanjiRepaired(words string, notes []note) string {
	isCopied := slices.ContainsFunc(notes, func(n note) bool { return strings.Contains(n.Text, words) })
	if isCopied || utf8.RuneCountInString(words) < 2 {
		return words
	}
	for _, n := range notes {
		for start := range n.Text {
			if end := start + len(words); end <= len(n.Text) && differInOneKanjiByte(words, n.Text[start:end]) {
				return n.Text[start:end]
			}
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

// trace puts an answer down to the note that has the most of what it adds to the question, or
// else to the likeliest note.
func trace(words, question string, notes []note) *finding {
	added := lexicon.TermsOf(words)
	added.Delete(lexicon.TermsOf(question))
	source := notes[0]
	most := 0
	for _, n := range notes {
		if shared := added.Shared(lexicon.TermsOf(n.Text)); shared > most {
			source = n
			most = shared
		}
	}
	// A lone kanji may be the first half of a word.
	isWhole := len(lexicon.Normalize(words)) == 1 || utf8.RuneCountInString(words) > 1
	isCopied := most > 0 && isWhole && strings.Contains(lexicon.Normalize(source.Text), lexicon.Normalize(words))
	return &finding{words: words, source: source, isTraced: most > 0, isCopied: isCopied}
}
