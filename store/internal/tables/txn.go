package tables

import (
	"bytes"
	"encoding/binary"

	"omen/store/internal/seal"
)

// txn reads and writes records. After its first error it does nothing more, and
// the transaction fails with that error.
type txn struct {
	tx     Tx
	codec  seal.Codec
	writes bool
	err    error
}

func (t *txn) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *txn) do(step func() error) {
	if t.err == nil {
		t.fail(step())
	}
}

func (t *txn) lock(name string) {
	if t.writes {
		t.do(func() error { return t.tx.Lock(name) })
	}
}

func (t *txn) scrub() { t.do(t.tx.Scrub) }

func (t *txn) raw(table Table, owner string, key []byte) (value []byte) {
	t.do(func() (err error) {
		value, err = t.tx.Get(table, owner, key)
		return err
	})
	return value
}

func (t *txn) has(table Table, owner string, key []byte) bool { return t.raw(table, owner, key) != nil }

func (t *txn) putRaw(table Table, owner string, key, value []byte) {
	t.do(func() error { return t.tx.Put(table, Row{owner, key, value}) })
}

// mark adds a row that carries no value.
func (t *txn) mark(table Table, owner, key string) { t.putRaw(table, owner, []byte(key), []byte{1}) }

func (t *txn) put(table Table, owner string, key []byte, record any) {
	value, err := t.codec.Encode(record)
	t.fail(err)
	t.putRaw(table, owner, key, value)
}

func (t *txn) remove(table Table, owner string, key []byte) {
	t.do(func() error { return t.tx.Delete(table, owner, key) })
}

func (t *txn) clear(owner string, all ...Table) {
	for _, table := range all {
		t.do(func() error { return t.tx.Clear(table, owner) })
	}
}

func (t *txn) scan(table Table, span Span, visit func(Row)) {
	t.do(func() error {
		return t.tx.Scan(table, span, func(row Row) error {
			visit(row)
			return t.err
		})
	})
}

func (t *txn) rows(table Table, span Span) (rows []Row) {
	t.scan(table, span, func(row Row) { rows = append(rows, Row{row.Owner, bytes.Clone(row.Key), bytes.Clone(row.Value)}) })
	return rows
}

func (t *txn) keys(table Table, owner string) (keys []string) {
	t.scan(table, Span{Owner: owner}, func(row Row) { keys = append(keys, string(row.Key)) })
	return keys
}

func decode[T any](t *txn, value []byte) (record T) {
	if value != nil {
		t.fail(t.codec.Decode(value, &record))
	}
	return record
}

// get returns the zero record if there is none.
func get[T any](t *txn, table Table, owner string, key []byte) T {
	return decode[T](t, t.raw(table, owner, key))
}

func list[T any](t *txn, table Table, span Span) (records []T) {
	t.scan(table, span, func(row Row) { records = append(records, decode[T](t, row.Value)) })
	return records
}

func between(channel string, first, last int64) Span {
	return Span{Owner: channel, From: seqKey(max(first, 0)), To: seqKey(last)}
}

func seqKey(seq int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(seq)) }
func keySeq(key []byte) int64 { return int64(binary.BigEndian.Uint64(key)) }
