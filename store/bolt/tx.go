package bolt

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"go.etcd.io/bbolt"
)

// txn is a transaction that reads and writes records.
type txn struct{ *bbolt.Tx }

// encode and decode are the only way into and out of the file for a record.
func (t txn) encode(record any) ([]byte, error) { return json.Marshal(record) }

func (t txn) decode(value []byte, record any) error {
	if err := json.Unmarshal(value, record); err != nil {
		return fmt.Errorf("read a stored record: %w", err)
	}
	return nil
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
	return t.decode(value, record)
}

func (t txn) put(b *bbolt.Bucket, key []byte, record any) error {
	value, err := t.encode(record)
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

func seqKey(seq int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(seq)) }
func keySeq(key []byte) int64 { return int64(binary.BigEndian.Uint64(key)) }

func (s *boltStore) view(ctx context.Context, read func(txn) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.db.View(func(tx *bbolt.Tx) error { return read(txn{tx}) })
}

// writeQueue lets the writes that arrive during one commit share the next.
// bbolt's own Batch would make a lone write wait for company.
type writeQueue struct {
	committing sync.Mutex
	mu         sync.Mutex
	waiting    []*write
}

type write struct {
	apply func(txn) error
	err   error
}

// update runs apply in a synced transaction, again if a companion fails.
func (s *boltStore) update(ctx context.Context, apply func(txn) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	q, w := &s.writes, &write{apply: apply}
	q.mu.Lock()
	q.waiting = append(q.waiting, w)
	q.mu.Unlock()

	// Whoever gets the lock commits for all who wait. By our turn, w is either
	// done or still in the queue.
	q.committing.Lock()
	defer q.committing.Unlock()
	q.mu.Lock()
	var batch []*write
	if slices.Contains(q.waiting, w) {
		batch, q.waiting = q.waiting, nil
	}
	q.mu.Unlock()
	s.commit(batch)
	return w.err
}

func (s *boltStore) commit(batch []*write) {
	for len(batch) > 0 {
		failed := -1
		err := s.db.Update(func(tx *bbolt.Tx) error {
			for i, w := range batch {
				if err := w.run(txn{tx}); err != nil {
					failed = i
					return err
				}
			}
			return nil
		})
		if failed < 0 {
			for _, w := range batch {
				w.err = err
			}
			return
		}
		batch[failed].err = err
		batch = slices.Delete(batch, failed, failed+1)
	}
}

// run turns a panic into an error, or the write's companions would take the
// lost transaction for a success.
func (w *write) run(t txn) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("write to the store: %v", r)
		}
	}()
	return w.apply(t)
}
