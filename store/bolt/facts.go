package bolt

import (
	"context"
	"errors"

	"omen/store"
)

func (s *boltStore) Facts(ctx context.Context, channel string) ([]store.Fact, error) {
	return list[store.Fact](ctx, s, channel, factsBucket, 0, store.End)
}

func (t txn) changeFacts(session *store.Session, changes store.FactChanges) (err error) {
	for _, id := range changes.Drop {
		err = errors.Join(err, t.remove(session.Channel, factsBucket, seqKey(id)))
	}
	for _, fact := range changes.Add {
		session.Learnt++
		fact.ID = session.Learnt
		noteAge(session, fact.Time)
		err = errors.Join(err, t.putIn(session.Channel, factsBucket, fact.ID, fact), t.noteOrigins(session, fact.Echoes, fact.Last))
		for _, person := range fact.People {
			err = errors.Join(err, t.notePerson(person, session.Channel))
		}
	}
	return err
}

// updateAt refuses a change that was prepared at another revision.
func (s *boltStore) updateAt(ctx context.Context, place store.Place, revision int64, change func(txn, *store.Session) error) error {
	_, err := s.updateChannel(ctx, place, func(t txn, session *store.Session) error {
		if session.Revision != revision {
			return store.ErrStale
		}
		return change(t, session)
	})
	return err
}

func (s *boltStore) Correct(ctx context.Context, place store.Place, revision int64, c store.Correction) error {
	return s.updateAt(ctx, place, revision, func(t txn, session *store.Session) error {
		err := t.changeFacts(session, c.Facts)
		for _, summary := range c.Summaries {
			err = errors.Join(err, t.putSummary(session, summary))
		}
		for _, seq := range c.Corrected {
			var m store.Message
			if err = errors.Join(err, t.get(t.existing(place.Channel, messagesBucket), seqKey(seq), &m)); m.Seq != 0 {
				m.Corrected = true
				err = errors.Join(err, t.putMessage(session, m))
			}
		}
		return errors.Join(err, t.revise(session))
	})
}

func (s *boltStore) Embeddings(ctx context.Context, channel string, first, last int64) ([]store.Embedding, error) {
	return list[store.Embedding](ctx, s, channel, embeddingsBucket, first, last)
}

func (s *boltStore) SaveEmbeddings(ctx context.Context, channel string, revision int64, embeddings []store.Embedding) error {
	return s.updateAt(ctx, store.Place{Channel: channel}, revision, func(t txn, session *store.Session) (err error) {
		if session.Last == 0 { // the channel is gone
			return store.ErrStale
		}
		for _, e := range embeddings {
			err = errors.Join(err, t.putIn(channel, embeddingsBucket, e.Seq, e))
		}
		return err
	})
}
