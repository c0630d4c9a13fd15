package remind

import (
	"context"
	"errors"
	"slices"
	"strings"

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

// IsCorrection reports whether a message reads as a change of a reminder's time.
func IsCorrection(m store.Message) bool {
	words := lexicon.Normalize(m.Text)
	return correctsTime.MatchString(words) && !addsTime.MatchString(words)
}

// dropCorrected erases the reminder that a new one replaces, if there is one.
func (s Setter) dropCorrected(ctx context.Context, reminder store.Reminder, asked store.Message) error {
	if !IsCorrection(asked) {
		return nil
	}
	waiting, err := s.Store.RemindersIn(ctx, s.Place.Channel)
	if err != nil {
		return err
	}
	previous := s.MessageBefore(asked)
	corrected := slices.DeleteFunc(waiting, func(r store.Reminder) bool {
		return r.Message != previous.ID || !isSameErrand(r, reminder)
	})
	if len(corrected) != 1 {
		return nil
	}
	return s.Store.DropReminder(ctx, s.Place.Channel, corrected[0].ID)
}

// errNotCorrected passes over a stored call that did not set a reminder which is to be restored.
var errNotCorrected = errors.New("the call's reminder is not the one that was corrected")

// Restore stores a reminder again that an undone message had corrected. It refuses a request
// unless the message before asked for it, it is for the correction's errand, and its time has yet to come.
func (s Setter) Restore(ctx context.Context, request skill.Request, before store.Message, correction store.Reminder) (store.Reminder, error) {
	reminder, asked, err := s.draft(ctx, request)
	if err != nil {
		return reminder, err
	}
	wasCorrected := asked.ID == before.ID && isSameErrand(reminder, correction)
	isWaiting := slices.ContainsFunc(s.Turn.earlier, func(r store.Reminder) bool { return r.ID == reminder.ID })
	if !wasCorrected || isWaiting || !reminder.Due.After(s.Now) {
		return reminder, errNotCorrected
	}
	return s.save(ctx, reminder, asked)
}

// MessageBefore returns the same member's previous message, which has no ID if there is none.
func (s Setter) MessageBefore(asked store.Message) store.Message {
	for _, m := range slices.Backward(slices.Concat(s.Window, s.Fresh)) {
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
