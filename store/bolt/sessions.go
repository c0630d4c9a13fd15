package bolt

import (
	"context"
	"errors"
	"strings"

	"omen/store"
)

// session reads a place's session. A thread that has none gets its parent's
// settings.
func (t txn) session(place store.Place) (store.Session, error) {
	var session, parent store.Session
	sessions := t.Bucket(sessionsBucket)
	if err := t.get(sessions, []byte(place.Channel), &session); err != nil || session.Channel != "" {
		if session.Server == "" && place.Server != "" { // an import began it, knowing only the channel
			session.Place = place
		}
		return session, err
	}
	err := t.get(sessions, []byte(place.Parent), &parent)
	parent.SpeakFirst = false
	return store.Session{Place: place, Settings: parent.Settings}, err
}

// putSession stores a session and keeps the list of open conversations true.
func (t txn) putSession(session store.Session) error {
	key := []byte(session.Channel)
	members := t.Bucket(membersBucket)
	err := errors.Join(t.put(t.Bucket(sessionsBucket), key, session), mark(members, joined(session.ServerKey(), session.Channel)))
	if session.Server != "" {
		err = errors.Join(err, members.Delete(joined(store.Place{Channel: session.Channel}.ServerKey(), session.Channel)))
	}
	if session.SpeakFirst {
		err = errors.Join(err, mark(t.Bucket(speakingBucket), key))
	} else {
		err = errors.Join(err, t.Bucket(speakingBucket).Delete(key))
	}
	if err != nil {
		return err
	}
	if !session.IsTalking() {
		return t.Bucket(openBucket).Delete(key)
	}
	return t.Bucket(openBucket).Put(key, seqKey(session.Active.UnixNano()))
}

func (t txn) hasSession(channel string) bool {
	return t.Bucket(sessionsBucket).Get([]byte(channel)) != nil
}

func (t txn) dropSession(session store.Session) error {
	key := []byte(session.Channel)
	return errors.Join(t.Bucket(sessionsBucket).Delete(key), t.Bucket(openBucket).Delete(key), t.Bucket(speakingBucket).Delete(key), t.Bucket(membersBucket).Delete(joined(session.ServerKey(), session.Channel)))
}

func (t txn) sessions(server string) ([]store.Session, error) {
	return t.sessionsOf(keysUnder(t.Bucket(membersBucket), prefix(server)))
}

func (t txn) sessionsOf(channels []string) ([]store.Session, error) {
	sessions := make([]store.Session, len(channels))
	for i, channel := range channels {
		if err := t.get(t.Bucket(sessionsBucket), []byte(channel), &sessions[i]); err != nil {
			return nil, err
		}
	}
	return sessions, nil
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

func (s *boltStore) Sessions(ctx context.Context, server string) (sessions []store.Session, err error) {
	err = s.view(ctx, func(t txn) (err error) {
		sessions, err = t.sessions(server)
		return err
	})
	return sessions, err
}

func (s *boltStore) Servers(ctx context.Context) (map[string]store.Server, error) {
	servers := map[string]store.Server{}
	return servers, s.view(ctx, func(t txn) error {
		for _, key := range append(keysUnder(t.Bucket(membersBucket), nil), keysUnder(t.Bucket(serversBucket), nil)...) {
			id, _, _ := strings.Cut(key, "\x00")
			if _, seen := servers[id]; seen {
				continue
			}
			var server store.Server
			if err := t.get(t.Bucket(serversBucket), []byte(id), &server); err != nil {
				return err
			}
			servers[id] = server
		}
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
		if change(&server); server == (store.Server{}) {
			return t.Bucket(serversBucket).Delete([]byte(id))
		}
		return t.put(t.Bucket(serversBucket), []byte(id), server)
	})
	return server, err
}

func (s *boltStore) SpeakingFirst(ctx context.Context) (sessions []store.Session, err error) {
	err = s.view(ctx, func(t txn) (err error) {
		sessions, err = t.sessionsOf(keysUnder(t.Bucket(speakingBucket), nil))
		return err
	})
	return sessions, err
}

func (s *boltStore) DropServer(ctx context.Context, id string) error {
	return s.update(ctx, func(t txn) error {
		err := t.Bucket(serversBucket).Delete([]byte(id))
		for _, persona := range keysUnder(t.Bucket(livesBucket), prefix(id)) {
			err = errors.Join(err, t.Bucket(livesBucket).Delete(joined(id, persona)))
		}
		return err
	})
}

func (s *boltStore) Life(ctx context.Context, server, persona string) (life store.Life, err error) {
	err = s.view(ctx, func(t txn) error { return t.get(t.Bucket(livesBucket), joined(server, persona), &life) })
	return life, err
}

func (s *boltStore) UpdateLife(ctx context.Context, server, persona string, change func(*store.Life)) error {
	return s.update(ctx, func(t txn) error {
		var life store.Life
		if err := t.get(t.Bucket(livesBucket), joined(server, persona), &life); err != nil {
			return err
		}
		change(&life)
		return t.put(t.Bucket(livesBucket), joined(server, persona), life)
	})
}
