package mend

import (
	"slices"
	"strings"

	"omen/internal/lazyregexp"
)

// addressedPhrase captures thanks or a greeting, the name that it is addressed to, and its closing mark.
var addressedPhrase = lazyregexp.New(`(?i)(\b(?:thanks|thank you|hello|hi|hey|good (?:morning|evening|night))|` +
	`ありがとう?(?:ございます)?|こん(?:にち|ばん)は|おはよう(?:ございます)?|おやすみ(?:なさい)?)` +
	`(?:, |、)([^,.!、。！\n]{1,40}?)(?:さん|くん|ちゃん)?([.!。！])`)

// WithoutOwnName removes the speaker's name from its thanks and greetings. Once a member has called
// the character by name, a small model says "Thank you, Masaru!" as Masaru.
func WithoutOwnName(reply string, names ...string) string {
	return addressedPhrase.ReplaceAllStringFunc(reply, func(whole string) string {
		match := addressedPhrase.FindStringSubmatch(whole)
		phrase, addressee, closing := match[1], match[2], match[3]
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, addressee) }) {
			return phrase + closing
		}
		return whole
	})
}
