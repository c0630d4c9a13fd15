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

// sort is a line of sorts.txt.
type sort struct{ names, things []string }

var sorts = sync.OnceValue(func() (all []sort) {
	for line := range strings.Lines(sortList) {
		names, things, isSort := strings.Cut(line, ": ")
		if isSort && !strings.HasPrefix(line, "#") {
			all = append(all, sort{strings.Fields(names), strings.Fields(things)})
		}
	}
	return all
})

// FindsItsSortIn reports whether the question asks for a sort of thing, and a text names a thing of that sort.
func (q Question) FindsItsSortIn(written string) bool {
	var things []string
	for _, s := range sorts() {
		if slices.ContainsFunc(s.names, func(name string) bool { return hasJapaneseWord(q.text, name) }) {
			things = append(things, s.things...)
		}
	}
	if things == nil { // Most questions ask for no sort, and so need not read the text.
		return false
	}
	text := normalize(written)
	return slices.ContainsFunc(things, func(thing string) bool { return hasJapaneseWord(text, thing) && !hasJapaneseWord(q.text, thing) })
}

// hasJapaneseWord does not find アルト in アルトサックス, or 車 in 自転車. It finds a longer word of kanji anywhere.
func hasJapaneseWord(text, word string) bool {
	if mayBePartOfAnother.MatchString(word) {
		return lexicon.HasWord(text, word)
	}
	return strings.Contains(text, word)
}

var mayBePartOfAnother = lazyregexp.New(`^(?:[ァ-ヺー]+|[a-z0-9-]+|\p{Han})$`)
