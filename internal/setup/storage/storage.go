// Package storage opens the store that an address names, and backs it up. An
// address is the path of a bbolt file or a postgres:// URL.
package storage

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"

	"omen/internal/setup/disk"
	"omen/store"
	"omen/store/bolt"
	"omen/store/postgres"
)

// IsPostgres reports whether the address names a PostgreSQL database.
func IsPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// IsAbsentFile reports whether the address names a file that opening would create.
func IsAbsentFile(address string) bool { return !IsPostgres(address) && !disk.Exists(address) }

// Redact returns the address without its password, for messages.
func Redact(address string) string {
	if !IsPostgres(address) {
		return address
	}
	u, err := url.Parse(address)
	if err != nil {
		return "the PostgreSQL store"
	}
	return u.Scheme + "://" + u.Host + u.Path
}

// Opened is an open store.
type Opened struct {
	store.Store
	// Cluster is nil unless several processes can share the store.
	Cluster store.Cluster
}

// Opener opens stores with one key. Its errors tell the owner what to do next.
type Opener struct {
	// Key is nil for a store that is not encrypted.
	Key []byte
	Log *slog.Logger
}

// Open opens a store for use. It refuses the remains of an unfinished copy.
func (o Opener) Open(address string) (Opened, error) {
	opened, err := o.OpenTarget(address)
	if err != nil {
		return Opened{}, err
	}
	if err := opened.Whole(context.Background()); err != nil {
		return Opened{}, errors.Join(fmt.Errorf("%s: %w", Redact(address), err), opened.Close())
	}
	return opened, nil
}

// OpenTarget opens a store to copy into, which may hold an unfinished copy.
func (o Opener) OpenTarget(address string) (Opened, error) {
	var opened Opened
	var err error
	if IsPostgres(address) {
		opened.Store, opened.Cluster, err = postgres.Open(context.Background(), address, postgres.Options{Key: o.Key, Log: o.Log})
	} else {
		opened.Store, err = bolt.Open(address, bolt.Options{Key: o.Key, Log: o.Log})
	}
	if err != nil {
		return Opened{}, o.withRemedy(address, err)
	}
	return opened, nil
}

func (o Opener) withRemedy(address string, err error) error {
	switch {
	case errors.Is(err, store.ErrInUse):
		return fmt.Errorf("%w; stop that one first, or set OMEN_STORE to another file", err)
	case errors.Is(err, store.ErrKey) && o.Key == nil:
		return fmt.Errorf("%s is encrypted, and OMEN_KEY is not set; nothing was changed", Redact(address))
	case errors.Is(err, store.ErrKey):
		return fmt.Errorf("%w; nothing was changed. Set OMEN_KEY to the key that it was made with", err)
	}
	return err
}
