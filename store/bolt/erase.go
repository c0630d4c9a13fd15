package bolt

import (
	"bytes"
	"context"
	"errors"

	bolterrors "go.etcd.io/bbolt/errors"

	"omen/store"
)

// tombstones is how many erased ids a session keeps. Discord replays only the
// events of a short disconnection.
const tombstones = 32

func (s *boltStore) Erase(ctx context.Context, channel string) error {
	return s.update(ctx, func(t txn) error {
		session, err := t.session(store.Place{Channel: channel})
		if err != nil || session.Last == 0 {
			return err
		}
		recent, err := t.messages(channel, max(session.Last-tombstones, 0)+1, store.End)
		if err != nil {
			return err
		}
		for _, m := range recent {
			session.Erased = append(session.Erased, idsOf(m)...)
		}
		session.Erased = session.Erased[max(len(session.Erased)-tombstones, 0):]

		jobs, prefix := t.Bucket(jobsBucket).Cursor(), jobPrefix(channel)
		for key, _ := jobs.Seek(prefix); bytes.HasPrefix(key, prefix); key, _ = jobs.Seek(prefix) {
			if err := jobs.Delete(); err != nil {
				return err
			}
		}
		if err := t.Bucket(channelsBucket).DeleteBucket([]byte(channel)); err != nil && !errors.Is(err, bolterrors.ErrBucketNotFound) {
			return err
		}
		return t.putSession(store.Session{
			Place: session.Place, Settings: session.Settings, Epoch: session.Epoch + 1, Erased: session.Erased,
			Last: session.Last, Folded: session.Last, Cut: session.Last,
		})
	})
}
