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
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"omen/store"
	"omen/store/internal/tables"
)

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

	// Replacing db takes both this and the writes' commit lock, so holding
	// either keeps it in place.
	swap sync.RWMutex
	db   *bbolt.DB

	// These are under the commit lock.
	scrubTimer *time.Timer
	closed     bool
}

// Open opens or creates the file at path and brings it to the current format.
func Open(path string, options Options) (store.Store, error) {
	db, err := openFile(path)
	if err != nil {
		return nil, err
	}
	f := &file{db: db, log: cmp.Or(options.Log, slog.Default())}
	opened, err := f.prepare(path, options.Key)
	if err != nil {
		db.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f.scrubOrLog()
	return opened, nil
}

// prepare leaves a file that it refuses untouched.
func (f *file) prepare(path string, key []byte) (_ store.Store, err error) {
	// A compacted copy must replace the file itself, not a link to it.
	if f.path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, err
	}
	version, err := f.format()
	if err != nil {
		return nil, err
	}
	return tables.Open(context.Background(), f, key, func() error { return f.migrate(version) })
}

func (f *file) View(ctx context.Context, read func(tables.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	f.swap.RLock()
	defer f.swap.RUnlock()
	return f.db.View(func(tx *bbolt.Tx) error { return read(rows{tx}) })
}

// Read is View, as a file has no round trips to save.
func (f *file) Read(ctx context.Context, read func(tables.Tx) error) error { return f.View(ctx, read) }

func openFile(path string) (*bbolt.DB, error) {
	var handle *os.File
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: time.Second, OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		handle, err = os.OpenFile(name, flag, mode)
		return handle, err
	}})
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, fmt.Errorf("%s: %w", path, store.ErrInUse)
	case errors.Is(err, bolterrors.ErrInvalid):
		return nil, fmt.Errorf("%s is not an Omen store", path)
	case err != nil:
		return nil, fmt.Errorf("open the store: %w", err)
	}
	// The lock may have come free only because its holder replaced the file.
	opened, _ := handle.Stat()
	if current, _ := os.Stat(path); !os.SameFile(opened, current) {
		db.Close()
		return openFile(path)
	}
	return db, nil
}

func (f *file) Close() error {
	f.writes.committing.Lock()
	defer f.writes.committing.Unlock()
	if f.closed {
		return nil
	}
	err := f.scrub()
	f.closed = true
	return errors.Join(err, f.db.Close())
}
