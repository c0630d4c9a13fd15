package storage

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"omen/store"
)

// This file stands in for the interfaces that a store lacks. Reads find nothing.

// noAudioPosts stands in for a store that cannot keep the ids of audio posts.
type noAudioPosts struct{}

func (noAudioPosts) AudioPost(context.Context, string, int64) (store.AudioPost, error) {
	return store.AudioPost{}, nil
}

func (noAudioPosts) PutAudioPost(context.Context, string, int64, store.AudioPost) error { return nil }

// noAuthorsNotes stands in for a store that cannot keep an author's note.
type noAuthorsNotes struct{}

func (noAuthorsNotes) AuthorsNote(context.Context, string) (store.AuthorsNote, error) {
	return store.AuthorsNote{}, nil
}

func (noAuthorsNotes) SetAuthorsNote(context.Context, store.Place, store.AuthorsNote) error {
	return errors.New("this store does not implement store.AuthorsNotes")
}

// noLorebooks stands in for a store that cannot keep shared lore.
type noLorebooks struct{}

func (noLorebooks) Lorebooks(context.Context, string) ([]store.Lorebook, error) { return nil, nil }

func (noLorebooks) LorebooksBy(context.Context, string) ([]store.Lorebook, error) { return nil, nil }

func (noLorebooks) LorebookContents(_ context.Context, _ string, ids []string) ([]json.RawMessage, error) {
	return make([]json.RawMessage, len(ids)), nil
}

func (noLorebooks) SaveLorebook(context.Context, store.Place, store.Lorebook, json.RawMessage, func([]store.Lorebook) error) error {
	return errors.New("this store does not implement store.Lorebooks")
}

func (noLorebooks) DropLorebook(context.Context, string, string) error { return nil }

var errNoPlayers = errors.New("this store does not implement store.Players")

// noPlayers stands in for a store that cannot keep players and their rolls.
type noPlayers struct{}

func (noPlayers) Players(context.Context, string) ([]store.Player, error) { return nil, nil }

func (noPlayers) SavePlayer(context.Context, store.Place, int64, store.Player, int) error {
	return errNoPlayers
}

func (noPlayers) AddRoll(context.Context, store.Place, string, store.Message) error {
	return errNoPlayers
}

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

// A store that cannot keep reports keeps the replies alone.

func (e *extended) SaveReportedReply(ctx context.Context, channel string, epoch int64, reply store.Message, _ json.RawMessage) (store.Message, error) {
	return e.SaveReply(ctx, channel, epoch, reply)
}

func (*extended) Report(context.Context, string, int64) (store.Reported, json.RawMessage, error) {
	return store.Reported{}, nil, nil
}

func (*extended) RecentlyReported(context.Context, string, int) ([]store.Reported, error) {
	return nil, nil
}

func (*extended) Follow(_ context.Context, pointers []store.Pointer) ([]store.Pointed, error) {
	return make([]store.Pointed, len(pointers)), nil
}

// ContinueStory fails, as separate calls could not import a story whole or not at all.
func (*extended) ContinueStory(context.Context, store.Place, string, []store.Message, int) (int, error) {
	return 0, errors.New("this store does not implement store.Stories")
}
