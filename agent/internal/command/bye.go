package command

import (
	"errors"

	"omen/agent/internal/manage"
	"omen/internal/i18n"
)

var byeCommand = Command{
	Name:  "bye",
	About: i18n.Text{EN: "End the conversation and remember its gist", JA: "会話を終えて、要点を記憶します"},
	run:   bye,
}

var (
	nothingToEnd = i18n.Text{EN: "No conversation is going on here.", JA: "いま続いている会話はありません。"}
	saidBye      = i18n.Text{EN: "👋 Conversation ended. See you next time.", JA: "👋 会話を終えました。またお話ししましょう。"}
)

func bye(r *request) (Answer, error) {
	if r.isLockedOut() {
		return r.say(channelLocked)
	}
	err := r.do.Talk.End(r.state)
	if errors.Is(err, manage.ErrNoConversation) {
		return r.say(nothingToEnd)
	}
	return Answer{Text: saidBye.In(r.Lang), Public: true}, err
}
