package mend

import (
	"strings"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// This file mends the hand that a small model says it has thrown in a round of janken.

// statedHand captures that hand, in the words that the character was given. Japanese names no
// subject, so there a が or は before the hand shows it to be someone else's.
var statedHand = lazyregexp.New(`\bI (?:lost with|won with|threw) (rock|paper|scissors)\b|(?:^|[^がは])(グー|パー|チョキ)で(?:負けた|勝った|あいこ)`)

// WithHand returns a reply that names the hand that was thrown. Even when it is given its
// words, a small model often names the member's hand, or one from an earlier round.
func WithHand(reply string, thrown i18n.Text) string {
	stated := statedHand.FindStringSubmatch(reply)
	if stated == nil {
		return reply
	}
	phrase, named, right := stated[0], stated[1], thrown.EN
	if named == "" {
		named, right = stated[2], thrown.JA
	}
	return strings.Replace(reply, phrase, strings.Replace(phrase, named, right, 1), 1)
}
