// Package i18n pairs English text with its Japanese.
package i18n

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"
)

// The languages that Omen speaks.
const (
	English  = "en"
	Japanese = "ja"
)

// Text is one phrase in both languages.
type Text struct {
	EN string `json:"en"`
	JA string `json:"ja"`
}

// Same returns a text that is alike in both languages.
func Same(text string) Text { return Text{EN: text, JA: text} }

// In returns the phrase in lang, or in the other language if it has only that.
// With args, the phrase is a format.
func (t Text) In(lang string, args ...any) string {
	phrase := cmp.Or(t.EN, t.JA)
	if lang == Japanese {
		phrase = cmp.Or(t.JA, t.EN)
	}
	if len(args) == 0 {
		return phrase
	}
	return fmt.Sprintf(phrase, args...)
}

// FromLocale maps a locale such as ja_JP.UTF-8 or en-US to a language.
func FromLocale(locale string) string {
	if strings.HasPrefix(strings.ToLower(locale), Japanese) {
		return Japanese
	}
	return English
}

// IsJapanese reports whether text is written in Japanese. One kana is not
// enough: English speakers shrug with ツ.
func IsJapanese(text string) bool {
	var kana, kanji, latin int
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Hiragana, unicode.Katakana):
			kana++
		case unicode.Is(unicode.Han, r):
			kanji++
		case unicode.Is(unicode.Latin, r):
			latin++
		}
	}
	japanese := kana + kanji
	isWord := japanese > 1 || strings.Contains(text, "ー")
	// Japanese text often quotes Latin words, so each character outweighs several letters.
	outweighsLatin := japanese*6 > latin
	return kana > 0 && isWord && outweighsLatin
}

// Date writes a day with its weekday.
func Date(t time.Time, lang string) string {
	if lang == Japanese {
		return t.Format("2006-01-02") + "(" + string([]rune("日月火水木金土")[t.Weekday()]) + ")"
	}
	return t.Format("Monday 2006-01-02")
}

var units = []struct {
	size time.Duration
	name Text
}{
	{24 * time.Hour, Text{EN: "%d days", JA: "%d日"}},
	{time.Hour, Text{EN: "%d hours", JA: "%d時間"}},
}

var minutes = Text{EN: "%d minutes", JA: "%d分"}

// Span writes a length of time, roughly.
func Span(d time.Duration, lang string) string {
	for _, unit := range units {
		if d >= 2*unit.size {
			return unit.name.In(lang, d/unit.size)
		}
	}
	return minutes.In(lang, d/time.Minute)
}

// Month returns a month's number, from 1 to 12. name must be the month's English
// name in lower case, or at least its first three letters.
func Month(name string) int {
	return strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", name[:3])/4 + 1
}
