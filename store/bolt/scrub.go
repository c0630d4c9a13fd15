package bolt

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"go.etcd.io/bbolt"
)

// bbolt leaves deleted bytes in its free pages. Only a copy of the live records
// to a new file is rid of them.

// scrubAfter lets a run of erasures share one copy.
const scrubAfter = 5 * time.Minute

func (t txn) markDirty() error { return t.Bucket(metaBucket).Put(dirtyKey, []byte{1}) }

func isDirty(tx *bbolt.Tx) bool { return tx.Bucket(metaBucket).Get(dirtyKey) != nil }

// scheduleScrub and scrub need the commit lock.
func (s *boltStore) scheduleScrub() {
	if s.scrubTimer == nil {
		s.scrubTimer = time.AfterFunc(scrubAfter, s.scrubOrLog)
	}
}

func (s *boltStore) scrubOrLog() {
	s.writes.committing.Lock()
	defer s.writes.committing.Unlock()
	if s.closed {
		return
	}
	if err := s.scrub(); err != nil {
		s.log.Error("erased text is still in the store's file; trying again later", "error", err)
		s.scheduleScrub()
	}
}

// scrub lets reads go on during the copy. A crash at any point leaves a whole
// file under the store's name: the old one, still marked, or the new.
func (s *boltStore) scrub() (err error) {
	if s.scrubTimer != nil {
		s.scrubTimer.Stop()
		s.scrubTimer = nil
	}
	dirty := false
	if err := s.db.View(func(tx *bbolt.Tx) error { dirty = isDirty(tx); return nil }); err != nil || !dirty {
		return err
	}
	draft := s.path + ".compact"
	os.Remove(draft) // a crash may have left one
	defer os.Remove(draft)
	fresh, err := bbolt.Open(draft, 0o600, &bbolt.Options{NoSync: true, Timeout: time.Second})
	if err != nil {
		return fmt.Errorf("compact the store, which needs a writable folder: %w", err)
	}
	if err = bbolt.Compact(fresh, s.db, 16<<20); err == nil {
		fresh.NoSync = false
		err = fresh.Update(func(tx *bbolt.Tx) error { return tx.Bucket(metaBucket).Delete(dirtyKey) })
	}
	if err != nil {
		fresh.Close()
		return fmt.Errorf("compact the store, which needs room for a copy: %w", err)
	}
	return s.replaceWith(fresh)
}

func (s *boltStore) replaceWith(fresh *bbolt.DB) error {
	s.swap.Lock()
	defer s.swap.Unlock()
	draft := fresh.Path()
	// With both files open and locked, no other process can slip in.
	if os.Rename(draft, s.path) == nil {
		old := s.db
		s.db = fresh
		if folder, err := os.Open(filepath.Dir(s.path)); err == nil {
			folder.Sync() // not every file system can
			folder.Close()
		}
		return old.Close()
	}
	// Windows renames only closed files.
	err := errors.Join(fresh.Close(), s.db.Close())
	if err == nil {
		err = os.Rename(draft, s.path)
	}
	db, reopenErr := openFile(s.path)
	if reopenErr == nil {
		s.db = db
	}
	return errors.Join(err, reopenErr)
}
