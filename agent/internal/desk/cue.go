package desk

import (
	"context"

	"omen/agent/internal/chat"
	"omen/agent/internal/inbox"
	"omen/store"
)

// A cue is a member's message with no words, which has the story go on. Being a message, it
// is queued, recovered, retried, undone and forgotten like any other.

// HearCue has a cue answered, and reports false if the channel has too much waiting. The cue
// is stored first, as the channel has no post of it to be read back after a crash.
func (d *Desk) HearCue(ctx context.Context, place chat.Place, cue chat.Message, audience chat.Audience) (bool, error) {
	if d.Inbox.WaitingMessages(place.Channel) >= inbox.MaxWaiting {
		return false, nil
	}
	item := inbox.Item{Place: place, Audience: audience, Message: cue, Time: d.Now(), Parked: true}
	if err := d.Store.Park(ctx, place.Place, []store.Message{item.Record()}); err != nil {
		return false, err
	}
	d.enqueue(item) // If Omen is stopping, the next process finds the cue.
	return true, nil
}
