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
)

const (
	closeBadToken      = 4004
	closeBadShard      = 4010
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
}

func (b *bot) newLink(ctx context.Context) *link {
	l := &link{session: newSession(b.Config), ready: make(chan struct{}, 1), dropped: make(chan struct{}, 1)}
	s := l.session
	s.ShouldReconnectOnError, s.SyncEvents, s.StateEnabled = false, true, false
	s.Identify.Intents = discordgo.IntentGuilds | discordgo.IntentGuildMessages | discordgo.IntentDirectMessages
	if !b.mentionsOnly.Load() {
		s.Identify.Intents |= discordgo.IntentMessageContent
	}
	s.Compress = false // a decompressor for each event costs more than the bytes
	s.Dialer = &websocket.Dialer{Proxy: http.ProxyFromEnvironment, HandshakeTimeout: openTimeout, NetDialContext: l.dial}

	s.AddHandler(func(*discordgo.Session, *discordgo.Disconnect) { signal(l.dropped) })
	// Only raw events are used: discordgo's types fail on newer components.
	s.AddHandler(func(_ *discordgo.Session, event *discordgo.Event) {
		if event.Type == "READY" || event.Type == "RESUMED" {
			signal(l.ready)
		}
		if !l.abandoned.Load() {
			b.receive(ctx, event)
		}
	})
	return l
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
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
	if conn := l.conn.Load(); conn != nil {
		conn.Close()
	}
}

// serve connects or resumes, and returns when the connection has ended.
func (l *link) serve(ctx context.Context) (wasReady bool, err error) {
	select {
	case <-l.dropped: // left over from the last connection
	default:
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
		case <-ctx.Done():
			if open {
				// The close frame takes the bot offline at once. Close then
				// sleeps for a second, which is not worth waiting for.
				go l.session.Close()
				time.Sleep(50 * time.Millisecond)
			}
			return wasReady, nil
		}
	}
}

func (b *bot) stayConnected(ctx context.Context) error {
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval, waits.Multiplier, waits.MaxInterval = time.Second, 2, 5*time.Minute
	l := b.newLink(ctx)
	defer func() { l.abandon() }()
	for {
		began := time.Now()
		wasReady, err := l.serve(ctx)
		if ctx.Err() != nil {
			return nil
		}
		code := 0
		if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
			code = closed.Code
		}
		switch {
		case code == closeBadToken || status(err) == http.StatusUnauthorized:
			return ErrToken
		case code == closeIntentRefused && !b.mentionsOnly.Swap(true):
			b.Log.Warn("the Message Content intent is off, so the bot answers only mentions and DMs", "remedy", IntentRemedy)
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
			l.abandon()
			l = b.newLink(ctx)
		}
		if time.Since(began) > steadyAfter {
			waits.Reset()
		} else if !sleep(ctx, waits.NextBackOff()) {
			return nil
		}
	}
}
