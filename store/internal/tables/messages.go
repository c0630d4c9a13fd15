package tables

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"omen/store"
)

func (t *txn) hasSeen(c *channel, id string) bool {
	return slices.Contains(c.Erased, id) || t.seqOf(ids, c.Channel, id) != 0
}

func (s *Store) Hear(ctx context.Context, place store.Place, lang string, heard []store.Message) (store.Session, error) {
	return s.updateChannel(ctx, place, func(t *txn, c *channel) {
		for _, m := range heard {
			t.remove(parked, c.Channel, []byte(m.ID))
			if t.hasSeen(c, m.ID) {
				continue
			}
			c.openConversation(lang)
			t.settleTakes(c)
			c.assignSeq(&m)
			if c.Pending == 0 {
				c.Pending = m.Seq
				c.Turn = m.Turn
			}
			m.Turn = ""
			t.putMessage(c, m)
			c.Unheeded = false
		}
	})
}

func (s *Store) Park(ctx context.Context, place store.Place, waiting []store.Message) error {
	_, err := s.updateChannel(ctx, place, func(t *txn, c *channel) {
		for _, m := range waiting {
			wouldGoBack := m.Hearing == store.ClipWaiting && t.raw(parked, c.Channel, []byte(m.ID)) != nil
			if !t.hasSeen(c, m.ID) && !wouldGoBack {
				t.put(parked, c.Channel, []byte(m.ID), m)
				t.indexPerson(m.Author, c.Channel)
				c.updateOldest(m.Time)
			}
		}
	})
	return err
}

func (s *Store) Parked(ctx context.Context, channel string) ([]store.Message, error) {
	all, err := read(ctx, s, func(t *txn) []store.Message { return list[store.Message](t, parked, Span{Owner: channel}) })
	slices.SortStableFunc(all, func(a, b store.Message) int { return a.Time.Compare(b.Time) })
	return all, err
}

func (s *Store) Answered(ctx context.Context, id string) error {
	return s.updateIfExists(ctx, id, func(t *txn, c *channel) {
		c.Pending = 0
		if t.isConversationGone(c) { // An erasure has kept it open for the turn's sake.
			c.emptyWindow()
		}
	})
}

func (s *Store) SaveReply(ctx context.Context, id string, epoch int64, reply store.Message) (store.Message, error) {
	return s.SaveReportedReply(ctx, id, epoch, reply, nil)
}

func (s *Store) SaveReportedReply(ctx context.Context, id string, epoch int64, reply store.Message, report json.RawMessage) (store.Message, error) {
	var saved store.Message
	_, err := s.updateChannel(ctx, store.Place{Channel: id}, func(t *txn, c *channel) {
		if c.Epoch != epoch || !c.exists() {
			t.fail(store.ErrStale)
		}
		saved = reply
		if saved.Seq == 0 {
			if stored, found := t.savedAlready(c, reply); found {
				saved = stored
				return
			}
			if reply.Unprompted && c.Conversation == 0 {
				c.Conversation = c.Last + 1
				c.Unheeded = true
			}
			t.settleTakesUnlessRetried(c)
			c.assignSeq(&saved)
		}
		if report != nil {
			saved.Report = t.putReport(c, saved, report)
		}
		t.putMessage(c, saved)
	})
	if err != nil {
		return reply, err
	}
	return saved, nil
}

// savedAlready finds a new reply in the store, so that a write that is run again does not add it twice.
func (t *txn) savedAlready(c *channel, reply store.Message) (store.Message, bool) {
	if c.Active.Before(reply.Time) { // Saving the reply would have moved Active up to its time.
		return store.Message{}, false
	}
	last := get[store.Message](t, messages, c.Channel, seqKey(c.Last))
	return last, last.Persona == reply.Persona && last.Time.Equal(reply.Time) && last.Text == reply.Text
}

func (s *Store) Import(ctx context.Context, id string, past []store.Message) (added int, _ error) {
	_, err := s.updateChannel(ctx, store.Place{Channel: id}, func(t *txn, c *channel) {
		t.settleTakes(c)
		t.fold(c, c.Last)
		known := t.knownIDs(id)
		seqs := map[string]int64{}
		authors := map[string]bool{}
		conversation := int64(-1)
		active := c.Active
		for _, m := range past {
			if known[m.ID] && t.message(id, m.ID).Text != m.Text {
				t.fail(fmt.Errorf("the id %q is already that of another message in the channel", m.ID))
			}
			if known[m.ID] || seqs[m.ID] != 0 {
				continue
			}
			if m.Conversation != conversation {
				conversation = m.Conversation
				c.Conversation = c.Last + 1
			}
			c.assignSeq(&m)
			m.Report = 0 // It and Revised are numbers of the channel that the message was exported from.
			m.Revised = 0
			seqs[m.ID] = m.Seq
			authors[m.Author] = true
			t.put(messages, id, seqKey(m.Seq), m)
		}
		t.indexImported(id, seqs, authors)
		if active.After(c.Active) {
			c.Active = active
		}
		added = len(seqs)
		c.emptyWindow()
	})
	return added, err
}

func (s *Store) Messages(ctx context.Context, channel string, first, last int64) ([]store.Message, error) {
	return read(ctx, s, func(t *txn) []store.Message { return list[store.Message](t, messages, between(channel, first, last)) })
}

func (s *Store) Message(ctx context.Context, channel, id string) (store.Message, error) {
	return read(ctx, s, func(t *txn) store.Message { return t.message(channel, id) })
}

func (t *txn) message(channel, id string) store.Message {
	if seq := t.seqOf(ids, channel, id); seq != 0 {
		return get[store.Message](t, messages, channel, seqKey(seq))
	}
	return store.Message{}
}

// seqOf returns the Seq that a table gives an id, or zero.
func (t *txn) seqOf(table Table, channel, id string) int64 {
	if key := t.raw(table, channel, []byte(id)); key != nil {
		return keySeq(key)
	}
	return 0
}

// openConversation begins a conversation in a language, unless one is open.
func (c *channel) openConversation(lang string) {
	if c.Conversation == 0 {
		c.Conversation = c.Last + 1
		c.Lang = lang
	}
}

// assignSeq makes a message the channel's newest.
func (c *channel) assignSeq(m *store.Message) {
	c.Last++
	m.Seq = c.Last
	m.Conversation = c.Conversation
	c.updateOldest(m.Time)
	// The time is not kept from going back, or one line from the future would keep the channel active.
	c.Active = m.Time
}

func (c *channel) updateOldest(t time.Time) {
	if c.Oldest.IsZero() || t.Before(c.Oldest) {
		c.Oldest = t
	}
}

func (c *channel) emptyWindow() {
	c.Conversation = 0
	c.Pending = 0
	c.Cut = c.Last
	c.Folded = c.Last
}

func (t *txn) putMessage(c *channel, m store.Message) {
	t.put(messages, c.Channel, seqKey(m.Seq), m)
	c.noteTakes(m)
	t.indexPerson(m.Author, c.Channel)
	for _, person := range m.CoAuthors {
		t.indexPerson(person, c.Channel)
	}
	t.indexOrigins(c, slices.Concat(m.Echoes, m.Sources), m.Seq)
	for _, id := range m.IDs() {
		t.putRaw(ids, c.Channel, []byte(id), seqKey(m.Seq))
	}
	t.indexDrawings(c.Channel, m)
}

func (t *txn) indexPerson(person, channel string) {
	if person != "" {
		t.mark(channelsByPerson, person, channel)
		t.mark(peopleByChannel, channel, person)
	}
}

// indexOrigins lets an erasure find its way to a record that echoes others.
func (t *txn) indexOrigins(c *channel, origins []store.Origin, seq int64) {
	for _, o := range origins {
		if o.Channel != c.Channel {
			if !slices.Contains(c.Borrows, o.Channel) {
				c.Borrows = append(c.Borrows, o.Channel)
			}
			continue
		}
		t.indexPerson(o.Person, o.Channel)
		if o.ID != "" && t.seqOf(echoed, o.Channel, o.ID) == 0 {
			t.putRaw(echoed, o.Channel, []byte(o.ID), seqKey(seq))
		}
	}
}
