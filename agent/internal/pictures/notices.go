package pictures

import (
	"cmp"
	"context"
	"errors"

	"omen/agent/internal/chat"
	"omen/agent/internal/limit"
	"omen/agent/internal/media"
	"omen/agent/internal/media/drawing"
	"omen/agent/internal/toolcall"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/store"
)

// This file words what came of a drawing, for the model and in a note beneath the reply.

var errShowsNoPictures = errors.New("the audience shows no pictures")

var (
	pictureDrawn   = i18n.Text{EN: "Drew a picture", JA: "絵を描きました"}
	onlyOnePicture = i18n.Text{
		EN: "Only one picture is drawn for a message. For another, send a new message.",
		JA: "絵は1つのメッセージにつき1枚までです。別の絵は、新しいメッセージで頼んでください。",
	}
	notDrawn = i18n.Text{EN: "Something went wrong, and no picture was drawn.", JA: "エラーが起きて、絵を描けませんでした。"}
)

// hindrances are the causes that the owner need not be told of.
var hindrances = chat.Notices{
	{Cause: errShowsNoPictures, Text: i18n.Text{
		EN: "Pictures cannot be shown here, so none was drawn. Ask in Discord or in omen chat.",
		JA: "ここには絵を表示できないため、描いていません。Discord か omen chat で頼んでください。",
	}},
	{Cause: chat.ErrMayNotPostFiles, Text: i18n.Text{
		EN: "No picture was drawn, as the bot lacks the Attach Files permission here.",
		JA: "このチャンネルではボットに「ファイルを添付」の権限がないため、絵は描いていません。",
	}},
	{Cause: limit.ErrServersShareUsed, Text: i18n.Text{
		EN: "Today's pictures are used up here. /usage says when the count starts again.",
		JA: "ここで今日描ける枚数の上限に達しました。リセットの時刻は /usage で確認できます。",
	}},
	{Cause: limit.ErrMembersShareUsed, Text: i18n.Text{
		EN: "You have had your share of today's pictures. /usage says when the count starts again.",
		JA: "今日あなたが頼める枚数の上限に達しました。リセットの時刻は /usage で確認できます。",
	}},
	{Cause: context.Canceled, Text: i18n.Text{
		EN: "The drawing was interrupted. Ask again if you still want it.",
		JA: "絵を描いている途中で中断されました。必要なら、もう一度頼んでください。",
	}},
	{Cause: drawing.ErrFiltered, Text: i18n.Text{
		EN: "The image service's content filter refused this picture.",
		JA: "この絵は、画像サービスのコンテンツフィルターに止められました。",
	}},
}

var misconfigured = i18n.Text{
	EN: "The image service's address, model or account is not right. Please tell the bot's owner.",
	JA: "画像サービスの接続先、モデル、アカウントのいずれかに問題があります。ボットの管理者に知らせてください。",
}

var noUsablePicture = i18n.Text{
	EN: "The image service gave no usable picture.",
	JA: "画像サービスから、表示できる絵が返ってきませんでした。",
}

// faults are the causes that also go to the log.
var faults = chat.Notices{
	{Cause: chat.ErrNotPosted, Text: i18n.Text{
		EN: "The picture was drawn, but could not be posted.",
		JA: "絵は描けましたが、投稿できませんでした。",
	}},
	{Cause: media.ErrKey, Text: misconfigured},
	{Cause: media.ErrNotFound, Text: misconfigured},
	{Cause: media.ErrRefused, Text: i18n.Text{
		EN: "The image service refused the request. If that keeps happening, please tell the bot's owner.",
		JA: "画像サービスにリクエストを拒否されました。続くときは、ボットの管理者に知らせてください。",
	}},
	{Cause: media.ErrDown, Text: i18n.Text{
		EN: "The image service is down or busy. Please ask again later.",
		JA: "画像サービスが停止しているか、混み合っています。しばらくしてから、もう一度頼んでください。",
	}},
	{Cause: media.ErrTooSlow, Text: i18n.Text{
		EN: "The image service took too long.",
		JA: "画像サービスの応答が、時間内に返ってきませんでした。",
	}},
	{Cause: drawing.ErrTooLarge, Text: i18n.Text{
		EN: "The picture is larger than 10 MiB, so it cannot be posted.",
		JA: "絵のサイズが 10 MiB を超えたため、投稿できません。",
	}},
	{Cause: drawing.ErrNoPicture, Text: noUsablePicture},
	{Cause: media.ErrNoAnswer, Text: noUsablePicture},
}

// result also logs a fault.
func (o Order) result(posted store.Drawing, err error) skill.Result {
	if err == nil {
		text := toolcall.PicturePosted + " Add a short remark, and no link."
		return skill.Result{Text: text, Note: o.note(pictureDrawn), Drawing: posted}
	}
	notice, isHindrance := hindrances.For(err)
	// A picture that has been drawn is never said not to have been, whatever kept it from being posted.
	if isHindrance && !errors.Is(err, chat.ErrNotPosted) {
		return o.noPicture(notice)
	}
	if o.Lifetime.Err() == nil {
		o.Log.Warn("could not draw a picture", "channel", o.Place.Channel, "error", err)
	}
	notice, _ = faults.For(err)
	return o.noPicture(cmp.Or(notice, notDrawn))
}

func (o Order) noPicture(notice i18n.Text) skill.Result {
	text := toolcall.NoPicture + "Say so, and do not call this again. They are told: " + notice.EN
	return skill.Result{Text: text, Note: o.note(notice), Failed: true}
}

// alreadyDrawn is the result of a call too many. The earlier call may have been erased from the prompt.
func (o Order) alreadyDrawn() skill.Result {
	if o.Tally.posted == nil {
		return o.noPicture(onlyOnePicture)
	}
	return skill.Result{Text: toolcall.PicturePosted + " It was drawn earlier for this message, and no other will be.", Note: o.note(onlyOnePicture)}
}

func (o Order) note(text i18n.Text) string { return "🎨 " + text.In(o.Lang) }
