package tables

import (
	"context"
	"slices"
	"time"

	"omen/store"
)

// channel is a session being changed, with its state as stored.
type channel struct {
	store.Session
	stored store.Session
}

func (c *channel) exists() bool { return c.stored.Channel != "" }

// channel reads a place's session. A thread that has none gets its parent's settings and cast.
func (t *txn) channel(place store.Place) *channel {
	t.lock("channel " + place.Channel)
	c := &channel{stored: get[store.Session](t, sessions, place.Channel, nil)}
	c.Session = c.stored
	// An import may have begun the session, knowing only the channel.
	if !c.exists() || c.Server == "" && place.Server != "" {
		c.Place = place
	}
	if !c.exists() && place.Parent != "" {
		parent := get[store.Session](t, sessions, place.Parent, nil)
		c.Settings = parent.Settings
		c.SceneCast = parent.SceneCast
		c.SpeakFirst = false
	}
	return c
}

func (t *txn) channelByID(id string) *channel { return t.channel(store.Place{Channel: id}) }

// save stores a session and keeps its indexes true.
func (t *txn) save(c *channel) {
	t.put(sessions, c.Channel, nil, c.Session)
	if c.Place != c.stored.Place {
		t.remove(channelsByServer, c.stored.ServerKey(), []byte(c.Channel))
		t.mark(channelsByServer, c.ServerKey(), c.Channel)
	}
	if c.SpeakFirst && !c.stored.SpeakFirst {
		t.mark(speakFirstChannels, c.Channel, "")
	} else if !c.SpeakFirst && c.stored.SpeakFirst {
		t.clear(c.Channel, speakFirstChannels)
	}
	if c.Conversation != 0 {
		t.putRaw(openConversations, c.Channel, nil, openRow(c.Session))
	} else if c.stored.Conversation != 0 {
		t.clear(c.Channel, openConversations)
	}
}

// Flags of an openRow.
const (
	// staysOpenWhenSilent marks a conversation that silence does not end.
	staysOpenWhenSilent = 1 << iota
	// pending marks a conversation with unanswered messages.
	pending
)

// openRow spares the sweeps from decrypting each open session: it has the time
// of the last message, the flags and the server.
func openRow(s store.Session) []byte {
	var flags byte
	if !s.IsTalking() {
		flags |= staysOpenWhenSilent
	}
	if s.Pending != 0 {
		flags |= pending
	}
	return append(append(seqKey(s.Active.UnixNano()), flags), s.Server...)
}

func (t *txn) openPlaces(test func(active time.Time, flags byte) bool) (places []store.Place) {
	t.scan(openConversations, Span{}, func(row Row) {
		place := store.Place{Channel: row.Owner}
		var flags byte
		if len(row.Value) > 8 {
			flags = row.Value[8]
			place.Server = string(row.Value[9:])
		}
		if test(time.Unix(0, keySeq(row.Value)), flags) {
			places = append(places, place)
		}
	})
	return places
}

func (t *txn) sessionsOf(channels []string) []store.Session {
	all := make([]store.Session, len(channels))
	for i, id := range channels {
		all[i] = get[store.Session](t, sessions, id, nil)
	}
	return all
}

// updateChannel changes a session, and whatever goes with it, in one write.
func (s *Store) updateChannel(ctx context.Context, place store.Place, change func(*txn, *channel)) (session store.Session, _ error) {
	err := s.update(ctx, func(t *txn) {
		c := t.channel(place)
		change(t, c)
		t.save(c)
		session = c.Session
	})
	return session, err
}

// updateIfExists is updateChannel, but does not bring a deleted channel back.
func (s *Store) updateIfExists(ctx context.Context, id string, change func(*txn, *channel)) error {
	return s.update(ctx, func(t *txn) {
		if c := t.channelByID(id); c.exists() {
			change(t, c)
			t.save(c)
		}
	})
}

func (s *Store) Session(ctx context.Context, place store.Place) (store.Session, error) {
	return read(ctx, s, func(t *txn) store.Session { return t.channel(place).Session })
}

func (s *Store) UpdateSession(ctx context.Context, place store.Place, change func(*store.Session)) (store.Session, error) {
	return s.updateChannel(ctx, place, func(_ *txn, c *channel) { change(&c.Session) })
}

func (s *Store) Sessions(ctx context.Context, server string) ([]store.Session, error) {
	return read(ctx, s, func(t *txn) []store.Session { return t.sessionsOf(t.keys(channelsByServer, server)) })
}

func (s *Store) SpeakingFirst(ctx context.Context) ([]store.Session, error) {
	return read(ctx, s, func(t *txn) []store.Session {
		var channels []string
		t.scan(speakFirstChannels, Span{}, func(row Row) { channels = append(channels, row.Owner) })
		return t.sessionsOf(channels)
	})
}

func (s *Store) QuietChannels(ctx context.Context, since time.Time) ([]store.Place, error) {
	return read(ctx, s, func(t *txn) []store.Place {
		return t.openPlaces(func(active time.Time, flags byte) bool { return flags&staysOpenWhenSilent == 0 && !active.After(since) })
	})
}

func (s *Store) Unanswered(ctx context.Context) ([]store.Session, error) {
	return read(ctx, s, func(t *txn) []store.Session {
		var channels []string
		for _, place := range t.openPlaces(func(_ time.Time, flags byte) bool { return flags&pending != 0 }) {
			channels = append(channels, place.Channel)
		}
		t.scan(parked, Span{}, func(row Row) { channels = append(channels, row.Owner) })
		slices.Sort(channels)
		return t.sessionsOf(slices.Compact(channels))
	})
}
