package command

import (
	"omen/agent/internal/chat"
	"omen/internal/i18n"
	"omen/store"
)

var voiceOption = Option{Name: "voice", About: i18n.Text{EN: "When replies are also read aloud", JA: "返事を音声でも届ける条件"}, Choices: []Choice{
	{Value: chat.VoiceOff, Label: i18n.Text{EN: "off: text only", JA: "off：文字だけ"}},
	{Value: chat.VoiceMatch, Label: i18n.Text{EN: "match: in answer to a voice message", JA: "match：ボイスメッセージへの返事だけ"}},
	{Value: chat.VoiceAlways, Label: i18n.Text{EN: "always: every reply", JA: "always：すべての返事"}},
}}

var (
	voiceSetting    = i18n.Text{EN: "\nvoice: `%s`", JA: "\n読み上げ（voice）：`%s`"}
	noSpeechService = i18n.Text{
		EN: "Nothing was changed: I have no speech service, so I can't read replies aloud. The bot's owner can set one with OMEN_SPEECH_MODEL or OMEN_VOICEVOX_URL.",
		JA: "音声合成サービスが設定されていないため、返事を読み上げられません。設定は何も変更していません。ボットの管理者が OMEN_SPEECH_MODEL か OMEN_VOICEVOX_URL を設定すると使えます。",
	}
	speechServiceGone = i18n.Text{EN: " (I no longer have a speech service)", JA: "（いまは音声合成サービスがないため、読み上げません）"}
	cannotHearVoices  = i18n.Text{
		EN: " (I can't hear voice messages until the bot's owner sets OMEN_TRANSCRIPTION_MODEL, so nothing is read aloud)",
		JA: "（ボットの管理者が OMEN_TRANSCRIPTION_MODEL を設定するまではボイスメッセージを聞き取れないため、読み上げません）",
	}
	cannotAttachAudio = i18n.Text{
		EN: " (to post audio, I need the Attach Files permission here)",
		JA: "（音声を投稿するには、このチャンネルで「ファイルを添付」の権限が必要です）",
	}
)

// describeVoice leaves the setting out where it is off and could not be turned on.
func (r *request) describeVoice(session store.Session) string {
	mode := chat.VoiceMode(session)
	line := voiceSetting.In(r.Lang, mode)
	files, takesFiles := r.Audience.(chat.FilePoster)
	settings := r.do.Settings
	switch {
	case mode == chat.VoiceOff && !settings.CanSpeak:
		return ""
	case mode == chat.VoiceOff:
	case !settings.CanSpeak:
		line += speechServiceGone.In(r.Lang)
	case mode == chat.VoiceMatch && !settings.CanHear:
		line += cannotHearVoices.In(r.Lang)
	case takesFiles && !files.MayPostFiles():
		line += cannotAttachAudio.In(r.Lang)
	}
	return line
}
