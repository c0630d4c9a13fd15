package bolt

import (
	"bytes"
	"errors"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"omen/store/internal/tables"
)

// A table is a top-level bucket, in which a zero byte joins owner and key. A
// channel's own tables are buckets under its id in this one, so that the cost of
// a turn does not grow with the other channels.
var channelsBucket = []byte("channels")

// rows implements tables.Tx.
type rows struct{ tx *bbolt.Tx }

// Lock has nothing to do, as bbolt runs one write at a time.
func (rows) Lock(string) error { return nil }

// bucket returns nil until the table has had a row.
func (r rows) bucket(t tables.Table, owner string) *bbolt.Bucket {
	if t.Shape != tables.OfChannel {
		return r.tx.Bucket([]byte(t.Name))
	}
	if channel := r.channel(owner); channel != nil {
		return channel.Bucket([]byte(t.Name))
	}
	return nil
}

func (r rows) channel(id string) *bbolt.Bucket {
	if all := r.tx.Bucket(channelsBucket); all != nil {
		return all.Bucket([]byte(id))
	}
	return nil
}

func (r rows) create(t tables.Table, owner string) (*bbolt.Bucket, error) {
	if t.Shape != tables.OfChannel {
		return r.tx.CreateBucket([]byte(t.Name))
	}
	channel, err := r.tx.Bucket(channelsBucket).CreateBucketIfNotExists([]byte(owner))
	if err != nil {
		return nil, err
	}
	return channel.CreateBucket([]byte(t.Name))
}

func keyOf(t tables.Table, owner string, key []byte) []byte {
	switch t.Shape {
	case tables.Single:
		return []byte(owner)
	case tables.Keyed:
		return append([]byte(owner+"\x00"), key...)
	}
	return key
}

func (r rows) Get(t tables.Table, owner string, key []byte) ([]byte, error) {
	if b := r.bucket(t, owner); b != nil {
		return b.Get(keyOf(t, owner, key)), nil
	}
	return nil, nil
}

func (r rows) Put(t tables.Table, row tables.Row) (err error) {
	b := r.bucket(t, row.Owner)
	key := keyOf(t, row.Owner, row.Key)
	if b == nil {
		if b, err = r.create(t, row.Owner); err != nil {
			return err
		}
	}
	if !t.Sealed && bytes.Equal(b.Get(key), row.Value) { // putting it again would rewrite a page
		return nil
	}
	if t.Shape == tables.OfChannel {
		b.FillPercent = 0.9 // rows are mostly added at the end
	}
	return b.Put(key, row.Value)
}

func (r rows) Delete(t tables.Table, owner string, key []byte) error {
	if b := r.bucket(t, owner); b != nil {
		return b.Delete(keyOf(t, owner, key))
	}
	return nil
}

func (r rows) Clear(t tables.Table, owner string) error {
	switch t.Shape {
	case tables.Single:
		return r.Delete(t, owner, nil)
	case tables.Keyed:
		return r.clearKeyed(t, owner)
	}
	return r.clearOfChannel(t, owner)
}

func (r rows) clearKeyed(t tables.Table, owner string) error {
	var keys [][]byte
	err := r.Scan(t, tables.Span{Owner: owner}, func(row tables.Row) error {
		keys = append(keys, bytes.Clone(row.Key))
		return nil
	})
	for _, key := range keys {
		err = errors.Join(err, r.Delete(t, owner, key))
	}
	return err
}

// clearOfChannel also removes the channel's own bucket, once that is empty.
func (r rows) clearOfChannel(t tables.Table, owner string) error {
	channel := r.channel(owner)
	if channel == nil {
		return nil
	}
	err := channel.DeleteBucket([]byte(t.Name))
	if errors.Is(err, bolterrors.ErrBucketNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	if first, _ := channel.Cursor().First(); first != nil {
		return nil
	}
	return r.tx.Bucket(channelsBucket).DeleteBucket([]byte(owner))
}

func (r rows) Scan(t tables.Table, span tables.Span, visit func(tables.Row) error) error {
	if all := r.tx.Bucket(channelsBucket); t.Shape == tables.OfChannel && span.Owner == "" && all != nil {
		return all.ForEachBucket(func(id []byte) error { return r.Scan(t, tables.Span{Owner: string(id)}, visit) })
	}
	b := r.bucket(t, span.Owner)
	if b == nil {
		return nil
	}
	c := b.Cursor()
	next := c.Next
	var prefix []byte
	key, value := c.First()
	if span.Last > 0 && key != nil { // Last never returns on a bucket that this transaction has emptied
		next = c.Prev
		key, value = c.Last()
	} else if span.Owner != "" {
		prefix = keyOf(t, span.Owner, nil)
		key, value = c.Seek(keyOf(t, span.Owner, span.From))
	}
	for n := 0; key != nil && bytes.HasPrefix(key, prefix) && (span.Last == 0 || n < span.Last); n++ {
		row := tables.Row{Owner: span.Owner, Key: key, Value: value}
		if t.Shape != tables.OfChannel {
			owner, rest, _ := bytes.Cut(key, []byte{0})
			row.Owner = string(owner)
			row.Key = rest
		}
		if span.To != nil && bytes.Compare(row.Key, span.To) > 0 {
			break
		}
		if err := visit(row); err != nil {
			return err
		}
		key, value = next()
	}
	return nil
}

func (r rows) Scrub() error { return r.tx.Bucket(metaBucket).Put(dirtyKey, []byte{1}) }
