package tables

import (
	"context"

	"omen/store"
	"omen/store/internal/erasure"
)

// The note is not kept in the session, as a backend may cache sessions in RAM.
var authorsNotes = records("authors_notes", OfChannel, 2) // authorsNoteKey: store.AuthorsNote

var authorsNoteKey = []byte("note")

func dropAuthorsNote(t *txn, c *channel, plan *erasure.Plan) (dropped bool) {
	if plan.Person == "" && plan.Before.IsZero() {
		return false
	}
	note := t.authorsNote(c.Channel)
	dropped = note.Text != "" && (note.Author == plan.Person || note.Time.Before(plan.Before))
	if dropped {
		t.remove(authorsNotes, c.Channel, authorsNoteKey)
	}
	return dropped
}

func (t *txn) authorsNote(channel string) store.AuthorsNote {
	return get[store.AuthorsNote](t, authorsNotes, channel, authorsNoteKey)
}

func (s *Store) AuthorsNote(ctx context.Context, channel string) (store.AuthorsNote, error) {
	return read(ctx, s, func(t *txn) store.AuthorsNote { return t.authorsNote(channel) })
}

func (s *Store) SetAuthorsNote(ctx context.Context, place store.Place, note store.AuthorsNote) error {
	_, err := s.updateChannel(ctx, place, func(t *txn, c *channel) {
		if t.has(authorsNotes, c.Channel, authorsNoteKey) { // No erasure could find the old text later.
			t.remove(authorsNotes, c.Channel, authorsNoteKey)
			t.scrub()
		}
		if note.Text != "" {
			t.put(authorsNotes, c.Channel, authorsNoteKey, note)
			t.indexPerson(note.Author, c.Channel)
			c.updateOldest(note.Time)
		}
	})
	return err
}
