// Package postgres keeps the store in PostgreSQL, where processes can share it.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"omen/internal/i18n"
	"omen/store"
	"omen/store/internal/tables"
)

var (
	textBadAddress = i18n.Text{
		EN: "this is not an address such as postgres://user:password@host:5432/database; write odd characters in the password as %XX",
		JA: "アドレスは postgres://user:password@host:5432/database のように書いてください。パスワードの記号は %XX の形にします",
	}
	textNotOpened = i18n.Text{EN: "PostgreSQL database %s: %w", JA: "PostgreSQL のデータベース %s を開けません：%w"}
)

const (
	connections    = 16
	connectTimeout = 5 * time.Second
	// maxOutage is how long a transaction waits for the database to come back.
	maxOutage = 2 * time.Minute
)

// Options are the settings of a store.
type Options struct {
	// Key, of 32 bytes, encrypts all stored text. A plain store is converted.
	Key []byte
	// Log is told when the database goes away, and of shards that cannot be claimed.
	Log *slog.Logger
}

// database implements tables.Backend.
type database struct {
	pool    *pgxpool.Pool
	log     *slog.Logger
	cluster *cluster
	// lastSeen has the rows from which Update guesses.
	lastSeen rowCache
}

// Open connects, and brings the database to the current format.
func Open(ctx context.Context, address string, options Options) (store.Store, store.Cluster, error) {
	config, err := pgxpool.ParseConfig(address)
	if err != nil { // The error's words may quote the password.
		return nil, nil, i18n.Errorf(textBadAddress)
	}
	if !strings.Contains(address, "pool_max_conns") {
		config.MaxConns = connections
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	config.PingTimeout = cmp.Or(config.PingTimeout, time.Second)
	config.ConnConfig.RuntimeParams["application_name"] = "omen"
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, nil, err
	}
	d := &database{pool: pool, log: cmp.Or(options.Log, slog.Default())}
	d.cluster = newCluster(d)

	var s store.Store
	// The tables must be there before the key can be checked against them.
	if err = d.migrate(ctx, 1); err == nil {
		s, err = tables.Open(ctx, d, options.Key, func() error { return d.migrate(ctx, len(migrations)) })
	}
	if err != nil {
		d.Close()
		return nil, nil, i18n.Errorf(textNotOpened, config.ConnConfig.Database, err)
	}
	return s, d.cluster, nil
}

func (d *database) Close() error {
	d.cluster.close()
	d.pool.Close()
	return nil
}

const (
	beginReading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	beginWriting = "BEGIN ISOLATION LEVEL READ COMMITTED"
	// Without setIdleTimeout, a frozen process would keep a channel locked against the shard's next owner.
	setIdleTimeout = "SET LOCAL idle_in_transaction_session_timeout = '8s'"
)

func (d *database) View(ctx context.Context, read func(tables.Tx) error) error {
	return d.transact(ctx, func(r *rows) error { return read(r) }, beginReading)
}

func (d *database) Update(ctx context.Context, write func(tables.Tx) error) error {
	if done, err := d.updateByGuessing(ctx, write); done || err != nil {
		return err
	}
	return d.transact(ctx, func(r *rows) error { return write(r) }, beginWriting, setIdleTimeout)
}

// transact runs work in a transaction that opens with the given statements, and tries
// again after a passing fault. If work only queues statements, it takes one round trip.
func (d *database) transact(ctx context.Context, work func(*rows) error, begin ...string) error {
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval = 20 * time.Millisecond
	waits.MaxInterval = time.Second
	_, err := backoff.Retry(ctx, func() (none struct{}, _ error) {
		err := d.attempt(ctx, work, begin)
		if err != nil && !isTransient(err) {
			return none, backoff.Permanent(err)
		}
		return none, err
	}, backoff.WithBackOff(waits), backoff.WithMaxElapsedTime(maxOutage))
	return err
}

func (d *database) attempt(ctx context.Context, work func(*rows) error, begin []string) error {
	conn, err := d.pool.Acquire(ctx)
	if err != nil {
		return databaseError{err}
	}
	defer conn.Release() // This closes a connection that is left in a transaction.
	r := &rows{ctx: ctx, conn: conn.Conn(), queued: &pgx.Batch{}, lastSeen: &d.lastSeen}
	for _, statement := range begin {
		r.queued.Queue(statement)
	}
	if err := work(r); err != nil {
		conn.Exec(ctx, "ROLLBACK")
		return err
	}
	r.queued.Queue("COMMIT")
	return r.flush()
}

// databaseError is an error from the database, as against the store's own refusals.
type databaseError struct{ error }

func (e databaseError) Unwrap() error { return e.error }

// isTransient reports whether an error is a lost connection, a restart, a deadlock or a failover.
func isTransient(err error) bool {
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok {
		return slices.Contains([]string{"08", "25", "40", "57"}, refused.Code[:2]) || refused.Code == "53300"
	}
	_, ok := errors.AsType[databaseError](err)
	return ok
}
