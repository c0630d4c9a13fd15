package storage

import (
	"context"
	"errors"
	"time"

	"omen/store"
)

// noReminders stands in for a store that cannot keep reminders. Kept in RAM, they would be
// promised and then lost.
type noReminders struct{}

func (noReminders) AddReminder(context.Context, store.Reminder, store.Message, int64, store.ReminderLimits) error {
	return errors.New("this store does not implement store.Reminders")
}

func (noReminders) Reminder(context.Context, string, string) (store.Reminder, error) {
	return store.Reminder{}, nil
}

func (noReminders) RemindersIn(context.Context, string) ([]store.Reminder, error) { return nil, nil }

func (noReminders) RemindersOf(context.Context, string) ([]store.Reminder, error) { return nil, nil }

func (noReminders) SaveFindings(context.Context, store.Reminder, store.Findings) error { return nil }

func (noReminders) ClaimReminder(context.Context, store.Reminder, time.Time) error {
	return store.ErrStale
}

func (noReminders) FinishReminder(context.Context, store.Reminder, store.Message) error { return nil }

func (noReminders) DropReminder(context.Context, string, string) error { return nil }
