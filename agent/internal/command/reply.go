package command

import (
	"omen/agent/internal/chat"
	"omen/agent/internal/manage"
	"omen/internal/i18n"
)

// This file has the commands that steer a reply: /swipe, /continue, /stop and "Edit reply".

var (
	swipeCommand = Command{
		Name:  "swipe",
		About: i18n.Text{EN: "Switch the last reply to another take", JA: "直前の返事を別の候補に切り替えます"},
		Options: []Option{
			{Name: "take", About: i18n.Text{EN: "Its number, if not the next take", JA: "候補の番号（省略すると次の候補）"}},
		},
		run: swipe,
	}
	continueCommand = Command{
		Name:  "continue",
		About: i18n.Text{EN: "Have the last reply go on", JA: "直前の返事の続きを書きます"},
		run:   continueReply,
	}
	stopCommand = Command{
		Name:  "stop",
		About: i18n.Text{EN: "Stop the reply that is being written", JA: "書いている途中の返事を止めます"},
		run:   stop,
	}
	editCommand = Command{
		Name:    "edit",
		Menu:    editTitle,
		About:   i18n.Text{EN: "Change the words of a reply", JA: "返事の文面を書き換えます"},
		Options: []Option{{Name: "text", About: newWords}},
		run:     edit,
	}

	swiped     = i18n.Text{EN: "This is take %d of %d.", JA: "%[2]d件中%[1]d番目の候補に切り替えました。"}
	continuing = i18n.Text{EN: "⏩ Going on.", JA: "⏩ 続きを書きます。"}
	stopped    = i18n.Text{EN: "⏹️ Stopped.", JA: "⏹️ 止めました。"}
	editTitle  = i18n.Text{EN: "Edit reply", JA: "返事を編集"}
	newWords   = i18n.Text{EN: "What the character says", JA: "キャラクターのせりふ"}
	wasEdited  = i18n.Text{EN: "✏️ The reply is changed, and so is my memory of it.", JA: "✏️ 返事を書き換えました。記憶にも反映されています。"}

	noReply = i18n.Text{
		EN: "I remember no such reply here. This works only on a character's reply.",
		JA: "対象の返事が記憶にありません。この操作は、キャラクターの返事にだけ使えます。",
	}
	noTakes = i18n.Text{
		EN: "That reply has no other takes. In a story, /retry makes one, and they last until the next message.",
		JA: "この返事には、ほかの候補がありません。ストーリーのチャンネルでは /retry で候補を増やせ、次の発言まで残ります。",
	}
	noSuchTake    = i18n.Text{EN: "There is no take of that number.", JA: "その番号の候補はありません。"}
	notWriting    = i18n.Text{EN: "No reply is being written here.", JA: "いま書いている途中の返事はありません。"}
	noWords       = i18n.Text{EN: "A reply can't be empty. /undo takes one back.", JA: "返事を空にはできません。取り消すには /undo を使ってください。"}
	tooLongToEdit = i18n.Text{EN: "Only a reply of up to %d characters can be edited.", JA: "編集できる返事は%d文字までです。"}
	longEnough    = i18n.Text{EN: "That reply has reached %d characters, so it can't go on.", JA: "返事が%d文字に達しているため、これ以上は続けられません。"}
	noRoom        = i18n.Text{
		EN: "That text needs a new post, which would land below later messages. Please shorten it.",
		JA: "この文面には新しい投稿が必要ですが、あとの発言より下に付いてしまいます。短くしてください。",
	}
)

func swipe(r *request) (Answer, error) {
	if r.Silenced {
		return r.say(mayNotSend)
	}
	number := 0
	if given := r.args["take"]; given != "" {
		var err error
		number, err = parseNumber(given)
		if err != nil || number < 1 {
			return r.say(noSuchTake)
		}
	}
	take, err := r.do.Replies.Swipe(r.ctx, r.state, r.member(), r.args[PostArg], number)
	if err != nil {
		return r.explain(err)
	}
	return r.acknowledge(swiped, take.Number, take.Of)
}

func continueReply(r *request) (Answer, error) {
	if r.Silenced {
		return r.say(mayNotSend)
	}
	if r.state.ReplyMode() == chat.ReplyOff {
		return r.say(repliesAreOff)
	}
	if err := r.do.Replies.Continue(r.ctx, r.state, r.member()); err != nil {
		return r.explain(err)
	}
	return r.say(continuing)
}

func stop(r *request) (Answer, error) {
	if err := r.do.Replies.Stop(r.ctx, r.state, r.member()); err != nil {
		return r.explain(err)
	}
	return r.say(stopped)
}

func edit(r *request) (Answer, error) {
	if r.Silenced {
		return r.say(mayNotSend)
	}
	text, isFilledIn := r.args["text"]
	if !isFilledIn {
		return r.editForm()
	}
	err := r.do.Replies.Edit(r.ctx, r.state, r.member(), r.args[PostArg], text)
	if err == nil {
		return r.say(wasEdited)
	}
	answer, err := r.explain(err)
	if r.HasMenus && text != "" { // The form has closed, and the member would have to type it all again.
		answer.File = &Download{Name: "reply.txt", Data: []byte(text)}
	}
	return answer, err
}

func (r *request) editForm() (Answer, error) {
	post := r.args[PostArg]
	text, err := r.do.Replies.TextToEdit(r.ctx, r.state, r.member(), post)
	if err != nil {
		return r.explain(err)
	}
	form := &Form{
		Title:  editTitle.In(r.Lang),
		Inputs: []Input{{Option: "text", Label: newWords.In(r.Lang), Text: text, Limit: manage.MaxEdit}},
	}
	if post != "" {
		form.Args = Args{PostArg: post}
	}
	return Answer{Form: form}, nil
}

// acknowledge is say, but has no words for someone who has pressed a button on a post, as the post shows the outcome.
func (r *request) acknowledge(text i18n.Text, args ...any) (Answer, error) {
	if r.args[PostArg] != "" {
		return Answer{}, nil
	}
	return r.say(text, args...)
}
