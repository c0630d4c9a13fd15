package bolt

import (
	"cmp"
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

func isDirty(tx *bbolt.Tx) bool { return tx.Bucket(metaBucket).Get(dirtyKey) != nil }

// scheduleScrub and scrub need the commit lock.
func (f *file) scheduleScrub() {
	if f.scrubTimer == nil {
		f.scrubTimer = time.AfterFunc(scrubAfter, f.scrubOrLog)
	}
}

func (f *file) scrubOrLog() {
	f.writes.committing.Lock()
	defer f.writes.committing.Unlock()
	if f.closed {
		return
	}
	if f.isBeingCopied() { // replacing the file would hold everything up until that is done
		f.scrubTimer = time.AfterFunc(time.Minute, f.scrubOrLog)
		return
	}
	if err := f.scrub(); err != nil && !isDamage(err) {
		f.log.Error("erased text is still in the store's file; trying again later", "error", err)
		f.scheduleScrub()
	}
}

// isBeingCopied reports whether readers have held the file for 200 ms, as a copy does.
func (f *file) isBeingCopied() bool {
	for range 200 {
		if f.swap.TryLock() {
			f.swap.Unlock()
			return false
		}
		time.Sleep(time.Millisecond)
	}
	return true
}

// scrub replaces a dirty file with a compact copy. Reads go on meanwhile.
// A crash at any point leaves a whole
// file under the store's name: the old one, still marked, or the new.
func (f *file) scrub() (err error) {
	if f.scrubTimer != nil {
		f.scrubTimer.Stop()
		f.scrubTimer = nil
	}
	dirty := false
	err = f.view(func(tx *bbolt.Tx) error {
		dirty = isDirty(tx)
		return nil
	})
	if suggestsDamage(err) {
		return cmp.Or(f.inspect(), err)
	}
	if err != nil || !dirty {
		return err
	}
	// A copy of damaged pages could lose rows unnoticed. Records are copied as they are, so they need no check.
	if err := f.noteDamage(checkPages(f.path, anyRecord)); err != nil {
		return err
	}
	if err := f.removeOldFormats(); err != nil {
		return err
	}
	draft := f.path + ".compact"
	os.Remove(draft) // a crash may have left one
	defer os.Remove(draft)
	fresh, err := bbolt.Open(draft, 0o600, &bbolt.Options{NoSync: true, Timeout: lockTimeout})
	if err != nil {
		return fmt.Errorf("compact the store, which needs a writable folder: %w", err)
	}
	if err = f.guard(func() error { return bbolt.Compact(fresh, f.db, 16<<20) }); err == nil {
		fresh.NoSync = false
		err = fresh.Update(func(tx *bbolt.Tx) error { return tx.Bucket(metaBucket).Delete(dirtyKey) })
	}
	if err != nil {
		fresh.Close()
		return fmt.Errorf("compact the store, which needs room for a copy: %w", err)
	}
	return f.replaceWith(fresh)
}

func (f *file) replaceWith(fresh *bbolt.DB) error {
	f.swap.Lock()
	defer f.swap.Unlock()
	draft := fresh.Path()
	// With both files open and locked, no other process can slip in.
	if os.Rename(draft, f.path) == nil {
		old := f.db
		f.db = fresh
		if folder, err := os.Open(filepath.Dir(f.path)); err == nil {
			folder.Sync() // not every file system can
			folder.Close()
		}
		return old.Close()
	}
	// Windows renames only closed files.
	err := errors.Join(fresh.Close(), f.db.Close())
	if err == nil {
		err = os.Rename(draft, f.path)
	}
	db, reopenErr := openFile(f.path)
	if reopenErr == nil {
		f.db = db
	}
	return errors.Join(err, reopenErr)
}
