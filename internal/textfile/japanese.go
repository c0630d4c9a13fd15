package textfile

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/japanese"

	"omen/internal/lazyregexp"
)

// Text in other encodings is often valid Shift_JIS too. The libraries that detect an encoding
// need a few sentences, and misread a file with one Japanese word, so this file tells the two apart.

// These are first bytes of two-byte characters in Shift_JIS.
const (
	lastKanaByte  = 0x83
	firstRareByte = 0xa0
	// In Windows-1252, the bytes in this range are quotation marks, a bullet and dashes.
	firstMarkByte, lastMarkByte = 0x91, 0x97
)

// looksJapanese reports whether a text that was decoded as Shift_JIS was written in it.
func looksJapanese(text string) bool {
	endsWord := func(r rune) bool { return r < utf8.RuneSelf && !unicode.IsLetter(r) }
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		if isJapaneseWord(word) {
			return true
		}
	}
	return isHalfWidthKana(text)
}

// isJapaneseWord reports whether a word has a kana or a Japanese punctuation mark, or is
// mostly of everyday kanji. Chinese, Korean and Russian come out as rare kanji and half-width
// kana. Western text comes out as Latin letters, with a kanji for a mark and the letter after it.
func isJapaneseWord(word string) bool {
	var latin, rare, everyday, likeMarks int
	for _, r := range word {
		if r < utf8.RuneSelf {
			latin++
			continue
		}
		code, err := japanese.ShiftJIS.NewEncoder().String(string(r))
		switch {
		case err != nil || len(code) < 2 || code[0] >= firstRareByte:
			rare++
		case code[0] <= lastKanaByte:
			return true
		case code[0] >= firstMarkByte && code[0] <= lastMarkByte && code[1] < utf8.RuneSelf:
			likeMarks++
			everyday++
		default:
			everyday++
		}
	}
	mayBeWestern := latin > 0 && (everyday == 1 || everyday == likeMarks)
	return everyday > rare && !mayBeWestern
}

// notHalfWidthKana matches any other character, and a voicing mark on a kana that takes none.
var notHalfWidthKana = lazyregexp.New(`[^[:ascii:]｡-ﾟ]|[^ｳｶ-ﾄﾊ-ﾎ]ﾞ|[^ﾊ-ﾎ]ﾟ`)

// isHalfWidthKana goes by the voicing marks. One of them is often in its right place by
// chance. So are several in Russian, but that has no kana from the first rows of the syllabary.
func isHalfWidthKana(text string) bool {
	marks := strings.Count(text, "ﾞ") + strings.Count(text, "ﾟ")
	hasFirstRows := strings.ContainsFunc(text, func(r rune) bool { return r >= 'ｱ' && r <= 'ｿ' })
	return marks >= 2 && hasFirstRows && !notHalfWidthKana.MatchString(text)
}
