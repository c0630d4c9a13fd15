package postgres

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"omen/internal/wait"
	"omen/store"
)

// A shard is a session's advisory lock on (shard count, shard). An owner checks its
// session at each beat, and stops trusting it well before the database would end it.
const (
	heartbeatInterval = 500 * time.Millisecond
	heartbeatTimeout  = 3 * time.Second
	trustedFor        = 5 * time.Second
	sessionTimeout    = "8s"
	// previousOwnerGrace lets the last owners, whose Discord sessions can resume, take
	// their shards back after the database restarts.
	previousOwnerGrace = 4 * time.Second
)

// cluster implements store.Cluster.
type cluster struct {
	*database
	name  string
	ctx   context.Context
	stop  context.CancelFunc
	start sync.Once
	done  sync.WaitGroup

	// confirmed is when the last check of the session that passed began.
	confirmed atomic.Pointer[time.Time]
	mu        sync.Mutex
	wanted    []*lease
}

type lease struct {
	context.Context
	cluster   *cluster
	lose      context.CancelFunc
	shard, of int
	// claimCtx ends when the claim is no longer waited for.
	claimCtx context.Context
	granted  chan struct{}
}

func (l *lease) Held() bool {
	return l.Err() == nil && time.Since(*l.cluster.confirmed.Load()) < trustedFor
}

func newCluster(d *database) *cluster {
	c := &cluster{database: d, name: rand.Text()}
	c.ctx, c.stop = context.WithCancel(context.Background())
	return c
}

func (c *cluster) close() {
	c.stop()
	c.done.Wait()
}

// connect opens a session of its own, as locks and listening last as long as one.
func (c *cluster) connect(ctx context.Context, setUp string) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, c.pool.Config().ConnConfig)
	if err == nil {
		if _, err = conn.Exec(ctx, setUp); err != nil {
			conn.Close(ctx)
		}
	}
	return conn, err
}

const endIfSilent = "SET idle_session_timeout = '" + sessionTimeout + "'"

func (c *cluster) Claim(ctx context.Context, shard, of int) (store.Lease, error) {
	l := &lease{cluster: c, shard: shard, of: of, claimCtx: ctx, granted: make(chan struct{})}
	l.Context, l.lose = context.WithCancel(c.ctx)
	c.mu.Lock()
	c.wanted = append(c.wanted, l)
	c.mu.Unlock()
	c.start.Do(func() { c.done.Go(c.keepSession) })
	select {
	case <-l.granted:
		return l, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-c.ctx.Done():
		return nil, errors.New("the store is closed")
	}
}

// keepSession holds one session after another until the store is closed.
func (c *cluster) keepSession() {
	var owned []int
	var hadSession, warned bool
	for wait.Sleep(c.ctx, heartbeatInterval/5) {
		conn, err := c.connect(c.ctx, endIfSilent)
		if err == nil {
			graceEnds := time.Now()
			if hadSession || c.startedLately(conn) {
				graceEnds = graceEnds.Add(previousOwnerGrace)
			}
			var held []*lease
			held, err = c.hold(conn, owned, graceEnds)
			owned = nil
			hadSession = true
			warned = false
			for _, l := range held {
				l.lose()
				owned = append(owned, l.shard)
			}
			closing, cancel := context.WithTimeout(context.Background(), time.Second)
			conn.Close(closing)
			cancel()
		}
		if c.ctx.Err() == nil && !warned {
			c.log.Warn("the database is out of reach, so this process holds no shard until it is back", "error", err)
		}
		warned = true
		wait.Sleep(c.ctx, heartbeatInterval)
	}
}

// startedLately reports whether the database may have only just come back, which a
// process that starts then has not seen. PostgreSQL tells when it was started, but
// not when it finished its recovery and let the first session in.
func (c *cluster) startedLately(conn *pgx.Conn) bool {
	ctx, cancel := context.WithTimeout(c.ctx, heartbeatTimeout)
	defer cancel()
	var uptime time.Duration
	err := conn.QueryRow(ctx, "SELECT now() - pg_postmaster_start_time()").Scan(&uptime)
	return err != nil || uptime < maxOutage
}

// hold takes the shards that are wanted and free, until the session fails. Before
// graceEnds it takes only the shards that it had.
func (c *cluster) hold(conn *pgx.Conn, had []int, graceEnds time.Time) (held []*lease, _ error) {
	warnedOfClash := false
	for {
		isGraceOver := time.Now().After(graceEnds)
		taken, clash, err := c.beat(conn, func(shard int) bool { return isGraceOver || slices.Contains(had, shard) })
		held = append(held, taken...)
		if clash && !warnedOfClash {
			warnedOfClash = true
			c.log.Error("another process splits the bot into a different number of shards, so this one waits; give them all the same total in OMEN_SHARDS")
		}
		if err != nil || !wait.Sleep(c.ctx, heartbeatInterval) {
			return held, err
		}
	}
}

// beat confirms the session, and then tries each wanted shard that mayTake allows.
func (c *cluster) beat(conn *pgx.Conn, mayTake func(shard int) bool) (taken []*lease, clash bool, _ error) {
	began := time.Now()
	ctx, cancel := context.WithTimeout(c.ctx, heartbeatTimeout)
	defer cancel()
	if err := conn.Ping(ctx); err != nil {
		return nil, false, err
	}
	c.confirmed.Store(&began)

	for _, l := range c.stillWanted() {
		if !mayTake(l.shard) {
			continue
		}
		isTaken, clash, err := tryShard(ctx, conn, l)
		if err != nil || clash {
			return taken, clash, err
		}
		if isTaken {
			taken = append(taken, l)
			c.grant(l)
		}
	}
	return taken, false, nil
}

// stillWanted drops the claims that nobody waits for, and returns the rest.
func (c *cluster) stillWanted() []*lease {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wanted = slices.DeleteFunc(c.wanted, func(l *lease) bool { return l.claimCtx.Err() != nil })
	return slices.Clone(c.wanted)
}

func (c *cluster) grant(l *lease) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wanted = slices.DeleteFunc(c.wanted, func(other *lease) bool { return other == l })
	close(l.granted)
}

// tryShard takes a shard if it is free. It gives the shard back and reports a clash if any
// process holds a shard of another total, as the two would overlap.
func tryShard(ctx context.Context, conn *pgx.Conn, l *lease) (taken, clash bool, err error) {
	if err = conn.QueryRow(ctx, "SELECT pg_try_advisory_lock($1, $2)", l.of, l.shard).Scan(&taken); err != nil || !taken {
		return false, false, err
	}
	err = conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND granted AND classid::int NOT IN (0, $1)
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))`, l.of).Scan(&clash)
	if clash {
		_, err = conn.Exec(ctx, "SELECT pg_advisory_unlock($1, $2)", l.of, l.shard)
	}
	return err == nil && !clash, clash, err
}

func (c *cluster) Exclusively(ctx context.Context, number int, work func()) error {
	conn, err := c.connect(ctx, endIfSilent)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(0, $1)", number); err != nil {
		return err
	}
	work()
	return nil
}

// announcement says who made it, so that its maker can pass over it.
type announcement struct {
	store.Erased
	From string `json:"from"`
}

func (c *cluster) Announce(ctx context.Context, erased store.Erased) error {
	payload, err := json.Marshal(announcement{erased, c.name})
	if err != nil {
		return err
	}
	notify := func(r *rows) error { return r.queue("SELECT pg_notify('omen_erased', $1)", string(payload)) }
	return c.transact(ctx, notify, beginWriting)
}

func (c *cluster) Listen(ctx context.Context, hear func(store.Erased)) {
	for ctx.Err() == nil {
		if conn, err := c.connect(ctx, "LISTEN omen_erased"); err == nil {
			hear(store.Erased{})
			c.relayAnnouncements(ctx, conn, hear)
			conn.Close(ctx)
		}
		wait.Sleep(ctx, heartbeatInterval)
	}
}

// relayAnnouncements passes on other processes' erasures until the connection or ctx ends.
func (c *cluster) relayAnnouncements(ctx context.Context, conn *pgx.Conn, hear func(store.Erased)) {
	for {
		notice, err := conn.WaitForNotification(ctx)
		if err != nil {
			return
		}
		var a announcement
		if json.Unmarshal([]byte(notice.Payload), &a) == nil && a.From != c.name {
			hear(a.Erased)
		}
	}
}
