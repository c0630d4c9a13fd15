package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"omen/store/internal/tables"
)

const (
	maxBatchSize = 1000
	// responseTimeout ends a wait on a connection that has died without a word.
	responseTimeout = 15 * time.Second
)

// rows implements tables.Tx. Statements that return nothing wait for the next that
// does, and share its round trip.
type rows struct {
	ctx     context.Context
	conn    *pgx.Conn
	queued  *pgx.Batch
	locked  []string
	silence *time.Timer
	// lastSeen is told of the rows that pass through.
	lastSeen *rowCache
}

func (r *rows) flush() error {
	batch := r.queued
	r.queued = &pgx.Batch{}
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	r.silence = time.AfterFunc(responseTimeout, cancel)
	defer r.silence.Stop()
	if err := r.conn.SendBatch(ctx, batch).Close(); err != nil {
		return databaseError{err}
	}
	return nil
}

func (r *rows) queue(sql string, args ...any) error {
	r.queued.Queue(sql, args...)
	if r.queued.Len() < maxBatchSize {
		return nil
	}
	return r.flush()
}

// sqlName returns a table's name in SQL. It needs no quoting, as it never comes from a user.
func sqlName(t tables.Table) string { return "omen_" + t.Name }

// notNull keeps the key of a Single table from being taken for NULL.
func notNull(key []byte) []byte { return append([]byte{}, key...) }

func (r *rows) Lock(name string) error {
	if slices.Contains(r.locked, name) {
		return nil
	}
	r.locked = append(r.locked, name)
	return r.queue("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", "omen "+name)
}

// queueGet queues a read. The next flush calls found with the value, or with nil if there is no such row.
func (r *rows) queueGet(id rowID, found func(value []byte)) {
	r.queued.Queue(selectValue(id.table), id.owner, []byte(id.key)).QueryRow(func(row pgx.Row) error {
		var value []byte
		if err := row.Scan(&value); err != nil && !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		r.lastSeen.set(id, value)
		found(value)
		return nil
	})
}

func selectValue(t tables.Table) string {
	return "SELECT value FROM " + sqlName(t) + " WHERE owner = $1 AND key = $2"
}

func (r *rows) Get(t tables.Table, owner string, key []byte) (value []byte, _ error) {
	r.queueGet(rowID{t, owner, string(key)}, func(found []byte) { value = found })
	err := r.flush()
	return value, err
}

func (r *rows) Put(t tables.Table, row tables.Row) error {
	r.lastSeen.set(rowID{t, row.Owner, string(row.Key)}, row.Value)
	return r.queue("INSERT INTO "+sqlName(t)+" AS old SELECT $1::text, $2::bytea, $3::bytea WHERE "+noWrongGuess+
		" ON CONFLICT (owner, key) DO UPDATE SET value = excluded.value WHERE old.value <> excluded.value",
		row.Owner, notNull(row.Key), row.Value)
}

func (r *rows) Delete(t tables.Table, owner string, key []byte) error {
	r.lastSeen.set(rowID{t, owner, string(key)}, nil)
	return r.queue("DELETE FROM "+sqlName(t)+" WHERE owner = $1 AND key = $2 AND "+noWrongGuess, owner, notNull(key))
}

func (r *rows) Clear(t tables.Table, owner string) error {
	r.lastSeen.set(rowID{t, owner, ""}, nil)
	return r.queue("DELETE FROM "+sqlName(t)+" WHERE owner = $1 AND "+noWrongGuess, owner)
}

// queueScan queues a scan. The next flush calls visit for each row, until it returns false.
func (r *rows) queueScan(t tables.Table, span tables.Span, visit func(tables.Row) bool) {
	sql, args := selectSpan(t, span)
	r.queued.Queue(sql, args...).Query(func(found pgx.Rows) error {
		for found.Next() {
			var row tables.Row
			if err := found.Scan(&row.Owner, &row.Key, &row.Value); err != nil {
				return err
			}
			r.silence.Stop() // visit may be slow, as a copy writes to another store in it.
			wantsMore := visit(row)
			r.silence.Reset(responseTimeout)
			if !wantsMore {
				break
			}
		}
		return nil
	})
}

func selectSpan(t tables.Table, span tables.Span) (sql string, args []any) {
	sql = "SELECT owner, key, value FROM " + sqlName(t) + " WHERE true"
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
		return sql + fmt.Sprint(" ORDER BY key DESC LIMIT ", span.Last), args
	}
	return sql + " ORDER BY owner, key", args
}

func (r *rows) Scan(t tables.Table, span tables.Span, visit func(tables.Row) error) error {
	var refused error
	r.queueScan(t, span, func(row tables.Row) bool {
		refused = visit(row)
		return refused == nil
	})
	err := r.flush()
	return cmp.Or(refused, err)
}

// Scrub is left to the database's own vacuum.
func (*rows) Scrub() error { return nil }
