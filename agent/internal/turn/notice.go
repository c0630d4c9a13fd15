package turn

import (
	"errors"

	"omen/agent/internal/limit"
	"omen/agent/llm"
	"omen/internal/i18n"
)

var cannotAnswer = i18n.Text{
	EN: "Sorry, I can't answer just now. Please try again in a moment.",
	JA: "ごめんなさい、いまはお返事できません。少ししてからもう一度話しかけてください。",
}

// noticeOf returns what members are told of the error that ended a turn.
func noticeOf(err error) i18n.Text {
	if errors.Is(err, llm.ErrBudget) {
		return limit.BudgetSpent
	}
	return cannotAnswer
}
