package command

import (
	"strings"

	"omen/internal/i18n"
)

// This file has the commands that take the last exchange back: /retry and /undo.

var (
	retryCommand = Command{
		Name:  "retry",
		About: i18n.Text{EN: "Have the last reply written again", JA: "直前の返事を書き直します"},
		Options: []Option{
			{Name: "hint", About: i18n.Text{EN: "How it should go this time", JA: "どう書き直してほしいか"}},
		},
		run: retry,
	}
	undoCommand = Command{
		Name:  "undo",
		About: i18n.Text{EN: "Take back the last exchange", JA: "直前のやりとりを取り消します"},
		run:   undo,
	}

	stillAnswering = i18n.Text{EN: "I am still answering. Please wait until that is done.", JA: "まだ返事を書いています。終わってからもう一度どうぞ。"}
	noExchange     = i18n.Text{EN: "There is no exchange to take back in this conversation.", JA: "この会話には、取り消せるやりとりがありません。"}
	notYours       = i18n.Text{EN: "Only the person who asked, or someone with Manage Messages, can do that.", JA: "話しかけた本人か、「メッセージの管理」の権限がある人だけが操作できます。"}
	mayNotSend     = i18n.Text{EN: "I cannot post here, as I lack the Send Messages permission.", JA: "「メッセージを送信」の権限がないため、ここには投稿できません。"}
	hintTooLong    = i18n.Text{EN: "That hint is too long. The limit is %d characters.", JA: "ヒントが長すぎます。%d文字までにしてください。"}
	retrying       = i18n.Text{EN: "🔁 Writing it again.", JA: "🔁 書き直します。"}
	undone         = i18n.Text{EN: "↩️ That exchange is taken back and forgotten.", JA: "↩️ 直前のやりとりを取り消して、忘れました。"}
	postStays      = i18n.Text{EN: " I could not delete my post, though.", JA: "ただし、投稿は削除できませんでした。"}
)

func retry(r *request) (Answer, error) {
	if r.Silenced {
		return r.say(mayNotSend)
	}
	if err := r.do.Replies.CheckButton(r.ctx, r.state, r.args[PostArg]); err != nil {
		return r.explain(err)
	}
	if err := r.do.Talk.Retry(r.ctx, r.state, r.member(), strings.TrimSpace(r.args["hint"])); err != nil {
		return r.explain(err)
	}
	return r.acknowledge(retrying)
}

func undo(r *request) (Answer, error) {
	outcome, err := r.do.Talk.Undo(r.ctx, r.state, r.member())
	if err != nil {
		return r.explain(err)
	}
	answer := Answer{Text: undone.In(r.Lang)}
	if outcome.PostStays {
		answer.Text += postStays.In(r.Lang)
	}
	return answer, nil
}
