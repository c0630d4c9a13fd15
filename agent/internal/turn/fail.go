package turn

import (
	"context"
	"errors"

	"omen/agent/internal/chat"
	"omen/agent/internal/erase"
	"omen/agent/internal/inbox"
	"omen/agent/internal/limit"
	"omen/agent/llm"
	"omen/internal/i18n"
)

// This file ends a turn that has no answer, and words the cause for members.

var errSilenced = errors.New("the bot has lost the right to send messages in the channel")

var cannotAnswer = i18n.Text{
	EN: "Sorry, I can't answer just now. Please try again in a moment.",
	JA: "ごめんなさい、いまはお返事できません。少ししてからもう一度話しかけてください。",
}

// lastingFailures are the causes that trying again does not mend.
var lastingFailures = chat.Notices{
	{Cause: llm.ErrBudget, Text: limit.BudgetSpent},
	{Cause: llm.ErrFiltered, Text: i18n.Text{
		EN: "Sorry, I can't answer that: the model provider's content filter stopped it.",
		JA: "ごめんなさい、モデル提供元のコンテンツフィルターに止められたため、この内容にはお返事できません。",
	}},
	{Cause: llm.ErrRejected, Text: i18n.Text{
		EN: "Sorry, I can't answer that: the model provider refused it. If every message gets this notice, please tell the bot's owner.",
		JA: "ごめんなさい、モデル提供元が受け付けなかったため、この内容にはお返事できません。何を送ってもこうなるときは、ボットの管理者に知らせてください。",
	}},
	{Cause: llm.ErrKey, Text: i18n.Text{
		EN: "Sorry, I can't answer: the model provider does not accept my API key. Please tell the bot's owner.",
		JA: "ごめんなさい、モデルの API キーが使えないため、お返事できません。ボットの管理者に知らせてください。",
	}},
	{Cause: llm.ErrCredit, Text: i18n.Text{
		EN: "Sorry, I can't answer: my account with the model provider is out of credit. Please tell the bot's owner.",
		JA: "ごめんなさい、モデル提供元のアカウントの残高が足りないため、お返事できません。ボットの管理者に知らせてください。",
	}},
	{Cause: llm.ErrQuota, Text: i18n.Text{
		EN: "Sorry, I can't answer: I have reached the model provider's usage limit. It may be some hours before I can talk again.",
		JA: "ごめんなさい、モデル提供元の利用上限に達したため、お返事できません。また話せるまで、数時間かかるかもしれません。",
	}},
	{Cause: llm.ErrUnknownModel, Text: noSuchModel},
	{Cause: llm.ErrNoModel, Text: noSuchModel},
}

var noSuchModel = i18n.Text{
	EN: "Sorry, I can't answer: my model can't be found. Please ask the bot's owner to check the model's name and address.",
	JA: "ごめんなさい、モデルが見つからないため、お返事できません。ボットの管理者に、モデル名と接続先の確認をお願いしてください。",
}

// noticeOf returns what members are told of the error that ended a turn.
func noticeOf(err error) i18n.Text {
	if notice, found := lastingFailures.For(err); found {
		return notice
	}
	return cannotAnswer
}

// fail tells people that no answer is coming, unless the turn was stopped.
func (t *turn) fail(ctx context.Context, asked chat.Message, err error) {
	lifetime := t.runner.Lifetime
	current := t.speech()
	notice := noticeOf(err).In(t.MemberLang)
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, erase.ErrForgotten):
		current.leave()
		if err := t.storeProgress(lifetime); err != nil && lifetime.Err() == nil {
			t.runner.Log.Error("could not store how far a stopped turn had come", "channel", t.channel(), "error", err)
		}
		return // The messages stay pending, for the turn that starts over.
	case errors.Is(cause, erase.ErrDismissed):
		current.takeBack()
		t.removeDrawings(lifetime, current.snapshot())
	case cause != nil: // The next process, or the shard's next owner, goes on from the store.
		if current.isOpen() {
			current.abandon()
		}
		current.takeBack()
		return
	case errors.Is(err, inbox.ErrStopped):
		current.takeBack()
	case current.isOpen():
		t.runner.Stats.Failed.Add(1)
		current.fail(notice)
	default:
		t.runner.Stats.Failed.Add(1)
		t.audience.Open(lifetime, chat.Post{Answers: asked}).Fail(notice, current.notes)
	}
	if !t.isPrompted() {
		return
	}
	if err := t.storeFailure(lifetime, err); err != nil && lifetime.Err() == nil {
		t.runner.Log.Error("could not store that a turn has ended", "channel", t.channel(), "error", err)
	}
}

// storeFailure marks the messages as answered, so that no later turn takes them up.
func (t *turn) storeFailure(ctx context.Context, failure error) error {
	if err := t.runner.Store.Answered(ctx, t.channel()); err != nil {
		return err
	}
	switch {
	case t.isRetry():
		return t.discardFailedRetry()
	case errors.Is(failure, inbox.ErrStopped): // Nothing was said, and /retry is for the speech that members saw last.
		return t.eraseReplies([]int64{t.speech().snapshot().Seq})
	}
	return nil
}
