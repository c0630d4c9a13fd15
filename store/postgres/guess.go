package postgres

import (
	"bytes"
	"context"
	"errors"
	"sync"

	"github.com/jackc/pgx/v5"

	"omen/store/internal/tables"
)

// A write must read before it can decide, which would take a round trip for each row.
// So it is first tried on guesses: each row is taken to be as this process last saw it, or
// else absent. One round trip then takes the locks, checks the guesses and makes the writes.

// A check that finds a wrong guess notes it in a setting that lasts for the transaction,
// and every write is subject to that setting. Raising an SQL error instead would log every wrong guess.
const (
	noteWrongGuess = "set_config('omen.wrong_guess', 'on', true)"
	noWrongGuess   = "current_setting('omen.wrong_guess', true) IS DISTINCT FROM 'on'"
)

// mostGuesses is two, as the checks of the first try return the true rows for the second.
const mostGuesses = 2

var errCannotGuess = errors.New("the write needs a transaction that reads")

// updateByGuessing reports false, with nothing written, if the write needs an ordinary transaction.
func (d *database) updateByGuessing(ctx context.Context, write func(tables.Tx) error) (done bool, _ error) {
	checked := map[rowID][]byte{}
	for range mostGuesses {
		g := &guess{
			lastSeen: &d.lastSeen, checked: checked,
			assumed: map[rowID][]byte{}, written: map[rowID]bool{}, cleared: map[rowID]bool{},
		}
		if write(g) != nil { // The error may come from a wrong guess, so the write is left to the true rows.
			return false, nil
		}
		if err := d.transact(ctx, g.send, beginWriting, setIdleTimeout); err != nil {
			return false, err
		}
		if !g.wasWrong {
			return true, nil
		}
	}
	return false, nil
}

// guess implements tables.Tx by noting what a write assumes and what it does.
type guess struct {
	lastSeen *rowCache
	// checked has the true rows that an earlier try found.
	checked map[rowID][]byte
	assumed map[rowID][]byte
	// written has the rows that the write has put or deleted.
	written map[rowID]bool
	// cleared has the table and the owner of each Clear.
	cleared map[rowID]bool
	locks   []string
	writes  []func(*rows) error

	wasWrong bool
}

// send puts every check before every write, so that a wrong guess stops them all.
func (g *guess) send(r *rows) error {
	g.wasWrong = false
	for _, name := range g.locks {
		if err := r.Lock(name); err != nil {
			return err
		}
	}
	for id, assumed := range g.assumed {
		check := "SELECT value, CASE WHEN value IS DISTINCT FROM $3::bytea THEN " + noteWrongGuess + " END" +
			" FROM (SELECT (" + selectValue(id.table) + ") AS value) AS found"
		r.queued.Queue(check, id.owner, []byte(id.key), assumed).QueryRow(func(row pgx.Row) error {
			var value []byte
			err := row.Scan(&value, nil)
			g.checked[id] = value
			if !bytes.Equal(value, assumed) {
				g.wasWrong = true
				g.lastSeen.set(id, value)
			}
			return err
		})
	}
	for _, write := range g.writes {
		if err := write(r); err != nil {
			return err
		}
	}
	return nil
}

func (g *guess) Lock(name string) error {
	g.locks = append(g.locks, name)
	return nil
}

func (g *guess) Get(t tables.Table, owner string, key []byte) ([]byte, error) {
	id := rowID{t, owner, string(key)}
	if g.written[id] || g.cleared[rowID{t, owner, ""}] {
		return nil, errCannotGuess
	}
	if value, known := g.assumed[id]; known {
		return value, nil
	}
	value, known := g.checked[id]
	if !known {
		value = g.lastSeen.get(id)
	}
	g.assumed[id] = value
	return value, nil
}

func (*guess) Scan(tables.Table, tables.Span, func(tables.Row) error) error { return errCannotGuess }

func (g *guess) Put(t tables.Table, row tables.Row) error {
	g.written[rowID{t, row.Owner, string(row.Key)}] = true
	g.writes = append(g.writes, func(r *rows) error { return r.Put(t, row) })
	return nil
}

func (g *guess) Delete(t tables.Table, owner string, key []byte) error {
	g.written[rowID{t, owner, string(key)}] = true
	g.writes = append(g.writes, func(r *rows) error { return r.Delete(t, owner, key) })
	return nil
}

func (g *guess) Clear(t tables.Table, owner string) error {
	g.cleared[rowID{t, owner, ""}] = true
	g.writes = append(g.writes, func(r *rows) error { return r.Clear(t, owner) })
	return nil
}

func (*guess) Scrub() error { return nil }

type rowID struct {
	table      tables.Table
	owner, key string
}

// rowCache has the rows of the small tables as they were last seen. Every use of one is
// checked against the database, so a stale row costs only a round trip.
type rowCache struct {
	mu     sync.Mutex
	values map[rowID][]byte
}

// mostCachedRows keeps the cache to a few megabytes.
const mostCachedRows = 10_000

func (c *rowCache) get(id rowID) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.values[id]
}

// set takes nil for a row that is gone.
func (c *rowCache) set(id rowID, value []byte) {
	if !id.table.IsCacheable() {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if value == nil {
		delete(c.values, id)
		return
	}
	if c.values == nil || len(c.values) >= mostCachedRows {
		c.values = map[rowID][]byte{}
	}
	c.values[id] = value
}
