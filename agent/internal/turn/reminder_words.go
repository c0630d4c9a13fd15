package turn

import (
	"cmp"
	"context"

	"omen/agent/internal/chat"
	"omen/agent/llm"
	"omen/store"
)

// reminderTokens leaves room for a thought and two sentences.
const reminderTokens = 200

// WordReminder returns what the persona of a state says as it brings a reminder. The prompt has
// no talk and no memory, so the words can retell nothing but the reminder.
func (r *Runner) WordReminder(ctx context.Context, s chat.State, reminder store.Reminder) (string, error) {
	t := r.newTurn(s, nil, &Attempt{})
	t.MemberLang = reminder.Lang
	t.Reminder = &reminder
	t.IsLean = t.isRouted(ctx)
	t.NoCalls = true
	t.Lore = t.FindLore(nil)
	build := func(room llm.Room) llm.Request {
		req := t.build(room)
		if !room.Emptied { // After an empty reply the limit is lifted, as reasoning may have used it up.
			req.MaxTokens = min(cmp.Or(req.MaxTokens, reminderTokens), reminderTokens)
		}
		return req
	}
	reply, err := llm.Chat{Routes: t.routes(), Build: build}.Run(ctx)
	if err != nil || t.IsCopy(reply.Text) {
		return "", err
	}
	return t.Corrected(reply.Text), nil
}
