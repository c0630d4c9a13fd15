package turn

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
	session, err := d.Runner.Store.Session(ctx, place)
	if err != nil {
		d.Runner.Log.Error("could not tell whether a channel is a story, so an aside is left out", "channel", place.Channel, "error", err)
	} else if session.Style != store.Story {
		return m, true
	}
	return stripped, stripped.Text != ""
}

// Edit takes a message's new text. A message that has become an aside is forgotten, as if deleted.
func (d *Desk) Edit(ctx context.Context, channel string, edited chat.Message) error {
	if edited.Voice != nil { // A voice message cannot be edited, and the venue does not have its transcript.
		return nil
	}
	edited, hasWords := d.inCharacter(ctx, store.Place{Channel: channel}, edited)
	if !hasWords {
		return d.Eraser.Erase(ctx, channel, store.Erasure{IDs: []string{edited.ID}})
	}
	return d.Eraser.Edit(ctx, channel, edited)
}
