package turn

import (
	"context"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/mark"
	"omen/agent/internal/remind"
	"omen/agent/internal/toolcall"
	"omen/agent/memory"
	"omen/agent/skill"
	"omen/store"
)

// This file connects a turn's calls with package remind.

func (t *turn) reminderSetter() remind.Setter {
	r := t.runner
	return remind.Setter{
		Store: r.Store, Memory: r.Recall.Memory, Log: r.Log, Turn: &t.reminders,
		Place: t.Session.Place, Epoch: t.epoch, Persona: t.Persona.ID, Lang: t.MemberLang, Now: t.Now.In(t.Zone),
		Window: t.Window, Fresh: t.Fresh, Authors: t.authors, Links: t.links(), Shown: t.lastPrompt.Shown,
	}
}

func (t *turn) setReminder(ctx context.Context, request skill.Request) (store.Reminder, error) {
	return t.reminderSetter().Set(ctx, request)
}

// setsReminder reports whether a call is to one of the built-in skills that set a reminder.
func (t *turn) setsReminder(call store.Call) bool {
	_, isReplaced := t.Cast.Skills[call.Name]
	return (call.Name == skill.SetReminder || call.Name == skill.ResearchLater) && (!isReplaced || t.Persona.Own)
}

// finishReminder runs a call again that has no result, so that the member is told the time.
func (t *turn) finishReminder(call *store.Call) {
	if result, isOffered := t.runReminderCall(t.runner.Lifetime, *call, t.reminderSetter().SetAgain); isOffered {
		call.Result = mark.Text(result.Text)
		call.Note = result.Note
	}
}

// runReminderCall runs a stored call, and has set store its reminder.
func (t *turn) runReminderCall(ctx context.Context, call store.Call, set func(context.Context, skill.Request) (store.Reminder, error)) (_ skill.Result, isOffered bool) {
	scene := t.skillScene(t.MemberLang)
	scene.Promise = set
	s, isOffered := findSkill(t.runner.Skills.For(ctx, scene), call.Name)
	if !isOffered {
		return skill.Result{}, false
	}
	return s.Run(ctx, call.Arguments), true
}

// addReminderNotes shows the reminders that stand, after an erasure has taken the calls that set them.
func (t *turn) addReminderNotes() {
	earlier, _ := t.reminderSetter().Earlier(t.runner.Lifetime) // If the store has failed, the turn's next write reports that.
	for _, reminder := range earlier {
		t.speech().addNewNote(skill.Promised(reminder, t.Now.In(t.Zone), t.MemberLang).Note)
	}
}

// addCallNote adds a call's note to the speech. Two calls that give the same reminder show it once.
func (t *turn) addCallNote(call store.Call, note string) {
	if t.setsReminder(call) {
		t.speech().addNewNote(note)
	} else {
		t.speech().addNotes(note)
	}
}

// RestoreCorrected takes a message that has just been undone, and the reminder that it had set. If
// that was a correction, the earlier reminder is set again by running its stored call once more.
// It must run as a chore of the channel.
func (r *Runner) RestoreCorrected(ctx context.Context, undone store.Message, correction store.Reminder) error {
	if !remind.IsCorrection(undone) {
		return nil
	}
	s, err := r.States.Of(ctx, correction.Place)
	if err != nil {
		return err
	}
	t := r.newTurn(s, nil, &Attempt{})
	if _, err := t.readPending(ctx); err != nil {
		return err
	}
	t.MemberLang = correction.Lang
	t.authors = [][]string{correction.AuthorIDs}
	previous := t.reminderSetter().MessageBefore(undone)
	for _, reply := range t.Window {
		if reply.IsReply() && reply.Answers <= previous.Seq && previous.Seq < reply.Seq {
			t.restoreFrom(ctx, reply, previous, correction)
		}
	}
	return nil
}

// restoreFrom runs a reply's calls for reminders again. Only the corrected reminder is stored.
func (t *turn) restoreFrom(ctx context.Context, reply, message store.Message, correction store.Reminder) {
	t.giveFloor(reply.Persona)
	t.Fresh = slices.DeleteFunc(slices.Clone(t.Window), func(m store.Message) bool {
		return m.IsReply() || m.Seq < reply.Answers || m.Seq > reply.Seq
	})
	setter := t.reminderSetter()
	setter.Shown = []memory.Line{{Echoes: reply.Echoes}} // The reminder's words may come from those lines.
	restore := func(ctx context.Context, request skill.Request) (store.Reminder, error) {
		return setter.Restore(ctx, request, message, correction)
	}
	for _, call := range chat.CallsIn(reply.Steps) {
		if t.setsReminder(call) && !call.Erased && !toolcall.IsFailure(call.Result) {
			t.runReminderCall(ctx, call, restore) // A failure of the store is logged.
		}
	}
}
