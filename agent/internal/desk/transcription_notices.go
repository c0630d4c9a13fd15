package desk

import (
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/limit"
	"omen/agent/internal/media"
	"omen/agent/internal/media/hearing"
	"omen/internal/i18n"
)

// This file tells a member why their voice message was not heard.

var cannotHear = i18n.Text{
	EN: "I can't listen to voice messages just now. Please try again in a moment, or type it.",
	JA: "いまはボイスメッセージを聞き取れません。少ししてから送り直すか、文字で送ってください。",
}

// clipFaults are the causes that the owner need not be told of.
var clipFaults = chat.Notices{
	{Cause: hearing.ErrSilent, Text: i18n.Text{
		EN: "I couldn't hear any words in that voice message.",
		JA: "ボイスメッセージから言葉を聞き取れませんでした。",
	}},
	{Cause: hearing.ErrDamaged, Text: i18n.Text{
		EN: "I couldn't play that voice message: it is damaged, or is not Ogg Opus. Please record it again, or type it.",
		JA: "ボイスメッセージが壊れているか、Ogg Opus 形式ではないため、再生できませんでした。録音し直すか、文字で送ってください。",
	}},
	{Cause: hearing.ErrTooLong, Text: i18n.Text{
		EN: "That voice message is too long for me. The limit is %d minutes and %d MiB.",
		JA: "ボイスメッセージが長すぎます。%d分、%d MiB までにしてください。",
	}.With(hearing.MaxLength/time.Minute, hearing.MaxBytes>>20)},
	{Cause: limit.ErrMembersShareUsed, Text: i18n.Text{
		EN: "That voice message is longer than what is left of your audio for today. You can still type.",
		JA: "今日あなたが使える音声の残り時間が足りないため、このボイスメッセージは聞き取れません。文字なら引き続き話せます。",
	}},
	{Cause: limit.ErrServersShareUsed, Text: i18n.Text{
		EN: "That voice message is longer than what is left of today's audio here. You can still type.",
		JA: "今日ここで使える音声の残り時間が足りないため、このボイスメッセージは聞き取れません。文字なら引き続き話せます。",
	}},
	{Cause: errClipCutShort, Text: i18n.Text{
		EN: "I was interrupted while listening to that voice message. Please send it again, or type it.",
		JA: "ボイスメッセージの聞き取りが途中で止まってしまいました。もう一度送るか、文字で送ってください。",
	}},
}

var hearingMisconfigured = i18n.Text{
	EN: "I can't listen to voice messages: the transcription service's address, model or account is not right. Please tell the bot's owner. You can still type.",
	JA: "文字起こしサービスの接続先、モデル、アカウントのいずれかに問題があるため、ボイスメッセージを聞き取れません。ボットの管理者に知らせてください。文字なら引き続き話せます。",
}

var hearingUnanswered = i18n.Text{
	EN: "No answer came from the transcription service. Please send that voice message again, or type it.",
	JA: "文字起こしサービスから応答がありませんでした。もう一度送るか、文字で送ってください。",
}

// hearingFaults are the causes that also go to the log.
var hearingFaults = chat.Notices{
	{Cause: errClipNotFetched, Text: i18n.Text{
		EN: "I couldn't download that voice message. Please send it again, or type it.",
		JA: "ボイスメッセージをダウンロードできませんでした。もう一度送るか、文字で送ってください。",
	}},
	{Cause: media.ErrRefused, Text: i18n.Text{
		EN: "The transcription service refused that voice message. Please type it instead.",
		JA: "文字起こしサービスがこのボイスメッセージを受け付けませんでした。文字で送ってください。",
	}},
	{Cause: media.ErrDown, Text: i18n.Text{
		EN: "The transcription service is down or busy. Please send that voice message again later, or type it.",
		JA: "文字起こしサービスが停止しているか、混み合っています。しばらくしてから送り直すか、文字で送ってください。",
	}},
	{Cause: media.ErrTooSlow, Text: hearingUnanswered},
	{Cause: media.ErrNoAnswer, Text: hearingUnanswered},
	{Cause: media.ErrKey, Text: hearingMisconfigured},
	{Cause: media.ErrNotFound, Text: hearingMisconfigured},
	{Cause: hearing.ErrOddAnswer, Text: hearingMisconfigured},
}

func (tr *transcription) notifyFailure(cause error) {
	if notice, found := clipFaults.For(cause); found {
		tr.notify(notice)
		return
	}
	tr.desk.Log.Error("could not transcribe a voice message", "channel", tr.channel(), "error", cause)
	notice, found := hearingFaults.For(cause)
	if !found {
		notice = cannotHear
	}
	tr.notify(notice)
}

// notify goes by the conversation's language, as the message has no words to go by.
func (tr *transcription) notify(notice i18n.Text) {
	item := tr.item
	item.Place.Lang = chat.LanguageOf("", tr.state.Session.Lang, item.Place.Lang)
	tr.desk.notify(item, notice)
}
