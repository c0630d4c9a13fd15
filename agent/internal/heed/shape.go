package heed

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"omen/internal/lexicon"
)

// A line's shape has one character for each word, which gives only the word's class. So "Pip
// told me to rest" and "Momo warned us about rain" look alike, whatever their topics.

// The marks are from Unicode's private use area, which the classifier takes for words.
const (
	selfMark rune = '\uE000' + iota
	memberMark
	// These stand for a word of no class, and for an English word of no class by its ending.
	wordMark
	edMark
	ingMark
	sMark
	firstClassMark
)

var nameMarks = strings.NewReplacer(selfPlaceholder, string(selfMark), memberPlaceholder, string(memberMark))

// classesFile has a line for each class of words.
//
//go:embed classes.txt
var classesFile string

// classMarks has the mark for each word of a class.
var classMarks = sync.OnceValue(func() map[string]rune {
	marks := map[string]rune{}
	mark := firstClassMark
	for row := range strings.Lines(classesFile) {
		_, words, _ := strings.Cut(row, ":")
		for word := range strings.FieldsSeq(lexicon.Normalize(words)) {
			marks[word] = mark
		}
		mark++
	}
	return marks
})

// longestJapaneseWord is the length in characters of the longest in classMarks.
const longestJapaneseWord = 6

var punctuation = strings.NewReplacer("'", "", "’", "", "。", ".", "!", ".", "、", ",")

// shapeOf keeps punctuation, emoji and hiragana, which carries Japanese grammar. It gives any
// other mark only once in a row.
func shapeOf(text string) string {
	rest := []rune(punctuation.Replace(nameMarks.Replace(lexicon.Normalize(text))))
	var shape []rune
	previous := ' '
	for len(rest) > 0 {
		mark, length := firstMark(rest)
		rest = rest[length:]
		if mark != ' ' && (mark != previous || isHiragana(mark)) {
			shape = append(shape, mark)
			previous = mark
		}
	}
	return string(shape)
}

// firstMark returns the mark for the start of a text, and how many characters it stands for.
func firstMark(text []rune) (mark rune, length int) {
	for length < len(text) && text[length] < utf8.RuneSelf && unicode.IsLetter(text[length]) {
		length++
	}
	if length > 0 {
		return markOfEnglish(string(text[:length])), length
	}
	for length = min(len(text), longestJapaneseWord); length > 0 && text[0] >= utf8.RuneSelf; length-- {
		if mark, isKnown := classMarks()[string(text[:length])]; isKnown {
			return mark, length
		}
	}
	if unicode.IsLetter(text[0]) && !isHiragana(text[0]) || unicode.IsDigit(text[0]) {
		return wordMark, 1
	}
	return text[0], 1
}

func markOfEnglish(word string) rune {
	mark, isKnown := classMarks()[word]
	switch {
	case isKnown:
		return mark
	case strings.HasSuffix(word, "ed"):
		return edMark
	case strings.HasSuffix(word, "ing"):
		return ingMark
	case strings.HasSuffix(word, "s"):
		return sMark
	}
	return wordMark
}
