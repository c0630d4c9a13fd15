// Package bolt keeps the store in one bbolt file.
package bolt

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"omen/store"
)

// Top-level buckets.
var (
	metaBucket     = []byte("meta")
	serversBucket  = []byte("servers")  // server id: store.Server
	sessionsBucket = []byte("sessions") // channel id: store.Session
	openBucket     = []byte("open")     // channel id: time of the last message of its open conversation
	jobsBucket     = []byte("jobs")     // channel id, 0, last Seq: store.Job
	channelsBucket = []byte("channels") // channel id: a bucket of the buckets below
)

// Buckets of one channel.
var (
	messagesBucket  = []byte("messages")  // Seq: store.Message
	idsBucket       = []byte("ids")       // message or post id: Seq
	summariesBucket = []byte("summaries") // last Seq: store.Summary
)

var versionKey = []byte("version")

// migrations[n] brings a file from format n to n+1. A new file is format 0.
var migrations = []func(*bbolt.Tx) error{
	func(tx *bbolt.Tx) error {
		for _, name := range [][]byte{metaBucket, serversBucket, sessionsBucket, openBucket, jobsBucket, channelsBucket} {
			if _, err := tx.CreateBucket(name); err != nil {
				return err
			}
		}
		return nil
	},
}

type boltStore struct {
	db     *bbolt.DB
	writes writeQueue
}

// Open opens or creates the file at path and brings it to the current format.
func Open(path string) (store.Store, error) {
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: time.Second})
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, fmt.Errorf("%s: %w", path, store.ErrInUse)
	case errors.Is(err, bolterrors.ErrInvalid):
		return nil, fmt.Errorf("%s is not an Omen store", path)
	case err != nil:
		return nil, fmt.Errorf("open the store: %w", err)
	}
	if err := migrate(db); err != nil {
		db.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &boltStore{db: db}, nil
}

func (s *boltStore) Close() error { return s.db.Close() }

func migrate(db *bbolt.DB) error {
	var version int
	err := db.View(func(tx *bbolt.Tx) (err error) {
		if version, err = formatOf(tx); err != nil || version == 0 || version >= len(migrations) {
			return err
		}
		return tx.CopyFile(fmt.Sprintf("%s.v%d", db.Path(), version), 0o600)
	})
	switch {
	case err != nil:
		return err
	case version > len(migrations):
		return fmt.Errorf("a newer Omen wrote this store (format %d; this one reads up to %d): upgrade Omen", version, len(migrations))
	case version == len(migrations):
		return nil
	}
	return db.Update(func(tx *bbolt.Tx) error {
		for ; version < len(migrations); version++ {
			if err := migrations[version](tx); err != nil {
				return fmt.Errorf("migrate to format %d: %w", version+1, err)
			}
		}
		return tx.Bucket(metaBucket).Put(versionKey, []byte(strconv.Itoa(version)))
	})
}

func formatOf(tx *bbolt.Tx) (int, error) {
	if first, _ := tx.Cursor().First(); first == nil {
		return 0, nil
	}
	if meta := tx.Bucket(metaBucket); meta != nil {
		if version, err := strconv.Atoi(string(meta.Get(versionKey))); err == nil && version > 0 {
			return version, nil
		}
	}
	return 0, errors.New("this bbolt file belongs to another program")
}
