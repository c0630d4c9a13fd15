package statement

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file knows that ジムニー is a car and ベース an instrument. A small model knows such
// things in English, and mostly does not in Japanese.

//go:embed sorts.txt
var sortList string

// sortLine is a line of sorts.txt.
type sortLine struct{ names, things []string }

var sortLines = sync.OnceValue(func() (all []sortLine) {
	for line := range strings.Lines(sortList) {
		names, things, isSort := strings.Cut(line, ": ")
		if isSort && !strings.HasPrefix(line, "#") {
			all = append(all, sortLine{strings.Fields(names), strings.Fields(things)})
		}
	}
	return all
})

// Sort has the things of which a question asks for one. It is empty if the question asks for no known sort.
type Sort []string

// WithSort returns the question with its Sort. Ask leaves that out, as only a look-up needs it.
func (q Question) WithSort() Question {
	q.Sort = sortAskedIn(q.text)
	return q
}

// sortAskedIn returns the things that may answer a normalized question, without those that it names itself.
func sortAskedIn(question string) (things Sort) {
	var names []string
	for _, line := range sortLines() {
		names = append(names, line.names...)
	}
	names = wordsIn(question, names)
	// 出身大学 asks for a university, and not for the place that 出身 would.
	isAskedFor := func(name string) bool {
		isPartOf := func(other string) bool { return other != name && strings.Contains(other, name) }
		return slices.Contains(names, name) && !slices.ContainsFunc(names, isPartOf)
	}
	for _, line := range sortLines() {
		if slices.ContainsFunc(line.names, isAskedFor) {
			things = append(things, line.things...)
		}
	}
	things = append(things, amountsAskedIn(question)...)
	return slices.DeleteFunc(things, func(thing string) bool { return hasJapaneseWord(question, thing) })
}

// IsNamedIn reports whether a text names a thing of the sort.
func (s Sort) IsNamedIn(written string) bool {
	return len(s) > 0 && wordsIn(normalize(written), s) != nil
}

// wordsIn returns those of the words that a normalized text has.
func wordsIn(text string, words []string) (found []string) {
	for _, word := range words {
		if hasJapaneseWord(text, word) {
			found = append(found, word)
		}
	}
	return found
}

// hasJapaneseWord does not find アルト in アルトサックス, or 車 in 自転車. It finds a longer word of kanji anywhere.
func hasJapaneseWord(text, word string) bool {
	return strings.Contains(text, word) && (!mayBePartOfAnother.MatchString(word) || lexicon.HasWord(text, word))
}

var mayBePartOfAnother = lazyregexp.New(`^(?:[ァ-ヺー]+|[a-z0-9-]+|\p{Han})$`)
