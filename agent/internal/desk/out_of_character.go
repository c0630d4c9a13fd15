package desk

import (
	"context"
	"unicode/utf8"

	"omen/agent/internal/chat"
	"omen/store"
)

// This file keeps a story's out-of-character asides from the queue and the store.

// inCharacter returns a message as a place is to hear it, and reports whether anything is left.
// Only a message that has an aside costs a read of the store.
func (d *Desk) inCharacter(ctx context.Context, place store.Place, m chat.Message) (_ chat.Message, hasWords bool) {
	if utf8.RuneCountInString(m.Text) > maxMessageLength { // Hear refuses it whole.
		return m, true
	}
	stripped := chat.InCharacter(m)
	if stripped.Text == m.Text {
		return m, true
	}
	session, err := d.Store.Session(ctx, place)
	if err != nil {
		d.Log.Error("could not tell whether a channel is a story, so an aside is left out", "channel", place.Channel, "error", err)
	} else if session.Style != store.Story {
		return m, true
	}
	return stripped, stripped.Text != ""
}
