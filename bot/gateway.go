package bot

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/cenkalti/backoff/v5"
	"github.com/gorilla/websocket"

	"omen/internal/wait"
)

const (
	closeBadToken      = 4004
	closeBadShard      = 4010
	closeTooFewShards  = 4011
	closeIntentRefused = 4014

	// longestSilence outlasts two of Discord's heartbeats.
	longestSilence = 100 * time.Second
	// A connection that lasted this long clears the back-off.
	steadyAfter = time.Minute
)

// openTimeout ends an Open that discordgo has deadlocked, as it does when told
// to reconnect before READY.
var openTimeout = 10 * time.Second

var errStuck = errors.New("the gateway did not finish connecting")

// link is one gateway session, which may resume over several connections.
// discordgo's own reconnecting hides fatal errors and cannot be stopped.
type link struct {
	session *discordgo.Session
	conn    atomic.Pointer[watchedConn]
	// ready and dropped each hold at most one signal.
	ready, dropped chan struct{}
	abandoned      atomic.Bool
	// lastUp is when it last had a session connected.
	lastUp time.Time
}

func (b *bot) newLink(ctx context.Context, shard *shard) *link {
	l := &link{session: newSession(b.Config), ready: make(chan struct{}, 1), dropped: make(chan struct{}, 1)}
	s := l.session
	s.ShouldReconnectOnError, s.SyncEvents, s.StateEnabled = false, true, false
	s.Identify.Intents = discordgo.IntentGuilds | discordgo.IntentGuildMessages | discordgo.IntentDirectMessages
	if !b.mentionsOnly.Load() {
		s.Identify.Intents |= discordgo.IntentMessageContent
	}
	if shard.of > 1 {
		s.ShardID, s.ShardCount = shard.id, shard.of
	}
	s.Compress = false // a decompressor for each event costs more than the bytes
	s.Dialer = &websocket.Dialer{Proxy: http.ProxyFromEnvironment, HandshakeTimeout: openTimeout, NetDialContext: l.dial}

	s.AddHandler(func(*discordgo.Session, *discordgo.Disconnect) { wait.Wake(l.dropped) })
	// Only raw events are used: discordgo's types fail on newer components.
	s.AddHandler(func(_ *discordgo.Session, event *discordgo.Event) {
		if l.abandoned.Load() {
			return
		}
		if event.Type == "READY" || event.Type == "RESUMED" {
			shard.connected.Store(true)
			wait.Wake(l.ready)
		}
		b.receive(ctx, shard, event)
	})
	return l
}

func (b *bot) replaceLink(ctx context.Context, s *shard) {
	s.link.abandon()
	s.link = b.newLink(ctx, s)
}

// watchedConn fails a read that waits too long, where discordgo would wait for ever.
type watchedConn struct{ net.Conn }

func (c watchedConn) Read(p []byte) (int, error) {
	c.SetReadDeadline(time.Now().Add(longestSilence))
	return c.Conn.Read(p)
}

func (l *link) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	watched := &watchedConn{conn}
	if l.conn.Store(watched); l.abandoned.Load() {
		conn.Close()
	}
	return watched, nil
}

// abandon gives up on a session without calling into it, as it may be deadlocked.
func (l *link) abandon() {
	l.abandoned.Store(true)
	l.cut()
}

// cut ends the connection with no close frame, which would end the session too.
func (l *link) cut() {
	if conn := l.conn.Load(); conn != nil {
		conn.Close()
	}
}

// serve connects or resumes, and returns when the connection has ended. held ends
// with ctx, or when the shard is lost.
func (l *link) serve(ctx, held context.Context) (wasReady bool, err error) {
	for _, stale := range []chan struct{}{l.dropped, l.ready} { // left over from the last connection
		select {
		case <-stale:
		default:
		}
	}
	opened := make(chan error, 1)
	go func() { opened <- l.session.Open() }()
	watchdog := time.NewTimer(openTimeout)
	defer watchdog.Stop()
	for open := false; ; {
		select {
		case err := <-opened:
			if open = true; errors.Is(err, discordgo.ErrWSAlreadyOpen) {
				wasReady = true
			} else if err != nil {
				return false, err
			}
		case <-l.ready:
			wasReady = true
		case <-l.dropped:
			return wasReady || len(l.ready) > 0, nil
		case <-watchdog.C:
			if !open || !wasReady {
				return false, errStuck
			}
		case <-held.Done():
			if ctx.Err() == nil {
				l.cut()
				select {
				case <-l.dropped:
				case <-time.After(3 * time.Second):
				}
			} else if open {
				// The close frame takes the bot offline at once. Close then
				// sleeps for a second, which is not worth waiting for.
				go l.session.Close()
				time.Sleep(50 * time.Millisecond)
			}
			return wasReady, nil
		}
	}
}

// stayConnected serves the shard until held ends, replacing its link as need be.
func (b *bot) stayConnected(ctx, held context.Context, s *shard) error {
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval, waits.Multiplier, waits.MaxInterval = time.Second, 2, 5*time.Minute
	for {
		l, asksContent := s.link, s.link.session.Identify.Intents&discordgo.IntentMessageContent != 0
		if time.Since(l.lastUp) > resumableFor { // discordgo identifies at once if a resume is refused
			b.awaitIdentify(held, s)
		}
		if held.Err() != nil {
			return nil
		}
		began := time.Now()
		wasReady, err := l.serve(ctx, held)
		if wasReady {
			l.lastUp = time.Now()
		}
		if s.connected.Store(false); held.Err() != nil {
			return nil
		}
		code := 0
		if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
			code = closed.Code
		}
		switch {
		case code == closeBadToken || status(err) == http.StatusUnauthorized:
			return ErrToken
		case code == closeIntentRefused && asksContent:
			if !b.mentionsOnly.Swap(true) {
				b.Log.Warn("the Message Content intent is off, so the bot answers only mentions and DMs", "remedy", IntentRemedy)
			}
		case code == closeTooFewShards:
			return fmt.Errorf("the bot needs more shards: restart it, with OMEN_SHARDS unset or a higher total: %w", err)
		case code >= closeBadShard && code <= closeIntentRefused:
			return fmt.Errorf("the gateway refused the connection for good: %w", err)
		case err != nil:
			b.Log.Warn("could not connect to Discord; trying again", "error", err)
		default:
			b.Log.Info("the connection to Discord dropped; reconnecting")
		}

		// A session that Discord would not take up again, or that is stuck, is
		// replaced. One that could not reach Discord may still resume.
		_, unreachable := errors.AsType[*net.OpError](err)
		if !wasReady && !unreachable {
			b.replaceLink(ctx, s)
		}
		if time.Since(began) > steadyAfter {
			waits.Reset()
		} else if !wait.Sleep(held, waits.NextBackOff()) {
			return nil
		}
	}
}
