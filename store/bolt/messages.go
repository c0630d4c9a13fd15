package bolt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"omen/store"
)

func (s *boltStore) Hear(ctx context.Context, place store.Place, lang string, messages []store.Message) (store.Session, []store.Message, error) {
	var fresh []store.Message
	session, err := s.updateChannel(ctx, place, func(t txn, session *store.Session) error {
		fresh = nil
		for _, m := range messages {
			if t.seqOf(place.Channel, idsBucket, m.ID) != 0 || slices.Contains(session.Erased, m.ID) {
				continue
			}
			if session.Conversation == 0 {
				session.Conversation, session.Lang = session.Last+1, lang
			}
			session.Unheeded = false
			if err := t.appendMessage(session, &m); err != nil {
				return err
			}
			fresh = append(fresh, m)
		}
		return nil
	})
	return session, fresh, err
}

func (s *boltStore) SaveReply(ctx context.Context, channel string, epoch int64, reply store.Message) (store.Message, error) {
	var saved store.Message
	_, err := s.updateChannel(ctx, store.Place{Channel: channel}, func(t txn, session *store.Session) error {
		if session.Epoch != epoch || !t.hasSession(channel) {
			return store.ErrStale
		}
		if saved = reply; saved.Seq == 0 {
			if saved.Unprompted {
				session.Conversation, session.Unheeded = cmp.Or(session.Conversation, session.Last+1), true
			}
			return t.appendMessage(session, &saved)
		}
		return t.putMessage(session, saved)
	})
	if err != nil {
		return reply, err
	}
	return saved, nil
}

func (s *boltStore) Import(ctx context.Context, channel string, messages []store.Message) (added int, err error) {
	_, err = s.updateChannel(ctx, store.Place{Channel: channel}, func(t txn, session *store.Session) error {
		added = 0
		if err := t.fold(session, session.Last); err != nil {
			return err
		}
		ids := map[string]int64{}
		conversation := int64(-1)
		for _, m := range messages {
			known, err := t.message(channel, m.ID)
			if err != nil {
				return err
			} else if known.Seq != 0 && known.Text != m.Text {
				return fmt.Errorf("the id %q is already that of another message in the channel", m.ID)
			} else if known.Seq != 0 || ids[m.ID] != 0 {
				continue
			}
			if m.Conversation != conversation {
				conversation, session.Conversation = m.Conversation, session.Last+1
			}
			number(session, &m)
			ids[m.ID] = m.Seq
			if err := errors.Join(t.putIn(channel, messagesBucket, m.Seq, m), t.notePerson(m.Author, channel)); err != nil {
				return err
			}
		}
		// Out of order, each of a transaction's keys would shift all the others.
		for _, id := range slices.Sorted(maps.Keys(ids)) {
			if err := t.putID(channel, idsBucket, id, ids[id]); err != nil {
				return err
			}
		}
		added, session.Conversation, session.Cut, session.Folded = len(ids), 0, session.Last, session.Last
		return nil
	})
	return added, err
}

func (s *boltStore) Messages(ctx context.Context, channel string, first, last int64) ([]store.Message, error) {
	return list[store.Message](ctx, s, channel, messagesBucket, first, last)
}

func (s *boltStore) Message(ctx context.Context, channel, id string) (m store.Message, err error) {
	err = s.view(ctx, func(t txn) (err error) {
		m, err = t.message(channel, id)
		return err
	})
	return m, err
}

func (t txn) message(channel, id string) (m store.Message, err error) {
	err = t.get(t.existing(channel, messagesBucket), seqKey(t.seqOf(channel, idsBucket, id)), &m)
	return m, err
}

func (t txn) messages(channel string, first, last int64) ([]store.Message, error) {
	return between[store.Message](t, channel, messagesBucket, first, last)
}

// seqOf returns the Seq that a bucket gives an id, or zero.
func (t txn) seqOf(channel string, bucket []byte, id string) int64 {
	if ids := t.existing(channel, bucket); ids != nil {
		if key := ids.Get([]byte(id)); key != nil {
			return keySeq(key)
		}
	}
	return 0
}

func (t txn) putID(channel string, bucket []byte, id string, seq int64) error {
	ids, err := t.ensure(channel, bucket)
	if err != nil || t.seqOf(channel, bucket, id) != 0 {
		return err
	}
	return ids.Put([]byte(id), seqKey(seq))
}

// number makes a message the session's newest.
func number(session *store.Session, m *store.Message) {
	session.Last++
	m.Seq, m.Conversation = session.Last, session.Conversation
	if noteAge(session, m.Time); m.Time.After(session.Active) {
		session.Active = m.Time
	}
}

func noteAge(session *store.Session, t time.Time) {
	if session.Oldest.IsZero() || t.Before(session.Oldest) {
		session.Oldest = t
	}
}

func (t txn) appendMessage(session *store.Session, m *store.Message) error {
	number(session, m)
	return t.putMessage(session, *m)
}

func (t txn) putMessage(session *store.Session, m store.Message) error {
	err := errors.Join(t.putIn(session.Channel, messagesBucket, m.Seq, m), t.notePerson(m.Author, session.Channel), t.noteOrigins(session, m.Echoes, m.Seq))
	for _, id := range m.IDs() {
		err = errors.Join(err, t.putID(session.Channel, idsBucket, id, m.Seq))
	}
	return err
}

func (t txn) notePerson(person, channel string) error {
	if person == "" {
		return nil
	}
	return mark(t.Bucket(peopleBucket), joined(person, channel))
}

// noteOrigins lets an erasure find its way to a record that echoes others.
func (t txn) noteOrigins(session *store.Session, origins []store.Origin, seq int64) (err error) {
	for _, o := range origins {
		if o.Channel != session.Channel {
			if !slices.Contains(session.Borrows, o.Channel) {
				session.Borrows = append(session.Borrows, o.Channel)
			}
			continue
		}
		if err = errors.Join(err, t.notePerson(o.Person, o.Channel)); o.ID != "" {
			err = errors.Join(err, t.putID(o.Channel, echoedBucket, o.ID, seq))
		}
	}
	return err
}

func (t txn) hasMessagesFrom(channel string, first int64) bool {
	b := t.existing(channel, messagesBucket)
	if b == nil {
		return false
	}
	key, _ := b.Cursor().Seek(seqKey(first))
	return key != nil
}
