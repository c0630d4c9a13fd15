package bolt

import (
	"bytes"
	"context"
	"encoding/binary"

	"go.etcd.io/bbolt"

	"omen/store/internal/seal"
)

// txn is a transaction that reads and writes records.
type txn struct {
	*bbolt.Tx
	codec seal.Codec
}

// get leaves the record untouched if the bucket or key is absent.
func (t txn) get(b *bbolt.Bucket, key []byte, record any) error {
	if b == nil {
		return nil
	}
	value := b.Get(key)
	if value == nil {
		return nil
	}
	return t.codec.Decode(value, record)
}

func (t txn) put(b *bbolt.Bucket, key []byte, record any) error {
	value, err := t.codec.Encode(record)
	if err != nil {
		return err
	}
	return b.Put(key, value)
}

// existing returns one of a channel's buckets, or nil.
func (t txn) existing(channel string, name []byte) *bbolt.Bucket {
	if b := t.Bucket(channelsBucket).Bucket([]byte(channel)); b != nil {
		return b.Bucket(name)
	}
	return nil
}

// ensure returns one of a channel's buckets, creating it if need be.
func (t txn) ensure(channel string, name []byte) (*bbolt.Bucket, error) {
	b, err := t.Bucket(channelsBucket).CreateBucketIfNotExists([]byte(channel))
	if err != nil {
		return nil, err
	}
	return b.CreateBucketIfNotExists(name)
}

// putIn stores a record in one of a channel's numbered buckets.
func (t txn) putIn(channel string, name []byte, number int64, record any) error {
	b, err := t.ensure(channel, name)
	if err != nil {
		return err
	}
	b.FillPercent = 0.9 // records are mostly added at the end
	return t.put(b, seqKey(number), record)
}

func (t txn) remove(channel string, name, key []byte) error {
	if b := t.existing(channel, name); b != nil {
		return b.Delete(key)
	}
	return nil
}

// between returns the records numbered from first to last.
func between[T any](t txn, channel string, name []byte, first, last int64) (records []T, _ error) {
	b := t.existing(channel, name)
	if b == nil {
		return nil, nil
	}
	c := b.Cursor()
	for key, value := c.Seek(seqKey(first)); key != nil && keySeq(key) <= last; key, value = c.Next() {
		records = append(records, *new(T))
		if err := t.codec.Decode(value, &records[len(records)-1]); err != nil {
			return nil, err
		}
	}
	return records, nil
}

func list[T any](ctx context.Context, s *boltStore, channel string, name []byte, first, last int64) (records []T, err error) {
	err = s.view(ctx, func(t txn) (err error) {
		records, err = between[T](t, channel, name, first, last)
		return err
	})
	return records, err
}

// keysUnder returns the keys that have a prefix, without it.
func keysUnder(b *bbolt.Bucket, prefix []byte) (keys []string) {
	if b == nil {
		return nil
	}
	c := b.Cursor()
	for key, _ := c.Seek(prefix); key != nil && bytes.HasPrefix(key, prefix); key, _ = c.Next() {
		keys = append(keys, string(key[len(prefix):]))
	}
	return keys
}

// mark adds a key that carries no value. Putting it again would rewrite a page.
func mark(b *bbolt.Bucket, key []byte) error {
	if b.Get(key) != nil {
		return nil
	}
	return b.Put(key, []byte{1})
}

func prefix(first string) []byte         { return joined(first, "") }
func joined(first, second string) []byte { return []byte(first + "\x00" + second) }

func seqKey(seq int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(seq)) }
func keySeq(key []byte) int64 { return int64(binary.BigEndian.Uint64(key)) }

func (s *boltStore) view(ctx context.Context, read func(txn) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.swap.RLock()
	defer s.swap.RUnlock()
	return s.db.View(func(tx *bbolt.Tx) error { return read(txn{tx, s.codec}) })
}
