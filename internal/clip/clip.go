// Package clip measures and shortens texts.
package clip

import "unicode/utf16"

// UTF16Length counts UTF-16 units, which is never less than Discord's own count of characters.
func UTF16Length(text string) int {
	length := 0
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}

// To returns a text of at most limit characters, which ends in … if it was cut.
func To(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// Ends returns a text's first and last limit/2 characters, with " … " in place of the rest.
func Ends(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit/2]) + " … " + string(runes[len(runes)-limit/2:])
	}
	return text
}
