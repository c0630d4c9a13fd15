package bot

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"omen/internal/i18n"
	"omen/internal/wait"
	"omen/store"
)

var textShardNotClaimed = i18n.Text{EN: "claim shard %d: %w", JA: "シャード %d を確保できません：%w"}

const (
	// identifyGap is the time between two new sessions (identifies) in one bucket of shards.
	// Discord demands five seconds. The sixth allows for making the connection.
	identifyGap = 6 * time.Second
	// resumableFor is how long a session with no connection is worth resuming.
	resumableFor = 2 * time.Minute
	// leaseWait is how long a reply waits for this process to regain its shard.
	leaseWait = 15 * time.Second
	// eventQueueSize is how many events a shard can have waiting.
	eventQueueSize = 4096
)

// Shards is a process's share of a bot's gateway shards. The zero value means all
// the shards that Discord recommends.
type Shards struct{ First, Last, Of int }

// shard is one gateway connection's share of the bot's servers.
type shard struct {
	id int
	// total is the number of shards over all processes.
	total int
	link  *link
	// events queues the shard's events, so that the gateway never waits for a handler.
	events    chan func()
	connected atomic.Bool
	// lease is nil until the shard is first claimed, and always without a cluster.
	lease atomic.Pointer[store.Lease]
	// bucket numbers the group of shards that must identify one at a time.
	bucket int
	// identifyLock is a semaphore of size one, shared by the shards of the bucket.
	identifyLock chan struct{}

	// Only the goroutine of runEvents uses the rest.
	// unanswered has the channels with unanswered messages, for each server not yet described.
	unanswered map[string][]store.Place
	// dmsListed is closed once the DMs that have a gap are known.
	dmsListed <-chan struct{}
}

// shardOf returns the id of the shard that serves a ServerKey. DMs come on shard 0.
func shardOf(server string, total int) int {
	return int((idNumber(server) >> idTimeShift) % uint64(total))
}

func (s *shard) serves(server string) bool { return shardOf(server, s.total) == s.id }

// holdsShard reports whether this process may serve a shard at present.
func (b *bot) holdsShard(s *shard) bool {
	if b.Cluster == nil {
		return true
	}
	lease := s.lease.Load()
	return lease != nil && (*lease).Held()
}

// Owns implements agent.Venue.
func (b *bot) Owns(server string) bool {
	i := shardOf(server, b.shards[0].total) - b.shards[0].id
	return i >= 0 && i < len(b.shards) && b.holdsShard(b.shards[i])
}

// awaitShard returns nil once this process holds the server's shard. It keeps a
// process whose lease is in doubt from posting beside the next owner.
func (b *bot) awaitShard(ctx context.Context, server string) error {
	if b.Cluster == nil {
		return nil
	}
	began := time.Now()
	for !b.Owns(server) {
		if time.Since(began) > leaseWait || !wait.Sleep(ctx, 50*time.Millisecond) {
			return errors.New("this process no longer owns the server's shard")
		}
	}
	return nil
}

// Status tells a running bot's health. It is safe for concurrent use.
type Status struct {
	// RateLimited counts the 429s from Discord.
	RateLimited atomic.Int64
	bot         atomic.Pointer[bot]
}

// Shards counts the shards that this process owns, and how many of them are
// connected. known is false until the bot has learnt which shards there are.
func (s *Status) Shards() (owned, connected int, known bool) {
	b := s.bot.Load()
	if b == nil {
		return 0, 0, false
	}
	for _, shard := range b.shards {
		if !b.holdsShard(shard) {
			continue
		}
		owned++
		if shard.connected.Load() {
			connected++
		}
	}
	return owned, connected, true
}

// gatewayAdvice is Discord's recommended number of shards, and its limits on
// starting sessions.
type gatewayAdvice struct {
	Shards int
	Starts struct {
		Total, Remaining int
		ResetAfter       int64 `json:"reset_after"`
		AtOnce           int   `json:"max_concurrency"`
	} `json:"session_start_limit"`
}

// fetchGatewayAdvice keeps trying until Discord answers or ctx ends. A proxy may
// refuse the route, in which case the advice is empty.
func (b *bot) fetchGatewayAdvice(ctx context.Context) (gatewayAdvice, error) {
	var advice gatewayAdvice
	pauses := backoff.NewExponentialBackOff()
	for {
		err := b.rest.do(ctx, call{method: http.MethodGet, path: "/gateway/bot", result: &advice, noRetry: true})
		switch {
		case httpStatus(err) == http.StatusUnauthorized:
			return advice, ErrToken
		case err == nil || isRefusal(err):
			return advice, nil
		case ctx.Err() == nil:
			b.Log.Warn("could not reach Discord; trying again", "error", err)
		}
		if !wait.Sleep(ctx, pauses.NextBackOff()) {
			return advice, nil
		}
	}
}

// planShards fills b.shards from the configuration and Discord's advice.
func (b *bot) planShards(ctx context.Context) error {
	advice, err := b.fetchGatewayAdvice(ctx)
	if err != nil {
		return err
	}
	b.pauseIfFewStartsRemain(ctx, advice)

	share := b.Shards
	if share.Of == 0 {
		total := max(advice.Shards, 1)
		share = Shards{First: 0, Last: total - 1, Of: total}
	}
	identifyLocks := make([]chan struct{}, max(advice.Starts.AtOnce, 1))
	for i := range identifyLocks {
		identifyLocks[i] = make(chan struct{}, 1)
	}
	for id := share.First; id <= share.Last; id++ {
		bucket := id % len(identifyLocks)
		b.shards = append(b.shards, &shard{
			id:           id,
			total:        share.Of,
			events:       make(chan func(), eventQueueSize),
			bucket:       bucket,
			identifyLock: identifyLocks[bucket],
		})
	}
	b.shareRate()
	return nil
}

// pauseIfFewStartsRemain spreads the last tenth of the day's session starts over
// the rest of the day. Discord resets the token of a bot that uses them all, and
// a program that keeps being restarted has no back-off of its own.
func (b *bot) pauseIfFewStartsRemain(ctx context.Context, advice gatewayAdvice) {
	starts := advice.Starts
	if starts.Remaining >= starts.Total/10 {
		return
	}
	untilReset := time.Duration(starts.ResetAfter) * time.Millisecond
	pause := untilReset / time.Duration(max(starts.Remaining, 0)+1)
	b.Log.Warn("the bot has connected very often today, so it waits; is something restarting it?", "left", starts.Remaining, "wait", pause)
	wait.Sleep(ctx, pause)
}

// shareRate gives this process a share of the global rate limit in proportion to
// the shards that it holds.
func (b *bot) shareRate() {
	b.rateMu.Lock()
	defer b.rateMu.Unlock()
	held := 0
	for _, s := range b.shards {
		if b.holdsShard(s) {
			held++
		}
	}
	b.rest.setRate(float64(b.Rate*max(held, 1)) / float64(b.shards[0].total))
}

func (b *bot) runShards(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, s := range b.shards {
		b.background.Go(func() { s.runEvents(ctx) })
		group.Go(func() error { return b.runShard(ctx, s) })
	}
	return group.Wait()
}

// runShard serves a shard whenever this process holds its lease. The session is
// kept over a short loss of the lease, so that Discord replays what was missed.
func (b *bot) runShard(ctx context.Context, s *shard) error {
	s.link = b.newLink(ctx, s)
	defer func() { s.link.abandon() }()
	if b.Cluster == nil {
		return b.stayConnected(ctx, ctx, s)
	}
	for {
		waitingSince := time.Now()
		lease, err := b.Cluster.Claim(ctx, s.id, s.total)
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return i18n.Errorf(textShardNotClaimed, s.id, err)
		}
		if time.Since(waitingSince) > resumableFor {
			b.replaceLink(ctx, s)
		}
		err = b.serveLease(ctx, s, lease)
		if err != nil || ctx.Err() != nil {
			return err
		}
		b.Log.Warn("this process lost a shard, and answers there no more until it has it again", "shard", s.id)
		b.shareRate()
	}
}

// serveLease serves a shard until the lease or ctx ends.
func (b *bot) serveLease(ctx context.Context, s *shard, lease store.Lease) error {
	s.lease.Store(&lease)
	b.shareRate()
	b.Log.Info("this process owns a shard", "shard", s.id, "of", s.total)
	context.AfterFunc(lease, b.agent.Suspend)
	shardCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(lease, cancel)
	return b.stayConnected(ctx, shardCtx, s)
}

// awaitIdentify returns when a shard may start a new session. The shard's bucket
// then stays locked for identifyGap, in this process and across the cluster.
func (b *bot) awaitIdentify(ctx context.Context, s *shard) {
	if s.total == 1 {
		return // A lone shard is paced by its own back-off.
	}
	select {
	case s.identifyLock <- struct{}{}:
	case <-ctx.Done():
		return
	}
	granted := make(chan struct{}, 1)
	grantAndHold := func() {
		granted <- struct{}{}
		wait.Sleep(ctx, identifyGap)
	}
	go func() {
		defer func() { <-s.identifyLock }()
		if b.Cluster == nil {
			grantAndHold()
			return
		}
		if err := b.Cluster.Exclusively(ctx, s.bucket, grantAndHold); err != nil {
			grantAndHold() // This process's own lock has to do.
		}
	}()
	<-granted
}
