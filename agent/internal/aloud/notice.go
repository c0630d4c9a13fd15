package aloud

import (
	"errors"

	"omen/agent/internal/chat"
	"omen/agent/internal/limit"
	"omen/agent/internal/media"
	"omen/agent/internal/media/speech"
	"omen/internal/i18n"
)

var notReadAloud = i18n.Text{EN: "I couldn't read that reply aloud: %s.", JA: "返事を読み上げられませんでした。%s。"}

// faults are the reasons for which there is no audio.
var faults = chat.Notices{
	{Cause: limit.ErrMembersShareUsed, Text: i18n.Text{
		EN: "it would go over your share of today's audio",
		JA: "1人が今日使える音声の上限を超えてしまいます",
	}},
	{Cause: limit.ErrServersShareUsed, Text: i18n.Text{
		EN: "it would go over today's limit on audio here",
		JA: "ここで今日使える音声の上限を超えてしまいます",
	}},
	{Cause: chat.ErrMayNotPostFiles, Text: i18n.Text{
		EN: "I need the Attach Files permission in this channel",
		JA: "このチャンネルで「ファイルを添付」の権限が必要です",
	}},
	{Cause: chat.ErrNotPosted, Text: i18n.Text{EN: "the audio could not be posted", JA: "音声を投稿できませんでした"}},
	{Cause: media.ErrTooSlow, Text: i18n.Text{EN: "the speech service took too long", JA: "音声合成に時間がかかりすぎています"}},
	{Cause: media.ErrDown, Text: i18n.Text{EN: "the speech service is down or busy", JA: "音声合成サービスが停止しているか、混み合っています"}},
	{Cause: media.ErrNoAnswer, Text: i18n.Text{EN: "the speech service's answer did not arrive", JA: "音声合成サービスの応答が届きませんでした"}},
	{Cause: media.ErrKey, Text: i18n.Text{
		EN: "the speech service does not accept my API key, or its account has no credit. Please tell the bot's owner",
		JA: "音声合成サービスの API キーが使えないか、アカウントの残高がありません。ボットの管理者に知らせてください",
	}},
	{Cause: media.ErrNotFound, Text: i18n.Text{
		EN: "the speech service's address or model is not right. Please tell the bot's owner",
		JA: "音声合成サービスの接続先かモデル名が正しくありません。ボットの管理者に知らせてください",
	}},
	{Cause: speech.ErrNoSuchVoice, Text: i18n.Text{
		EN: "the speech service does not have this character's voice. Please tell the bot's owner",
		JA: "このキャラクターの声が音声合成サービスにありません。ボットの管理者に知らせてください",
	}},
	{Cause: media.ErrRefused, Text: i18n.Text{
		EN: "the speech service refused it. If that keeps happening, ask the bot's owner to check the model and the character's voice",
		JA: "音声合成サービスが受け付けませんでした。続くときは、モデル名とキャラクターの声の確認をボットの管理者にお願いしてください",
	}},
	{Cause: speech.ErrSilent, Text: i18n.Text{EN: "the speech service sent only silence", JA: "音声合成サービスから届いた音声が無音でした"}},
	{Cause: speech.ErrTooLong, Text: i18n.Text{EN: "the audio came out too long to post", JA: "音声が長すぎて投稿できません"}},
	{Cause: speech.ErrDamaged, Text: i18n.Text{EN: "the speech service sent no usable audio", JA: "音声合成サービスから、再生できる音声が届きませんでした"}},
}

var ownFault = i18n.Text{EN: "something went wrong on my side", JA: "ボット側で問題が起きました"}

// report tells the owner and the channel why a reply has no audio. Nobody is waiting for a
// reply to no message, so no notice follows one.
func (r *Reader) report(job *reading, err error) {
	reason, isKnown := faults.For(err)
	if !isKnown {
		reason = ownFault
	}
	subject := job.Place.Channel + " " + reason.EN
	switch {
	case errors.Is(err, limit.ErrMembersShareUsed):
		subject += job.payer()
	case !errors.Is(err, limit.ErrServersShareUsed):
		r.Log.Warn("could not read a reply aloud", "channel", job.Place.Channel, "persona", job.Speaker.ID, "error", err)
	}
	if len(job.Askers) == 0 {
		return
	}
	if isNews, _ := r.NoticePace.Take(subject); isNews {
		job.Audience.Open(r.Lifetime, chat.Post{}).Fail(notReadAloud.In(job.Lang, reason.In(job.Lang)), nil)
	}
}
