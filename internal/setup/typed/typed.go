// Package typed cleans up text that a person has typed or pasted.
package typed

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Narrow turns a Japanese keyboard's full-width letters and digits into ASCII.
func Narrow(text string) string { return norm.NFKC.String(text) }

// TrimSpace trims white space, and the zero-width spaces and byte order marks
// that come along with pasted text.
func TrimSpace(text string) string {
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff'
	})
}
