package command

import "omen/internal/i18n"

// This file words what commands say of a persona that is marked NSFW. chat.States enforces the mark.

var nsfwOption = Option{Name: "nsfw", Kind: Flag, About: i18n.Text{
	EN: "Let the character speak only in age-restricted channels",
	JA: "年齢制限のあるチャンネルでだけ話すようにします",
}}

var (
	barredHere = i18n.Text{
		EN: "🔞 That character is marked NSFW, and speaks only in age-restricted channels.",
		JA: "🔞 そのキャラクターは NSFW 指定のため、年齢制限のあるチャンネルでだけ話せます。",
	}
	markedNSFW = i18n.Text{
		EN: "\n🔞 They are marked NSFW, and speak only in age-restricted channels. `/persona edit` with `nsfw` changes that.",
		JA: "\n🔞 NSFW 指定のため、年齢制限のあるチャンネルでだけ話します。`/persona edit` の `nsfw` で変更できます。",
	}
	logIsNSFW = i18n.Text{
		EN: "a character of the log is marked NSFW, so import it in an age-restricted channel",
		JA: "ログに NSFW 指定のキャラクターがいます。年齢制限のあるチャンネルで読み込んでください",
	}
	defaultIsNSFW = i18n.Text{
		EN: "\n🔞 %s is marked NSFW, so another character answers in channels that are not age-restricted.",
		JA: "\n🔞 %sは NSFW 指定のため、年齢制限のないチャンネルではほかのキャラクターが話します。",
	}
)

func (r *request) noteIfNSFW(isNSFW bool) string {
	if !isNSFW {
		return ""
	}
	return markedNSFW.In(r.Lang)
}
