package command

import (
	"errors"

	"omen/agent/internal/chat"
	"omen/agent/internal/limit"
	"omen/agent/internal/manage"
)

// refusals words the errors with which several commands' operations refuse to act.
var refusals = chat.Notices{
	{Cause: manage.ErrStillAnswering, Text: stillAnswering},
	{Cause: manage.ErrOverBudget, Text: limit.BudgetSpent},
	{Cause: manage.ErrTooFast, Text: limit.TooFast},

	{Cause: manage.ErrNoExchange, Text: noExchange},
	{Cause: manage.ErrNotYours, Text: notYours},
	{Cause: manage.ErrHintTooLong, Text: hintTooLong.With(manage.MaxHint)},

	{Cause: manage.ErrNoReply, Text: noReply},
	{Cause: manage.ErrNoTakes, Text: noTakes},
	{Cause: manage.ErrNoSuchTake, Text: noSuchTake},
	{Cause: manage.ErrNotWriting, Text: notWriting},
	{Cause: manage.ErrNoWords, Text: noWords},
	{Cause: manage.ErrTooLongToEdit, Text: tooLongToEdit.With(manage.MaxEdit)},
	{Cause: manage.ErrLongEnough, Text: longEnough.With(manage.MaxContinued)},
	{Cause: manage.ErrSpeakerBarred, Text: barredHere},
	{Cause: chat.ErrNoRoom, Text: noRoom},
}

// explain words an operation's refusal. It returns any other error as it is.
func (r *request) explain(err error) (Answer, error) {
	if errors.Is(err, manage.ErrModeratorsOnly) {
		return r.refuse(ManageMessages)
	}
	if text, isRefusal := refusals.For(err); isRefusal {
		return r.say(text)
	}
	return Answer{}, err
}
