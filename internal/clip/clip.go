// Package clip shortens texts.
package clip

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
