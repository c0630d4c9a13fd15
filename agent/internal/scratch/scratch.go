// Package scratch gives trials and evaluations a store that is thrown away afterwards.
package scratch

import (
	"crypto/rand"
	"log/slog"
	"os"
	"path/filepath"

	"omen/store"
	"omen/store/bolt"
)

// File is an empty store in a temporary folder.
type File struct {
	Store store.Store
	dir   string
}

// Open uses a key that is kept nowhere, so that a file left by a crash cannot be read.
func Open() (File, error) {
	dir, err := os.MkdirTemp("", "omen-try")
	if err != nil {
		return File{}, err
	}
	key := make([]byte, 32)
	rand.Read(key)
	records, err := bolt.Open(filepath.Join(dir, "try.db"), bolt.Options{Key: key, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		os.RemoveAll(dir)
		return File{}, err
	}
	return File{records, dir}, nil
}

// Discard closes the store and deletes it.
func (f File) Discard() {
	f.Store.Close()
	os.RemoveAll(f.dir)
}
