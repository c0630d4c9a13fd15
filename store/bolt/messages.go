package bolt

import (
	"context"
	"slices"

	"omen/store"
)

func (s *boltStore) Hear(ctx context.Context, place store.Place, lang string, messages []store.Message) (store.Session, []store.Message, error) {
	var fresh []store.Message
	session, err := s.updateChannel(ctx, place, func(t txn, session *store.Session) error {
		fresh = nil
		for _, m := range messages {
			if t.seqOf(place.Channel, m.ID) != 0 || slices.Contains(session.Erased, m.ID) {
				continue
			}
			if session.Conversation == 0 {
				session.Conversation, session.Lang = session.Last+1, lang
			}
			if err := t.appendMessage(session, &m); err != nil {
				return err
			}
			fresh = append(fresh, m)
		}
		return nil
	})
	return session, fresh, err
}

func (s *boltStore) SaveReply(ctx context.Context, channel string, epoch int64, reply store.Message) (int64, error) {
	var saved store.Message
	_, err := s.updateChannel(ctx, store.Place{Channel: channel}, func(t txn, session *store.Session) error {
		if session.Epoch != epoch {
			return store.ErrStale
		}
		if saved = reply; saved.Seq == 0 {
			return t.appendMessage(session, &saved)
		}
		return t.putMessage(channel, saved)
	})
	if err != nil {
		return reply.Seq, err
	}
	return saved.Seq, nil
}

func (s *boltStore) Messages(ctx context.Context, channel string, first, last int64) (messages []store.Message, err error) {
	err = s.view(ctx, func(t txn) (err error) {
		messages, err = t.messages(channel, first, last)
		return err
	})
	return messages, err
}

func (t txn) messages(channel string, first, last int64) ([]store.Message, error) {
	b := t.existing(channel, messagesBucket)
	if b == nil {
		return nil, nil
	}
	var messages []store.Message
	c := b.Cursor()
	for key, value := c.Seek(seqKey(first)); key != nil && keySeq(key) <= last; key, value = c.Next() {
		var m store.Message
		if err := t.decode(value, &m); err != nil {
			return nil, err
		}
		messages = append(messages, m)
	}
	return messages, nil
}

// seqOf returns the Seq of the message with this id, or zero.
func (t txn) seqOf(channel, id string) int64 {
	if ids := t.existing(channel, idsBucket); ids != nil {
		if key := ids.Get([]byte(id)); key != nil {
			return keySeq(key)
		}
	}
	return 0
}

func (t txn) appendMessage(session *store.Session, m *store.Message) error {
	session.Last++
	m.Seq, m.Conversation = session.Last, session.Conversation
	if m.Time.After(session.Active) {
		session.Active = m.Time
	}
	return t.putMessage(session.Channel, *m)
}

func (t txn) putMessage(channel string, m store.Message) error {
	messages, err := t.ensure(channel, messagesBucket)
	if err != nil {
		return err
	}
	ids, err := t.ensure(channel, idsBucket)
	if err != nil {
		return err
	}
	messages.FillPercent = 0.9 // they are only ever added at the end
	for _, id := range idsOf(m) {
		if err := ids.Put([]byte(id), seqKey(m.Seq)); err != nil {
			return err
		}
	}
	return t.put(messages, seqKey(m.Seq), m)
}

func idsOf(m store.Message) []string {
	if m.ID == "" {
		return m.Posts
	}
	return []string{m.ID}
}
