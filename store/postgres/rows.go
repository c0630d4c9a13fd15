package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"omen/store/internal/tables"
)

const (
	longestQueue = 1000
	// longestSilence ends a wait on a connection that has died without a word.
	longestSilence = 15 * time.Second
)

// rows implements tables.Tx. Statements that return nothing wait for the next that
// does, and share its round trip.
type rows struct {
	ctx     context.Context
	conn    *pgx.Conn
	queued  *pgx.Batch
	locked  []string
	silence *time.Timer
}

func (r *rows) flush() error {
	batch := r.queued
	r.queued = &pgx.Batch{}
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	r.silence = time.AfterFunc(longestSilence, cancel)
	defer r.silence.Stop()
	if err := r.conn.SendBatch(ctx, batch).Close(); err != nil {
		return databaseError{err}
	}
	return nil
}

func (r *rows) queue(sql string, args ...any) error {
	if r.queued.Queue(sql, args...); r.queued.Len() < longestQueue {
		return nil
	}
	return r.flush()
}

// table's name is one of Omen's own, never a user's.
func table(t tables.Table) string { return "omen_" + t.Name }

// notNull keeps the key of a Single table from being taken for NULL.
func notNull(key []byte) []byte { return append([]byte{}, key...) }

func (r *rows) Lock(name string) error {
	if slices.Contains(r.locked, name) {
		return nil
	}
	r.locked = append(r.locked, name)
	return r.queue("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", "omen "+name)
}

func (r *rows) Get(t tables.Table, owner string, key []byte) (value []byte, _ error) {
	r.queued.Queue("SELECT value FROM "+table(t)+" WHERE owner = $1 AND key = $2", owner, notNull(key)).QueryRow(func(row pgx.Row) error {
		if err := row.Scan(&value); !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		return nil
	})
	err := r.flush()
	return value, err
}

func (r *rows) Put(t tables.Table, row tables.Row) error {
	return r.queue("INSERT INTO "+table(t)+" AS old VALUES ($1, $2, $3) ON CONFLICT (owner, key) DO UPDATE SET value = excluded.value WHERE old.value <> excluded.value",
		row.Owner, notNull(row.Key), row.Value)
}

func (r *rows) Delete(t tables.Table, owner string, key []byte) error {
	return r.queue("DELETE FROM "+table(t)+" WHERE owner = $1 AND key = $2", owner, notNull(key))
}

func (r *rows) Clear(t tables.Table, owner string) error {
	return r.queue("DELETE FROM "+table(t)+" WHERE owner = $1", owner)
}

func (r *rows) Scan(t tables.Table, span tables.Span, visit func(tables.Row) error) (refused error) {
	sql, args := "SELECT owner, key, value FROM "+table(t)+" WHERE true", []any{}
	where := func(condition string, value any) {
		args = append(args, value)
		sql += fmt.Sprintf(" AND %s $%d", condition, len(args))
	}
	if span.Owner != "" {
		where("owner =", span.Owner)
	}
	if span.From != nil {
		where("key >=", span.From)
	}
	if span.To != nil {
		where("key <=", span.To)
	}
	if span.Last > 0 {
		sql += fmt.Sprint(" ORDER BY key DESC LIMIT ", span.Last)
	} else {
		sql += " ORDER BY owner, key"
	}
	r.queued.Queue(sql, args...).Query(func(found pgx.Rows) error {
		for refused == nil && found.Next() {
			var row tables.Row
			if err := found.Scan(&row.Owner, &row.Key, &row.Value); err != nil {
				return err
			}
			r.silence.Stop() // a copy writes elsewhere in between
			refused = visit(row)
			r.silence.Reset(longestSilence)
		}
		return nil
	})
	if err := r.flush(); refused == nil {
		return err
	}
	return refused
}

// Scrub is left to the database's own vacuum.
func (*rows) Scrub() error { return nil }
