package oldstores

import (
	"testing"

	"omen/internal/testkit"
	"omen/store"
)

// checkReminders shows that migrating has added the tables of format 2.
func checkReminders(t *testing.T, s store.Store) {
	ctx := t.Context()
	reminders := s.(store.Reminders)
	session, err := s.Session(ctx, hall)
	testkit.Must(t, err)
	asked, err := s.Message(ctx, hall.Channel, "h6")
	testkit.Must(t, err)

	reminder := store.Reminder{ID: "r", Place: hall, Author: asked.Author, Text: "薬", Due: at(400)}
	testkit.Must(t, reminders.AddReminder(ctx, reminder, asked, session.Epoch, store.ReminderLimits{EachMember: 1, EachServer: 1}))
	own, err := reminders.RemindersOf(ctx, asked.Author)
	testkit.Must(t, err)
	testkit.Equal(t, own, []store.Reminder{reminder})
}
