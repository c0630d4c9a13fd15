package speech

import (
	"unicode"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// This file suits a script to a voice that reads only one language.

// japaneseWords matches a run of Japanese characters, with any Japanese brackets.
var japaneseWords = lazyregexp.New(`[「『（]?[\p{Han}\p{Hiragana}\p{Katakana}][\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ・、」』）]*`)

// languageOf differs from i18n.IsJapanese for short texts: "了解！" is Japanese, and "Hello メカ!" is English.
func languageOf(text string) string {
	var hiragana, japanese, latin int
	for _, r := range text {
		switch {
		case unicode.Is(unicode.Hiragana, r):
			hiragana++
			japanese++
		case unicode.In(r, unicode.Katakana, unicode.Han):
			japanese++
		case unicode.Is(unicode.Latin, r):
			latin++
		}
	}
	if japanese > 0 && japanese >= latin || hiragana > 0 && i18n.IsJapanese(text) {
		return i18n.Japanese
	}
	return i18n.English
}

// inOneLanguage leaves the Japanese words out of an English text, as an English voice may say
// "Chinese letter" for each of their characters.
func inOneLanguage(text string) string {
	if languageOf(text) == i18n.Japanese {
		return text
	}
	return asSentences(japaneseWords.ReplaceAllString(text, " "))
}
