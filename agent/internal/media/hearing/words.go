package hearing

import (
	"strings"
	"unicode"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// annotation matches what Whisper writes for a sound that is not speech, such as [BLANK_AUDIO] or (拍手).
var annotation = lazyregexp.New(`\[[^\]]*\]|\([^)]*\)|（[^）]*）`)

// wordsOf returns a transcript on one line, or "" if nothing was said.
func wordsOf(transcript string) string {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
	if !strings.ContainsFunc(annotation.ReplaceAllString(transcript, ""), isWord) {
		return ""
	}
	transcript = strings.ReplaceAll(transcript, "[BLANK_AUDIO]", "")
	if i18n.IsJapanese(transcript) { // whisper.cpp ends a line after each segment, even within a word.
		transcript = strings.ReplaceAll(transcript, "\n", "")
	}
	isBlank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(transcript, isBlank), " ")
}
