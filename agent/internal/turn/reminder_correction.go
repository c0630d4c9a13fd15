package turn

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"omen/internal/lexicon"
	"omen/store"
)

// This file lets a member correct the time of the reminder that they have just asked for.
// In doubt both reminders stay, as one too many does less harm than one too few.

var (
	correctsTime = regexp.MustCompile(`\b(?:actually|instead|rather|i meant?|(?:make|change|move) (?:it|that))\b|やっぱ|じゃなく|変更|変えて|にして|間違え`)
	addsTime     = regexp.MustCompile(`\b(?:also|too|again|as well|another|both|second|and at)\b|(?:時|分|後|半|に)も|もう(?:一|1)|両方|追加`)
)

// dropCorrected erases the reminder that a new one replaces, if there is one.
func (t *turn) dropCorrected(ctx context.Context, reminder store.Reminder, asked store.Message) error {
	words := lexicon.Normalize(asked.Text)
	if !correctsTime.MatchString(words) || addsTime.MatchString(words) {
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
