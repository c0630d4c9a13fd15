package route

import (
	"strings"

	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file has the helpers with which the rules match the words of a message.

// hiraganaPattern returns a pattern that ignores case, for text whose katakana has been put into hiragana.
func hiraganaPattern(pattern string) *lazyregexp.Regexp {
	return lazyregexp.New("(?i)" + lexicon.ToHiragana(pattern))
}

// ignoringCase returns a pattern for text whose kana are left as they were written.
func ignoringCase(pattern string) *lazyregexp.Regexp {
	return lazyregexp.New("(?i)" + pattern)
}

// isName ignores case, and the difference between the two kana.
func isName(text, name string) bool {
	return name != "" && strings.EqualFold(lexicon.ToHiragana(text), lexicon.ToHiragana(name))
}
