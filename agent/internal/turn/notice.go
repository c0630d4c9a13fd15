package turn

import (
	"omen/agent/internal/chat"
	"omen/agent/internal/limit"
	"omen/agent/llm"
	"omen/internal/i18n"
)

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
