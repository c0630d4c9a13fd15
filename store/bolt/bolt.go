// Package bolt keeps the store in one bbolt file.
package bolt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"omen/internal/i18n"
	"omen/store"
	"omen/store/internal/seal"
	"omen/store/internal/tables"
)

var textNotOpened = i18n.Text{EN: "open the store: %w", JA: "データストアを開けません：%w"}

// Options are the settings of a store.
type Options struct {
	// Key, of 32 bytes, encrypts all stored text. A plain store is converted.
	Key []byte
	// Log is told of faults in the store's own upkeep.
	Log *slog.Logger
}

// file implements tables.Backend.
type file struct {
	path   string
	log    *slog.Logger
	writes writeQueue

	isReadable recordCheck
	// damage is set once the file is known to be damaged.
	damage atomic.Pointer[damageError]
	// inService is set when Open succeeds. Until then, Open's caller reports any damage.
	inService bool

	// Replacing db takes both this and the writes' commit lock, so holding
	// either keeps it in place.
	swap sync.RWMutex
	db   *bbolt.DB

	// These are under the commit lock.
	scrubTimer *time.Timer
	closed     bool
}

// inspectAtOpen is the size up to which Open reads a whole file. Damage deep in a
// larger file is found when it is met, so that a start does not grow with the store.
const inspectAtOpen = 8 << 20

// lockTimeout is how long to wait for another process to let go of the file.
const lockTimeout = time.Second

// Open opens or creates the file at path and brings it to the current format.
// A file that is found to be damaged, then or later, is not changed any further.
func Open(path string, options Options) (store.Store, error) {
	codec, err := seal.New(options.Key)
	if err != nil {
		return nil, err
	}
	db, err := openFile(path)
	if err != nil {
		return nil, err
	}
	f := &file{db: db, log: cmp.Or(options.Log, slog.Default()), isReadable: readableWith(codec)}
	opened, err := f.prepare(path, options.Key)
	if err != nil {
		// Damage can pass for a wrong key, or for another program's file.
		if damage := f.noteDamage(checkPages(path, anyRecord)); isDamage(damage) {
			err = damage
		} else if !isDamage(err) {
			err = fmt.Errorf("%s: %w", path, err)
		}
		f.closeDB()
		return nil, err
	}
	return opened, nil
}

// prepare checks, migrates and compacts a newly opened file. It leaves a file that it refuses untouched.
func (f *file) prepare(path string, key []byte) (_ store.Store, err error) {
	// A compacted copy must replace the file itself, not a link to it.
	if f.path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, err
	}
	version, err := f.format()
	if err != nil {
		return nil, err
	}
	opened, err := tables.Open(context.Background(), f, key, func() error { return f.inspectAndMigrate(version) })
	if err != nil {
		return nil, err
	}
	f.scrubOrLog()
	f.writes.committing.Lock()
	defer f.writes.committing.Unlock()
	f.inService = true
	return opened, f.knownDamage()
}

func (f *file) inspectAndMigrate(version int) error {
	info, err := os.Stat(f.path)
	if err != nil {
		return err
	}
	if info.Size() <= inspectAtOpen || version < len(migrations) {
		if err := f.lockAndInspect(); err != nil {
			return err
		}
	}
	return f.migrate(version)
}

func (f *file) View(ctx context.Context, read func(tables.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	f.swap.RLock()
	err := f.view(func(tx *bbolt.Tx) error { return read(rows{tx}) })
	f.swap.RUnlock()
	if suggestsDamage(err) {
		return cmp.Or(f.lockAndInspect(), err)
	}
	return err
}

// Read is View, as a file has no round trips to save.
func (f *file) Read(ctx context.Context, read func(tables.Tx) error) error { return f.View(ctx, read) }

func openFile(path string) (*bbolt.DB, error) {
	if err := checkBeforeOpening(path); err != nil {
		return nil, err
	}
	var handle *os.File
	openAndKeepHandle := func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		handle, err = os.OpenFile(name, flag, mode)
		return handle, err
	}
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: lockTimeout, OpenFile: openAndKeepHandle})
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, fmt.Errorf("%s: %w", path, store.ErrInUse)
	case err != nil:
		return nil, i18n.Errorf(textNotOpened, err)
	}
	// The lock may have come free only because its holder replaced the file.
	opened, _ := handle.Stat()
	if current, _ := os.Stat(path); !os.SameFile(opened, current) {
		db.Close()
		return openFile(path)
	}
	return db, nil
}

// checkBeforeOpening finds the damage on which bbolt.Open would panic.
func checkBeforeOpening(path string) error {
	if info, err := os.Stat(path); err != nil || info.IsDir() || info.Size() == 0 {
		return nil // bbolt creates the file, or says why it cannot.
	}
	// A read-only open reads no more than the headers, and its lock keeps writers away.
	reader, err := bbolt.Open(path, 0, &bbolt.Options{ReadOnly: true, Timeout: lockTimeout})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return fmt.Errorf("%s: %w", path, store.ErrInUse)
	}
	if err == nil {
		defer reader.Close()
	}
	return checkFreeList(path)
}

func (f *file) Close() error {
	f.writes.committing.Lock()
	defer f.writes.committing.Unlock()
	if f.closed {
		return nil
	}
	err := f.scrub()
	f.closed = true
	return errors.Join(err, f.closeDB())
}

// closeDB does not wait long for a damaged file, as a panic may have left bbolt locked.
func (f *file) closeDB() error {
	if f.knownDamage() == nil {
		return f.db.Close()
	}
	closed := make(chan error, 1)
	go func() { closed <- f.db.Close() }()
	select {
	case err := <-closed:
		return err
	case <-time.After(100 * time.Millisecond):
		return nil
	}
}
