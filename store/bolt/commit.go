package bolt

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"go.etcd.io/bbolt"
)

// writeQueue lets the writes that arrive during one commit share the next.
// bbolt's own Batch would make a lone write wait for company.
type writeQueue struct {
	committing sync.Mutex
	mu         sync.Mutex
	waiting    []*write
}

type write struct {
	apply func(txn) error
	err   error
}

// update runs apply in a synced transaction, again if a companion fails.
func (s *boltStore) update(ctx context.Context, apply func(txn) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	q, w := &s.writes, &write{apply: apply}
	q.mu.Lock()
	q.waiting = append(q.waiting, w)
	q.mu.Unlock()

	// Whoever gets the lock commits for all who wait. By our turn, w is either
	// done or still in the queue.
	q.committing.Lock()
	defer q.committing.Unlock()
	q.mu.Lock()
	var batch []*write
	if slices.Contains(q.waiting, w) {
		batch, q.waiting = q.waiting, nil
	}
	q.mu.Unlock()
	s.commit(batch)
	return w.err
}

func (s *boltStore) commit(batch []*write) {
	for len(batch) > 0 {
		failed := -1
		err := s.db.Update(func(tx *bbolt.Tx) error {
			for i, w := range batch {
				if err := w.run(txn{tx, s.codec}); err != nil {
					failed = i
					return err
				}
			}
			if isDirty(tx) {
				s.scheduleScrub()
			}
			return nil
		})
		if failed < 0 {
			for _, w := range batch {
				w.err = err
			}
			return
		}
		batch[failed].err = err
		batch = slices.Delete(batch, failed, failed+1)
	}
}

// run turns a panic into an error, or the write's companions would take the
// lost transaction for a success.
func (w *write) run(t txn) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("write to the store: %v", r)
		}
	}()
	return w.apply(t)
}
