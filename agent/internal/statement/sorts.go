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

// anyNoun opens a thing of sorts.txt that is only an ending, as 〜士 stands for 測量士 and every such job.
const anyNoun = "〜"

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

// sortAskedIn returns the things that may answer a normalized question, without those that it names itself.
func sortAskedIn(question string) (things Sort) {
	var names []string
	for _, line := range sortLines() {
		names = append(names, wordsIn(question, line.names)...)
	}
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

// AreOfOneKind reports whether two answers are plainly alike: by their unit, by the sort that is asked for, or by
// their last kanji, as 内科 and 眼科 are.
func (q Question) AreOfOneKind(one, other string) bool {
	ending := lastKanji.FindString(one)
	endAlike := ending != "" && strings.HasSuffix(other, ending)
	// Many a message names some job or town.
	areOfSort := !q.AsksJobOrHome() && q.Sort.IsNamedIn(one) && q.Sort.IsNamedIn(other)
	return haveOneUnit(one, other) || endAlike || areOfSort
}

// IsNamedIn reports whether a text names a thing of the sort.
func (s Sort) IsNamedIn(written string) bool { return s.ThingsIn(written) != nil }

// ThingsIn returns the things of the sort that a text names.
func (s Sort) ThingsIn(written string) []string {
	if len(s) == 0 {
		return nil
	}
	return wordsIn(normalize(written), s)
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

// hasJapaneseWord does not find アルト in アルトサックス, or 車 in 自転車. It finds a longer word of kanji anywhere,
// and a longer loanword at the end of another, as a トイプードル is a プードル.
func hasJapaneseWord(text, word string) bool {
	if ending, isEnding := strings.CutPrefix(word, anyNoun); isEnding {
		return hasNounEndingIn(text, ending)
	}
	_, after, isThere := strings.Cut(text, word)
	switch {
	case !isThere:
		return false
	case longLoanword.MatchString(word) && !katakanaAtStart.MatchString(after):
		return true
	}
	return !mayBePartOfAnother.MatchString(word) || lexicon.HasWord(text, word)
}

var (
	mayBePartOfAnother = lazyregexp.New(`^(?:[ァ-ヺー]+|[a-z0-9-]+|\p{Han})$`)
	longLoanword       = lazyregexp.New(`^[ァ-ヺー]{4,}$`)
	katakanaAtStart    = lazyregexp.New(`^[ァ-ヺー]`)
)

// hasNounEndingIn reports whether an ending follows a noun of two letters or more. With one letter before it,
// it is more often part of another word, such as 全員 or 全部.
func hasNounEndingIn(text, ending string) bool {
	pieces := strings.Split(text, ending)
	for i, before := range pieces[:len(pieces)-1] {
		if EndsInNoun(before) && !kanjiAtStart.MatchString(pieces[i+1]) {
			return true
		}
	}
	return false
}

// EndsInNoun reports whether a text ends in two or more kanji or katakana.
func EndsInNoun(text string) bool { return nounAtEnd.MatchString(text) }

var (
	nounAtEnd    = lazyregexp.New(`[\p{Han}ァ-ヺー]{2}$`)
	lastKanji    = lazyregexp.New(`\p{Han}$`)
	kanjiAtStart = lazyregexp.New(`^\p{Han}`)
)
