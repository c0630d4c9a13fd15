package bolt

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"syscall"

	"go.etcd.io/bbolt"

	"omen/internal/i18n"
	"omen/store/internal/tables"
)

var textDiskFull = i18n.Text{
	EN: "%s cannot grow, so free some disk space; nothing stored is harmed: %w",
	JA: "%s に書き足せません。ディスクの空きを増やしてください。保存済みのデータは無事です：%w",
}

// writeQueue lets the writes that arrive during one commit share the next.
// bbolt's own Batch would delay a write that comes alone.
type writeQueue struct {
	committing sync.Mutex
	mu         sync.Mutex
	waiting    []*write
}

type write struct {
	apply func(tables.Tx) error
	err   error
}

// Update runs apply in a synced transaction, and again if another write of its batch fails.
func (f *file) Update(ctx context.Context, apply func(tables.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	q := &f.writes
	w := &write{apply: apply}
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
	f.commit(batch)
	return w.err
}

// commit runs a batch in one transaction. A write that fails gets its error, and the rest run again.
func (f *file) commit(batch []*write) {
	for len(batch) > 0 {
		failed := -1
		err := f.update(func(tx *bbolt.Tx) error {
			for i, w := range batch {
				failed = i // A panic is this write's too.
				if err := w.apply(rows{tx}); err != nil {
					return err
				}
			}
			failed = -1
			if isDirty(tx) {
				f.scheduleScrub()
			}
			return nil
		})
		if suggestsDamage(err) {
			err = cmp.Or(f.inspect(), err)
		}
		if failed < 0 {
			if isDiskFull(err) {
				err = i18n.Errorf(textDiskFull, f.path, err)
			}
			for _, w := range batch {
				w.err = err
			}
			return
		}
		batch[failed].err = err
		batch = slices.Delete(batch, failed, failed+1)
	}
}

// isDiskFull also matches text, as bbolt does not wrap the error of a file that cannot grow.
func isDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || err != nil && strings.Contains(err.Error(), "file resize error")
}
