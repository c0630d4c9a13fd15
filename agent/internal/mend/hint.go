package mend

import (
	"strings"

	"omen/internal/i18n"
	"omen/internal/lexicon"
)

// This file mends a reply that is to admit that it does not know an answer, and to quote what the member has said on the matter.

// leastQuoted is the share of the quotation's terms that a reply must have, as the answer may be anywhere among them.
const leastQuoted = 0.9

// mendedHint ends a reply with the quotation, since what follows is mostly a guess. It replaces one that
// admits no doubt, or leaves some of the quotation out.
func (l LookUp) mendedHint(reply string) string {
	terms := l.answerTerms()
	quoted := terms.Shared(lexicon.TermsOf(reply))
	if float64(quoted) < leastQuoted*float64(len(terms)) {
		return l.plainHint(reply)
	}
	var opening string
	for _, sentence := range sentencesOf(reply) {
		opening += sentence
		if terms.Shared(lexicon.TermsOf(opening)) == quoted && ofNotKnowing.MatchString(opening) {
			return strings.TrimSpace(opening)
		}
	}
	return l.plainHint(reply)
}

// plainHint is in the language of the reply that it replaces, and as polite.
func (l LookUp) plainHint(reply string) string {
	switch {
	case !i18n.IsJapanese(reply):
		return "I'm not sure. I only remember you saying “" + l.Answer + "”."
	case politeEnding.MatchString(reply):
		return "はっきりとはわかりません。" + l.Member + "さんが「" + l.Answer + "」と言っていたのは覚えています。"
	}
	return "はっきりとはわからないな。" + l.Member + "さんが「" + l.Answer + "」って言ってたのは覚えてるよ。"
}
