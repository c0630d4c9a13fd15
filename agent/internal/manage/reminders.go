package manage

import (
	"context"
	"errors"
	"slices"

	"omen/store"
)

// ErrNoReminder refuses to cancel what is gone, or is someone else's.
var ErrNoReminder = errors.New("the member has no such reminder")

// Reminders gives members a hold on what they have asked to be told later.
type Reminders struct {
	Store store.Reminders
}

// List returns a member's reminders and look-ups in every channel, the soonest first.
func (m Reminders) List(ctx context.Context, member string) ([]store.Reminder, error) {
	return m.Store.RemindersOf(ctx, member)
}

// Cancel erases one of a member's reminders, with any findings.
func (m Reminders) Cancel(ctx context.Context, member, id string) error {
	own, err := m.List(ctx, member)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(own, func(r store.Reminder) bool { return r.ID == id })
	if i < 0 {
		return ErrNoReminder
	}
	return m.Store.DropReminder(ctx, own[i].Channel, id)
}
