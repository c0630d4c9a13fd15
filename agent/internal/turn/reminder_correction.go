package turn

import (
	"context"
	"errors"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/toolcall"
	"omen/agent/memory"
	"omen/agent/skill"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
	"omen/store"
)

// This file lets a member correct the time of the reminder that they have just asked for.
// In doubt both reminders stay, as one too many does less harm than one too few.

var (
	correctsTime = lazyregexp.New(`\b(?:actually|instead|rather|i meant?|(?:make|change|move) (?:it|that))\b|やっぱ|じゃなく|変更|変えて|にして|間違え`)
	addsTime     = lazyregexp.New(`\b(?:also|too|again|as well|another|both|second|and at)\b|(?:時|分|後|半|に)も|もう(?:一|1)|両方|追加`)
)

func isCorrection(m store.Message) bool {
	words := lexicon.Normalize(m.Text)
	return correctsTime.MatchString(words) && !addsTime.MatchString(words)
}

// dropCorrected erases the reminder that a new one replaces, if there is one.
func (t *turn) dropCorrected(ctx context.Context, reminder store.Reminder, asked store.Message) error {
	if !isCorrection(asked) {
		return nil
	}
	waiting, err := t.runner.Store.RemindersIn(ctx, t.channel())
	if err != nil {
		return err
	}
	previous := t.messageBefore(asked)
	corrected := slices.DeleteFunc(waiting, func(r store.Reminder) bool {
		return r.Message != previous.ID || !isSameErrand(r, reminder)
	})
	if len(corrected) != 1 {
		return nil
	}
	return t.runner.Store.DropReminder(ctx, t.channel(), corrected[0].ID)
}

// errNotCorrected passes over a stored call that did not set a reminder which is to be restored.
var errNotCorrected = errors.New("the call's reminder is not the one that was corrected")

// RestoreCorrected takes a message that has just been undone, and the reminder that it had set. If
// that was a correction, the earlier reminder is set again by running its stored call once more.
// It must run as a chore of the Desk.
func (r *Runner) RestoreCorrected(ctx context.Context, undone store.Message, correction store.Reminder) error {
	if !isCorrection(undone) {
		return nil
	}
	s, err := r.States.Of(ctx, correction.Place)
	if err != nil {
		return err
	}
	t := r.newTurn(s, nil, &attempt{})
	if _, err := t.readPending(ctx); err != nil {
		return err
	}
	t.MemberLang = correction.Lang
	t.authors = [][]string{correction.AuthorIDs}
	previous := t.messageBefore(undone)
	for _, reply := range t.Window {
		if reply.IsReply() && reply.Answers <= previous.Seq && previous.Seq < reply.Seq {
			t.restoreFrom(ctx, reply, previous, correction)
		}
	}
	return nil
}

// restoreFrom runs a reply's calls for reminders again. It stores only a reminder that the message
// asked for, that is for the correction's errand, and whose time has yet to come.
func (t *turn) restoreFrom(ctx context.Context, reply, message store.Message, correction store.Reminder) {
	t.giveFloor(reply.Persona)
	t.Fresh = slices.DeleteFunc(slices.Clone(t.Window), func(m store.Message) bool {
		return m.IsReply() || m.Seq < reply.Answers || m.Seq > reply.Seq
	})
	t.report.Shown = []memory.Line{{Echoes: reply.Echoes}} // The reminder's words may come from those lines.
	restore := func(ctx context.Context, request skill.Request) (store.Reminder, error) {
		reminder, asked, err := t.draftReminder(ctx, request)
		if err != nil {
			return reminder, err
		}
		wasCorrected := asked.ID == message.ID && isSameErrand(reminder, correction)
		isWaiting := slices.ContainsFunc(t.reminders.earlier, func(r store.Reminder) bool { return r.ID == reminder.ID })
		if !wasCorrected || isWaiting || !reminder.Due.After(t.Now) {
			return reminder, errNotCorrected
		}
		return t.storeReminder(ctx, reminder, asked)
	}
	for _, call := range chat.CallsIn(reply.Steps) {
		if t.setsReminder(call) && !call.Erased && !toolcall.IsFailure(call.Result) {
			t.runReminderCall(ctx, call, restore) // A failure of the store is logged.
		}
	}
}

// messageBefore returns the same member's previous message, which has no ID if there is none.
func (t *turn) messageBefore(asked store.Message) store.Message {
	for _, m := range slices.Backward(slices.Concat(t.Window, t.Fresh)) {
		if m.Seq < asked.Seq && m.Author == asked.Author && !m.IsReply() {
			return m
		}
	}
	return store.Message{}
}

func isSameErrand(a, b store.Reminder) bool {
	textA := lexicon.Normalize(a.Text)
	textB := lexicon.Normalize(b.Text)
	isSameKind := (a.LookUp == nil) == (b.LookUp == nil)
	return isSameKind && (strings.Contains(textA, textB) || strings.Contains(textB, textA))
}
