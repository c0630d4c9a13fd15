package tables

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"

	"omen/internal/i18n"
	"omen/store"
)

var textUnfinishedCopy = i18n.Text{
	EN: "a copy into this store was cut short; run `omen store copy` again",
	JA: "このデータストアへのコピーが途中で止まっています。`omen store copy` をもう一度実行してください",
}

// copyBatch is how many bytes one transaction of a copy writes.
const copyBatch = 4 << 20

// rowOverhead is about how many bytes a row takes beside its value.
const rowOverhead = 100

// digest stands for a table's rows, in any order.
type digest struct {
	rows int
	sum  [sha256.Size]byte
}

func (d *digest) add(row Row) {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q%s", row.Owner, row.Key, row.Value))
	subtle.XORBytes(d.sum[:], d.sum[:], sum[:])
	d.rows++
}

// tableStore is any store of this package, however its backend wraps it.
type tableStore interface{ tables() *Store }

func (s *Store) tables() *Store { return s }

func (s *Store) CopyTo(ctx context.Context, other store.Store, progress func(table string, rows int)) error {
	target, ok := other.(tableStore)
	if !ok || !s.codec.Same(target.tables().codec) {
		return errors.New("the two stores must be opened with the same key")
	}
	to := target.tables()
	if err := to.update(ctx, (*txn).beginCopy); err != nil {
		return err
	}
	written := map[Table]*digest{}
	err := s.View(ctx, func(from Tx) error {
		if len(written) > 0 {
			return errors.New("the source was lost in the middle of the copy")
		}
		for _, table := range dataTables {
			written[table] = new(digest)
			if err := to.copyTable(ctx, table, from, written[table], progress); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		err = to.verify(ctx, written)
	}
	if err != nil {
		return err
	}
	return to.update(ctx, func(t *txn) { t.clear(copyRow, meta) })
}

// beginCopy refuses a store that has anything but the remains of an earlier copy.
func (t *txn) beginCopy() {
	unfinished := t.has(meta, copyRow, nil)
	for _, table := range dataTables {
		owners := map[string]bool{}
		t.scan(table, Span{}, func(row Row) {
			owners[row.Owner] = true
			if !unfinished {
				t.fail(store.ErrNotEmpty)
			}
		})
		for owner := range owners {
			t.clear(owner, table)
		}
	}
	t.mark(meta, copyRow, "")
}

func (s *Store) copyTable(ctx context.Context, table Table, from Tx, written *digest, progress func(string, int)) error {
	var batch []Row
	size := 0
	flush := func() error {
		if len(batch) == 0 {
			return nil
		}
		err := s.update(ctx, func(t *txn) {
			for _, row := range batch {
				t.putRaw(table, row.Owner, row.Key, row.Value)
			}
		})
		batch = nil
		size = 0
		if err == nil {
			progress(table.Name, written.rows)
		}
		return err
	}
	err := from.Scan(table, Span{}, func(row Row) error {
		written.add(row)
		batch = append(batch, Row{row.Owner, bytes.Clone(row.Key), bytes.Clone(row.Value)})
		size += len(row.Value) + rowOverhead
		if size < copyBatch {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}

func (s *Store) verify(ctx context.Context, written map[Table]*digest) error {
	return s.View(ctx, func(tx Tx) error {
		t := &txn{tx: tx, codec: s.codec}
		for _, table := range dataTables {
			var found digest
			t.scan(table, Span{}, found.add)
			if found != *written[table] {
				t.fail(fmt.Errorf("the copy of %s differs from its source: %d rows were written and %d read back", table.Name, written[table].rows, found.rows))
			}
		}
		return t.err
	})
}

func (s *Store) Whole(ctx context.Context) error {
	_, err := read(ctx, s, func(t *txn) bool {
		if t.has(meta, copyRow, nil) {
			t.fail(i18n.Errorf(textUnfinishedCopy))
		}
		return true
	})
	return err
}
