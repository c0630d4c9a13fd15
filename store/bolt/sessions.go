package bolt

import (
	"context"

	"omen/store"
)

// session reads a place's session. A thread that has none gets its parent's
// settings.
func (t txn) session(place store.Place) (store.Session, error) {
	var session, parent store.Session
	sessions := t.Bucket(sessionsBucket)
	if err := t.get(sessions, []byte(place.Channel), &session); err != nil || session.Channel != "" {
		return session, err
	}
	err := t.get(sessions, []byte(place.Parent), &parent)
	return store.Session{Place: place, Settings: parent.Settings}, err
}

// putSession stores a session and keeps the list of open conversations true.
func (t txn) putSession(session store.Session) error {
	key := []byte(session.Channel)
	if err := t.put(t.Bucket(sessionsBucket), key, session); err != nil {
		return err
	}
	if session.Conversation == 0 {
		return t.Bucket(openBucket).Delete(key)
	}
	return t.Bucket(openBucket).Put(key, seqKey(session.Active.UnixNano()))
}

// updateChannel changes a session, and whatever goes with it, in one write.
func (s *boltStore) updateChannel(ctx context.Context, place store.Place, change func(txn, *store.Session) error) (session store.Session, err error) {
	err = s.update(ctx, func(t txn) (err error) {
		if session, err = t.session(place); err != nil {
			return err
		}
		if err := change(t, &session); err != nil {
			return err
		}
		return t.putSession(session)
	})
	return session, err
}

func (s *boltStore) Session(ctx context.Context, place store.Place) (session store.Session, err error) {
	err = s.view(ctx, func(t txn) (err error) {
		session, err = t.session(place)
		return err
	})
	return session, err
}

func (s *boltStore) UpdateSession(ctx context.Context, place store.Place, change func(*store.Session)) (store.Session, error) {
	return s.updateChannel(ctx, place, func(_ txn, session *store.Session) error {
		change(session)
		return nil
	})
}

func (s *boltStore) Server(ctx context.Context, id string) (server store.Server, err error) {
	err = s.view(ctx, func(t txn) error { return t.get(t.Bucket(serversBucket), []byte(id), &server) })
	return server, err
}

func (s *boltStore) UpdateServer(ctx context.Context, id string, change func(*store.Server)) (server store.Server, err error) {
	err = s.update(ctx, func(t txn) error {
		server = store.Server{}
		if err := t.get(t.Bucket(serversBucket), []byte(id), &server); err != nil {
			return err
		}
		change(&server)
		return t.put(t.Bucket(serversBucket), []byte(id), server)
	})
	return server, err
}
