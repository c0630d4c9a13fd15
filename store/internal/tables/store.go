package tables

import (
	"context"
	"encoding/json"

	"omen/internal/i18n"
	"omen/store"
	"omen/store/internal/seal"
)

var textNotEncrypted = i18n.Text{EN: "encrypt: %w", JA: "暗号化できません：%w"}

// Rows of meta.
const (
	// proofRow holds a sealed record, by which a key is known to be right.
	proofRow = "seal"
	// copyRow is there while a copy into the store is unfinished.
	copyRow = "copying"
)

// Store implements store.Store, and the small interfaces beside it.
type Store struct {
	Backend
	codec    seal.Codec
	spending spendQueue
}

// Open refuses a wrong key before anything is written. It then has the backend
// migrate, and encrypts a plain store if there is a key.
func Open(ctx context.Context, backend Backend, key []byte, migrate func() error) (*Store, error) {
	codec, err := seal.New(key)
	if err != nil {
		return nil, err
	}
	s := &Store{Backend: backend, codec: codec}
	sealed, err := read(ctx, s, (*txn).isSealed)
	if err == nil {
		err = migrate()
	}
	if err == nil && !sealed && codec.Sealed() {
		if err = s.update(ctx, (*txn).sealAll); err != nil {
			err = i18n.Errorf(textNotEncrypted, err)
		}
	}
	return s, err
}

func (t *txn) isSealed() bool {
	proof := t.raw(meta, proofRow, nil)
	if proof != nil && (!t.codec.Sealed() || t.codec.Decode(proof, new(string)) != nil) {
		t.fail(store.ErrKey)
	}
	return proof != nil
}

func (t *txn) sealAll() {
	t.lock(proofRow)
	if t.isSealed() { // Another process was first.
		return
	}
	for _, table := range dataTables {
		if !table.Sealed {
			continue
		}
		for i, row := range t.rows(table, Span{}) {
			t.put(table, row.Owner, row.Key, json.RawMessage(row.Value))
			if i == 0 {
				t.scrub()
			}
		}
	}
	t.put(meta, proofRow, nil, "sealed")
}

// read returns what get finds in one transaction. get may run more than once.
func read[T any](ctx context.Context, s *Store, get func(*txn) T) (result T, _ error) {
	err := s.Read(ctx, func(tx Tx) error {
		t := &txn{tx: tx, codec: s.codec}
		result = get(t)
		return t.err
	})
	if err != nil {
		return *new(T), err
	}
	return result, nil
}

func (s *Store) update(ctx context.Context, change func(*txn)) error {
	return s.Update(ctx, func(tx Tx) error {
		t := &txn{tx: tx, codec: s.codec, writes: true}
		change(t)
		return t.err
	})
}
