package tables

import (
	"context"
	"slices"
	"strings"
	"time"

	"omen/store"
	"omen/store/internal/erasure"
)

// A release that does not know these tables would not erase them, so they have a format of their own.
var (
	reminders         = records("reminders", OfChannel, 2)     // id: store.Reminder
	remindersByPerson = index("reminders_by_person", Keyed, 2) // person, reminderKey
	remindersByServer = index("reminders_by_server", Keyed, 2) // server, reminderKey
)

func reminderKey(r store.Reminder) string { return r.Channel + "\x00" + r.ID }

func jobFor(r store.Reminder, kind store.JobKind, due time.Time) store.Job {
	return store.Job{Kind: kind, Place: r.Place, Reminder: r.ID, Due: due}
}

func dropReminders(t *txn, c *channel, plan *erasure.Plan) (dropped bool) {
	if !plan.MayEraseReminders() {
		return false
	}
	for _, r := range list[store.Reminder](t, reminders, Span{Owner: c.Channel}) {
		if plan.ErasesReminder(r) {
			dropped = true
			t.removeReminder(r)
		}
	}
	return dropped
}

func (t *txn) reminder(channel, id string) store.Reminder {
	return get[store.Reminder](t, reminders, channel, []byte(id))
}

// putReminder and removeReminder need the channel's lock.
func (t *txn) putReminder(r store.Reminder) { t.put(reminders, r.Channel, []byte(r.ID), r) }

func (t *txn) removeReminder(r store.Reminder) {
	t.remove(reminders, r.Channel, []byte(r.ID))
	t.remove(remindersByPerson, r.Author, []byte(reminderKey(r)))
	t.remove(remindersByServer, r.ServerKey(), []byte(reminderKey(r)))
	t.dropJobOf(jobFor(r, store.ReminderJob, r.Due).Subject())
	t.dropJobOf(jobFor(r, store.ResearchJob, r.Due).Subject())
}

func (s *Store) AddReminder(ctx context.Context, r store.Reminder, asked store.Message, epoch int64, limits store.ReminderLimits) error {
	_, err := s.updateChannel(ctx, r.Place, func(t *txn, c *channel) {
		if stored := t.message(c.Channel, asked.ID); c.Epoch != epoch || stored.Seq == 0 || stored.Text != asked.Text {
			t.fail(store.ErrStale)
		}
		if !t.has(reminders, r.Channel, []byte(r.ID)) {
			t.takeRoom(remindersByPerson, r.Author, r, limits.EachMember, store.ErrMemberFull)
			t.takeRoom(remindersByServer, r.ServerKey(), r, limits.EachServer, store.ErrServerFull)
		}
		t.putReminder(r)
		// These indexes lead an erasure here even after the messages have gone.
		t.indexOrigins(c, r.Sources, c.Last)
		t.replaceJob(jobFor(r, store.ReminderJob, r.Due))
		if r.AwaitsFindings() {
			t.replaceJob(jobFor(r, store.ResearchJob, r.LookUp.Starts))
		}
	})
	return err
}

// takeRoom adds a reminder to an owner's index. It fails with the error full if the index is at its limit.
func (t *txn) takeRoom(table Table, owner string, r store.Reminder, limit int, full error) {
	t.lock(table.Name + " " + owner)
	if len(t.keys(table, owner)) >= limit {
		t.fail(full)
	}
	t.mark(table, owner, reminderKey(r))
}

func (s *Store) Reminder(ctx context.Context, channel, id string) (store.Reminder, error) {
	return read(ctx, s, func(t *txn) store.Reminder { return t.reminder(channel, id) })
}

func soonestFirst(all []store.Reminder) []store.Reminder {
	slices.SortStableFunc(all, func(a, b store.Reminder) int { return a.Due.Compare(b.Due) })
	return all
}

func (s *Store) RemindersIn(ctx context.Context, channel string) ([]store.Reminder, error) {
	return read(ctx, s, func(t *txn) []store.Reminder {
		return soonestFirst(list[store.Reminder](t, reminders, Span{Owner: channel}))
	})
}

func (s *Store) RemindersOf(ctx context.Context, person string) ([]store.Reminder, error) {
	return read(ctx, s, func(t *txn) (all []store.Reminder) {
		for _, key := range t.keys(remindersByPerson, person) {
			channel, id, _ := strings.Cut(key, "\x00")
			all = append(all, t.reminder(channel, id))
		}
		return soonestFirst(all)
	})
}

// updateReminder passes the stored reminder, which has no ID if it is gone.
func (s *Store) updateReminder(ctx context.Context, channelID, id string, change func(*txn, *channel, store.Reminder)) error {
	return s.update(ctx, func(t *txn) {
		c := t.channelByID(channelID)
		change(t, c, t.reminder(channelID, id))
	})
}

func (s *Store) SaveFindings(ctx context.Context, r store.Reminder, findings store.Findings) error {
	return s.updateReminder(ctx, r.Channel, r.ID, func(t *txn, _ *channel, stored store.Reminder) {
		if stored.AwaitsFindings() && stored.Text == r.Text {
			stored.LookUp.Findings = &findings
			t.putReminder(stored)
		}
	})
}

func (s *Store) ClaimReminder(ctx context.Context, r store.Reminder, now time.Time) error {
	return s.updateReminder(ctx, r.Channel, r.ID, func(t *txn, _ *channel, stored store.Reminder) {
		isRerun := stored.Tried.Equal(now) // The first commit went through unseen.
		if stored.ID == "" || !stored.Tried.Equal(r.Tried) && !isRerun {
			t.fail(store.ErrStale)
		}
		stored.Tried = now
		t.putReminder(stored)
	})
}

func (s *Store) FinishReminder(ctx context.Context, r store.Reminder, post store.Message) error {
	return s.updateReminder(ctx, r.Channel, r.ID, func(t *txn, c *channel, stored store.Reminder) {
		if stored.ID == "" {
			return
		}
		t.removeReminder(stored)
		if c.Pending != 0 { // The turn would take the post for a reply of its own.
			t.scrub()
			return
		}
		c.openConversation(stored.Lang)
		c.Unheeded = false // Silence must end the conversation, as memory may be off.
		t.settleTakes(c)
		saved := post
		c.assignSeq(&saved)
		t.putMessage(c, saved)
		t.save(c)
	})
}

func (s *Store) DropReminder(ctx context.Context, channelID, id string) error {
	return s.updateReminder(ctx, channelID, id, func(t *txn, _ *channel, stored store.Reminder) {
		if stored.ID != "" {
			t.removeReminder(stored)
			t.scrub()
		}
	})
}
