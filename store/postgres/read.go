package postgres

import (
	"context"
	"errors"
	"fmt"

	"omen/store/internal/tables"
)

// mostReadRounds is more than the longest chain of reads that depend on each other.
const mostReadRounds = 4

// Read saves round trips. It runs read on no rows, only to learn which it asks for, and
// fetches all of those in one trip. If read then asks for others, all are fetched again,
// so that its last run sees one state of the tables.
func (d *database) Read(ctx context.Context, read func(tables.Tx) error) error {
	s := &snapshot{values: map[rowID][]byte{}, scans: map[scanID]*scanResult{}}
	for range mostReadRounds {
		s.incomplete = false
		err := read(s)
		if !s.incomplete {
			return err
		}
		if err := d.transact(ctx, s.fetch, beginReading); err != nil {
			return err
		}
	}
	return d.View(ctx, read)
}

// snapshot implements tables.Tx over rows that have been fetched.
type snapshot struct {
	values map[rowID][]byte
	scans  map[scanID]*scanResult
	// incomplete is set when something is asked for that has not been fetched.
	incomplete bool
}

type scanID struct {
	table tables.Table
	span  string
}

type scanResult struct {
	span tables.Span
	rows []tables.Row
}

func (s *snapshot) fetch(r *rows) error {
	for id := range s.values {
		r.queueGet(id, func(value []byte) { s.values[id] = value })
	}
	for id, scan := range s.scans {
		scan.rows = nil
		r.queueScan(id.table, scan.span, func(row tables.Row) bool {
			scan.rows = append(scan.rows, row)
			return true
		})
	}
	return nil
}

func (s *snapshot) Get(t tables.Table, owner string, key []byte) ([]byte, error) {
	id := rowID{t, owner, string(key)}
	value, fetched := s.values[id]
	if !fetched {
		s.values[id] = nil
		s.incomplete = true
	}
	return value, nil
}

func (s *snapshot) Scan(t tables.Table, span tables.Span, visit func(tables.Row) error) error {
	id := scanID{t, fmt.Sprintf("%q %x %x %d", span.Owner, span.From, span.To, span.Last)}
	if s.scans[id] == nil {
		s.scans[id] = &scanResult{span: span}
		s.incomplete = true
	}
	for _, row := range s.scans[id].rows {
		if err := visit(row); err != nil {
			return err
		}
	}
	return nil
}

var errReadOnly = errors.New("a read tried to write")

func (*snapshot) Lock(string) error                         { return errReadOnly }
func (*snapshot) Put(tables.Table, tables.Row) error        { return errReadOnly }
func (*snapshot) Delete(tables.Table, string, []byte) error { return errReadOnly }
func (*snapshot) Clear(tables.Table, string) error          { return errReadOnly }
func (*snapshot) Scrub() error                              { return errReadOnly }
