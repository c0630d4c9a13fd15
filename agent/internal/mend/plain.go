package mend

import (
	"cmp"

	"omen/agent/internal/mark"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// This file has the sentences that replace a reply which gives the outcome of a look-up wrongly.
// Each is as polite as that reply, or else ends in the character's tic.

// politeEnding matches the です and ます of polite speech.
var politeEnding = lazyregexp.New(`です|ます|ません|ました|でした`)

// isPolite leaves out of account how the member has spoken.
func (l LookUp) isPolite(reply string) bool {
	return l.Tic == "" && politeEnding.MatchString(quoted.ReplaceAllString(reply, ""))
}

func (l LookUp) plainAnswer(reply string) string {
	said := l.Member + "さんは「" + mark.InQuotes(l.Answer) + "」"
	if l.isPolite(reply) {
		return said + "と言っていましたね。"
	}
	return said + "って言ってた" + cmp.Or(l.Tic, "ね") + "。"
}

func (l LookUp) plainAdmission(reply string) string {
	if l.isPolite(reply) {
		return "それはまだ聞いていません。教えてくれますか？"
	}
	return "それはまだ聞いてない" + cmp.Or(l.Tic, "な") + "。教えてくれる" + l.Tic + "？"
}

// plainHint is in the language of the reply that it replaces.
func (l LookUp) plainHint(reply string) string {
	said := l.Member + "さんが「" + mark.InQuotes(l.Answer) + "」"
	switch {
	case !i18n.IsJapanese(reply):
		return "I'm not sure. I only remember you saying “" + l.Answer + "”."
	case l.isPolite(reply):
		return "ちょっとわかりません。" + said + "と言っていたのは覚えています。"
	}
	return "ちょっとわからない" + cmp.Or(l.Tic, "な") + "。" + said + "って言ってたのは覚えてる" + cmp.Or(l.Tic, "よ") + "。"
}
