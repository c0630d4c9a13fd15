package bot

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"omen/internal/wait"
	"omen/store"
)

const (
	// identifyGap is how long Discord wants between identifies of one bucket.
	identifyGap = 5200 * time.Millisecond
	// resumableFor is how long a session with no connection is worth resuming.
	resumableFor = 2 * time.Minute
	shardDoubt   = 15 * time.Second
)

// Shards is a process's share of a bot's gateway shards. Zero means all that
// Discord recommends.
type Shards struct{ First, Last, Of int }

type shard struct {
	id, of int
	link   *link
	// events holds its events in order, so that the gateway never waits.
	events    chan *discordgo.Event
	connected atomic.Bool
	// lease is nil until it is first claimed. Without a cluster it is never needed.
	lease atomic.Pointer[store.Lease]
	// identifying is shared by the shards of one bucket.
	identifying chan struct{}
	bucket      int
}

// shardOf takes a ServerKey. DMs come on the first shard.
func shardOf(server string, of int) int {
	id, _ := strconv.ParseUint(server, 10, 64)
	return int(id >> 22 % uint64(of))
}

func (s *shard) serves(server string) bool { return shardOf(server, s.of) == s.id }

func (b *bot) holds(s *shard) bool {
	lease := s.lease.Load()
	return b.Cluster == nil || lease != nil && (*lease).Held()
}

// Owns implements agent.Venue.
func (b *bot) Owns(server string) bool {
	i := shardOf(server, b.shards[0].of) - b.shards[0].id
	return i >= 0 && i < len(b.shards) && b.holds(b.shards[i])
}

// awaitShard keeps a process whose hold is in doubt from posting beside the next owner.
func (b *bot) awaitShard(ctx context.Context, server string) error {
	for began := time.Now(); b.Cluster != nil && !b.Owns(server); {
		if time.Since(began) > shardDoubt || !wait.Sleep(ctx, 50*time.Millisecond) {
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

// Shards counts those that this process owns, and how many of them are connected.
// It reports false until the bot has learnt which there are.
func (s *Status) Shards() (owned, connected int, known bool) {
	b := s.bot.Load()
	if b == nil {
		return 0, 0, false
	}
	for _, shard := range b.shards {
		if b.holds(shard) {
			if owned++; shard.connected.Load() {
				connected++
			}
		}
	}
	return owned, connected, true
}

type gatewayAdvice struct {
	Shards int
	Starts struct {
		Total, Remaining int
		ResetAfter       int64 `json:"reset_after"`
		AtOnce           int   `json:"max_concurrency"`
	} `json:"session_start_limit"`
}

func (b *bot) askAdvice(ctx context.Context) (advice gatewayAdvice, _ error) {
	for waits := backoff.NewExponentialBackOff(); ; {
		err := b.rest.do(ctx, call{method: http.MethodGet, path: "/gateway/bot", answer: &advice, once: true})
		switch {
		case status(err) == http.StatusUnauthorized:
			return advice, ErrToken
		case err == nil || isRefusal(err): // a proxy may not pass it
			return advice, nil
		case ctx.Err() == nil:
			b.Log.Warn("could not reach Discord; trying again", "error", err)
		}
		if !wait.Sleep(ctx, waits.NextBackOff()) {
			return advice, nil
		}
	}
}

func (b *bot) planShards(ctx context.Context) error {
	advice, err := b.askAdvice(ctx)
	if err != nil {
		return err
	}
	// Past its daily identifies Discord resets the token, and a program that keeps
	// being restarted has no back-off of its own.
	if starts := advice.Starts; starts.Remaining < starts.Total/10 {
		pause := time.Duration(starts.ResetAfter) * time.Millisecond / time.Duration(max(starts.Remaining, 0)+1)
		b.Log.Warn("the bot has connected very often today, so it waits; is something restarting it?", "left", starts.Remaining, "wait", pause)
		wait.Sleep(ctx, pause)
	}
	share := b.Shards
	if share.Of == 0 {
		share = Shards{0, max(advice.Shards, 1) - 1, max(advice.Shards, 1)}
	}
	buckets := make([]chan struct{}, max(advice.Starts.AtOnce, 1))
	for i := range buckets {
		buckets[i] = make(chan struct{}, 1)
	}
	for id := share.First; id <= share.Last; id++ {
		bucket := id % len(buckets)
		b.shards = append(b.shards, &shard{id: id, of: share.Of, events: make(chan *discordgo.Event, 4096), bucket: bucket, identifying: buckets[bucket]})
	}
	b.shareRate()
	return nil
}

// shareRate takes the part of the global limit that the shards held make up.
func (b *bot) shareRate() {
	b.sharing.Lock()
	defer b.sharing.Unlock()
	held := 0
	for _, s := range b.shards {
		if b.holds(s) {
			held++
		}
	}
	b.rest.setRate(float64(b.Rate*max(held, 1)) / float64(b.shards[0].of))
}

func (b *bot) runShards(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, s := range b.shards {
		b.handlers.Go(func() { b.dispatch(ctx, s) })
		group.Go(func() error { return b.runShard(ctx, s) })
	}
	return group.Wait()
}

// runShard keeps the shard's session over a short loss of its lease, so that
// Discord replays what was missed.
func (b *bot) runShard(ctx context.Context, s *shard) error {
	s.link = b.newLink(ctx, s)
	defer func() { s.link.abandon() }()
	if b.Cluster == nil {
		return b.stayConnected(ctx, ctx, s)
	}
	for lost := time.Now(); ; lost = time.Now() {
		lease, err := b.Cluster.Claim(ctx, s.id, s.of)
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return fmt.Errorf("claim shard %d: %w", s.id, err)
		}
		if time.Since(lost) > resumableFor {
			b.replaceLink(ctx, s)
		}
		s.lease.Store(&lease)
		b.shareRate()
		b.Log.Info("this process owns a shard", "shard", s.id, "of", s.of)
		context.AfterFunc(lease, b.agent.Suspend)
		held, cancel := context.WithCancel(ctx)
		context.AfterFunc(lease, cancel)
		err = b.stayConnected(ctx, held, s)
		if cancel(); err != nil || ctx.Err() != nil {
			return err
		}
		b.Log.Warn("this process lost a shard, and answers there no more until it has it again", "shard", s.id)
		b.shareRate()
	}
}

// awaitIdentify returns when a shard may start a new session.
func (b *bot) awaitIdentify(ctx context.Context, s *shard) {
	if s.of == 1 { // its own back-off is enough
		return
	}
	select {
	case s.identifying <- struct{}{}:
	case <-ctx.Done():
		return
	}
	granted := make(chan struct{}, 1)
	go func() {
		defer func() { <-s.identifying }()
		pause := func() {
			granted <- struct{}{}
			wait.Sleep(ctx, identifyGap)
		}
		if b.Cluster == nil || b.Cluster.Exclusively(ctx, s.bucket, pause) != nil {
			pause()
		}
	}()
	<-granted
}
