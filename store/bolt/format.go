package bolt

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"go.etcd.io/bbolt"

	"omen/store"
)

// Keys of the meta bucket.
var (
	versionKey = []byte("version")
	// sealKey holds a sealed record, by which a key is known to be right.
	sealKey = []byte("seal")
	// dirtyKey is there while erased bytes may remain in the file.
	dirtyKey = []byte("dirty")
)

// migrations[n] brings a file from format n to n+1. A new file is format 0.
var migrations = []func(txn) error{
	func(t txn) error {
		for _, name := range [][]byte{metaBucket, serversBucket, sessionsBucket, jobsBucket, channelsBucket, openBucket, membersBucket, peopleBucket} {
			if _, err := t.CreateBucket(name); err != nil {
				return err
			}
		}
		return nil
	},
	func(t txn) error {
		for _, name := range [][]byte{livesBucket, speakingBucket} {
			if _, err := t.CreateBucket(name); err != nil {
				return err
			}
		}
		return nil
	},
}

// upgrade migrates the file and seals it, as need be. A file that it refuses is
// left untouched.
func (s *boltStore) upgrade() error {
	var version int
	var sealed bool
	err := s.db.View(func(tx *bbolt.Tx) (err error) {
		if version, err = formatOf(tx); err != nil || version == 0 {
			return err
		}
		if version > len(migrations) {
			return fmt.Errorf("a newer Omen wrote this store (format %d; this one reads up to %d): upgrade Omen", version, len(migrations))
		}
		proof := tx.Bucket(metaBucket).Get(sealKey)
		if sealed = proof != nil; sealed && (!s.codec.Sealed() || s.codec.Decode(proof, new(string)) != nil) {
			return store.ErrKey
		}
		if version < len(migrations) {
			return tx.CopyFile(fmt.Sprintf("%s.v%d", s.path, version), 0o600)
		}
		return nil
	})
	if err != nil || version == len(migrations) && sealed == s.codec.Sealed() {
		return err
	}
	return s.db.Update(func(tx *bbolt.Tx) error {
		t := txn{Tx: tx}
		if sealed {
			t.codec = s.codec
		}
		isNew := version == 0
		for ; version < len(migrations); version++ {
			if err := migrations[version](t); err != nil {
				return fmt.Errorf("migrate to format %d: %w", version+1, err)
			}
		}
		if t.codec = s.codec; !sealed && s.codec.Sealed() {
			if err := t.sealAll(isNew); err != nil {
				return fmt.Errorf("encrypt: %w", err)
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

// sealAll encrypts every record of a plain store.
func (t txn) sealAll(isNew bool) error {
	buckets := []*bbolt.Bucket{t.Bucket(serversBucket), t.Bucket(sessionsBucket), t.Bucket(jobsBucket), t.Bucket(livesBucket)}
	for _, channel := range keysUnder(t.Bucket(channelsBucket), nil) {
		for _, name := range [][]byte{messagesBucket, summariesBucket, factsBucket, embeddingsBucket} {
			buckets = append(buckets, t.existing(channel, name))
		}
	}
	for _, b := range buckets {
		for _, key := range keysUnder(b, nil) {
			if err := t.put(b, []byte(key), json.RawMessage(b.Get([]byte(key)))); err != nil {
				return err
			}
		}
	}
	if err := t.put(t.Bucket(metaBucket), sealKey, "sealed"); err != nil || isNew {
		return err
	}
	return t.markDirty()
}
