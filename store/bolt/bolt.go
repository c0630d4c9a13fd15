// Package bolt keeps the store in one bbolt file.
package bolt

import (
	"cmp"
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
	"omen/store/internal/seal"
)

// Top-level buckets. A zero byte joins the parts of a key.
var (
	metaBucket     = []byte("meta")
	serversBucket  = []byte("servers")  // server id: store.Server
	sessionsBucket = []byte("sessions") // channel id: store.Session
	jobsBucket     = []byte("jobs")     // channel id, last Seq: store.Job
	channelsBucket = []byte("channels") // channel id: a bucket of the buckets below
	livesBucket    = []byte("lives")    // server id, persona id: store.Life

	speakingBucket = []byte("speaking") // id of a channel in which a persona may speak first
	openBucket     = []byte("open")     // channel id: time of the last message of its open conversation
	membersBucket  = []byte("members")  // server id, channel id
	peopleBucket   = []byte("people")   // person's id, channel id
)

// Buckets of one channel.
var (
	messagesBucket   = []byte("messages")   // Seq: store.Message
	summariesBucket  = []byte("summaries")  // last Seq: store.Summary
	factsBucket      = []byte("facts")      // id: store.Fact
	embeddingsBucket = []byte("embeddings") // Seq: store.Embedding
	idsBucket        = []byte("ids")        // message or post id: Seq
	echoedBucket     = []byte("echoed")     // id of an unstored message: Seq of the first reply to echo it
)

// Options are the settings of a store.
type Options struct {
	// Key, of 32 bytes, encrypts all stored text. A plain store is converted.
	Key []byte
	// Log is told of faults in the store's own upkeep.
	Log *slog.Logger
}

type boltStore struct {
	path   string
	codec  seal.Codec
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
	codec, err := seal.New(options.Key)
	if err != nil {
		return nil, err
	}
	db, err := openFile(path)
	if err != nil {
		return nil, err
	}
	s := &boltStore{db: db, codec: codec, log: cmp.Or(options.Log, slog.Default())}
	// A compacted copy must replace the file itself, not a link to it.
	if s.path, err = filepath.EvalSymlinks(path); err == nil {
		err = s.upgrade()
	}
	if err != nil {
		db.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s.scrubOrLog()
	return s, nil
}

func openFile(path string) (*bbolt.DB, error) {
	var file *os.File
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: time.Second, OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		file, err = os.OpenFile(name, flag, mode)
		return file, err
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
	opened, _ := file.Stat()
	if current, _ := os.Stat(path); !os.SameFile(opened, current) {
		db.Close()
		return openFile(path)
	}
	return db, nil
}

func (s *boltStore) Close() error {
	s.writes.committing.Lock()
	defer s.writes.committing.Unlock()
	if s.closed {
		return nil
	}
	err := s.scrub()
	s.closed = true
	return errors.Join(err, s.db.Close())
}
