package manage

import (
	"context"
	"time"

	"omen/store"
)

// Trail is the newest part of what is held for a channel.
type Trail struct {
	Session store.Session
	// Reply says when the bot answers in the channel, and ReplySet when that last changed.
	Reply    string
	ReplySet time.Time
	// Messages are the last stored, and Parked those that wait for a turn. Both are oldest first.
	Messages, Parked []store.Message
	// Overheard has the ids of the messages that are held only in RAM.
	Overheard []string
}

// Trail returns what the store holds of a channel's last n messages.
func (m History) Trail(ctx context.Context, place store.Place, n int) (trail Trail, err error) {
	// A message moves from the parked ones to the history, so this order of reads misses none.
	if trail.Parked, err = m.Store.Parked(ctx, place.Channel); err != nil {
		return trail, err
	}
	s, err := m.States.Of(ctx, place)
	if err != nil {
		return trail, err
	}
	trail.Session = s.Session
	trail.Reply = s.ReplyMode()
	trail.ReplySet = s.Session.ReplySet
	if s.Session.Reply == "" {
		trail.ReplySet = s.Server.ReplySet
	}
	trail.Messages, err = m.Store.Messages(ctx, place.Channel, max(trail.Session.Last-int64(n), 0)+1, store.End)
	return trail, err
}

// DMSessions returns the sessions of all DMs.
func (m History) DMSessions(ctx context.Context) ([]store.Session, error) {
	servers, err := m.Store.Servers(ctx)
	if err != nil {
		return nil, err
	}
	var all []store.Session
	for key := range servers {
		if !store.IsDM(key) {
			continue
		}
		sessions, err := m.Store.Sessions(ctx, key)
		if err != nil {
			return nil, err
		}
		all = append(all, sessions...)
	}
	return all, nil
}
