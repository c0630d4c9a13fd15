package bot

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/cenkalti/backoff/v5"
	"github.com/gorilla/websocket"

	"omen/internal/i18n"
	"omen/internal/wait"
)

var (
	textTooFewShards = i18n.Text{
		EN: "the bot needs more shards: restart it, with OMEN_SHARDS unset or a higher total: %w",
		JA: "シャードが足りません。OMEN_SHARDS の設定を消すか総数を増やして、起動し直してください：%w",
	}
	textGatewayRefused = i18n.Text{
		EN: "the gateway refused the connection for good: %w",
		JA: "Discord のゲートウェイに接続を拒否されました。再接続はできません：%w",
	}
)

// The codes with which Discord closes the gateway for good.
const (
	closeBadToken      = 4004
	closeBadShard      = 4010
	closeTooFewShards  = 4011
	closeIntentRefused = 4014
)

const (
	// longestSilence is how long a read may wait. It outlasts two heartbeats.
	longestSilence = 100 * time.Second
	// steadyAfter is how long a connection must last to reset the back-off.
	steadyAfter = time.Minute
)

// openTimeout limits how long connecting may take. discordgo's Open deadlocks if
// Discord tells it to reconnect before READY.
var openTimeout = 10 * time.Second

var errStuck = errors.New("the gateway did not finish connecting")

// link is one gateway session, which may resume over several connections. The bot
// does the reconnecting, because discordgo's hides fatal errors and cannot be stopped.
type link struct {
	session *discordgo.Session
	conn    atomic.Pointer[deadlineConn]
	// ready and dropped each hold at most one signal.
	ready, dropped chan struct{}
	abandoned      atomic.Bool
	// lastConnected is when the session's last working connection ended.
	lastConnected time.Time
}

func (b *bot) newLink(ctx context.Context, shard *shard) *link {
	s := newSession(b.Config)
	l := &link{session: s, ready: make(chan struct{}, 1), dropped: make(chan struct{}, 1)}
	s.ShouldReconnectOnError = false
	s.SyncEvents = true
	s.StateEnabled = false
	s.Identify.Intents = discordgo.IntentGuilds | discordgo.IntentGuildMessages | discordgo.IntentDirectMessages |
		discordgo.IntentGuildEmojis | discordgo.IntentGuildMessageReactions | discordgo.IntentDirectMessageReactions
	if !b.mentionsOnly.Load() {
		s.Identify.Intents |= discordgo.IntentMessageContent
	}
	if shard.total > 1 {
		s.ShardID = shard.id
		s.ShardCount = shard.total
	}
	s.Compress = false // A decompressor for each event costs more than the bytes that it saves.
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

// deadlineConn fails a read that waits too long, where discordgo would wait for ever.
type deadlineConn struct{ net.Conn }

func (c deadlineConn) Read(p []byte) (int, error) {
	c.SetReadDeadline(time.Now().Add(longestSilence))
	return c.Conn.Read(p)
}

func (l *link) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	limited := &deadlineConn{conn}
	l.conn.Store(limited)
	if l.abandoned.Load() { // abandon may have run before there was a connection to cut.
		conn.Close()
	}
	return limited, nil
}

// abandon gives up on the session without calling discordgo, which may be deadlocked.
func (l *link) abandon() {
	l.abandoned.Store(true)
	l.cut()
}

// cut ends the connection but keeps the session resumable. A close frame would
// end the session too.
func (l *link) cut() {
	if conn := l.conn.Load(); conn != nil {
		conn.Close()
	}
}

// serve connects or resumes, and returns when the connection has ended. It reports
// whether the session became ready. shardCtx ends with ctx, or when the shard is lost.
func (l *link) serve(ctx, shardCtx context.Context) (wasReady bool, err error) {
	// The last connection may have left signals behind.
	clearSignal(l.dropped)
	clearSignal(l.ready)

	opened := make(chan error, 1)
	go func() { opened <- l.session.Open() }()
	watchdog := time.NewTimer(openTimeout)
	defer watchdog.Stop()
	isOpen := false
	for {
		select {
		case err := <-opened:
			isOpen = true
			if errors.Is(err, discordgo.ErrWSAlreadyOpen) {
				wasReady = true
			} else if err != nil {
				return false, withoutWebPage(err)
			}
		case <-l.ready:
			wasReady = true
		case <-l.dropped:
			return wasReady || len(l.ready) > 0, nil
		case <-watchdog.C:
			if !isOpen || !wasReady {
				return false, errStuck
			}
		case <-shardCtx.Done():
			if ctx.Err() == nil {
				l.suspend()
			} else if isOpen {
				l.logOff()
			}
			return wasReady, nil
		}
	}
}

func clearSignal(signal <-chan struct{}) {
	select {
	case <-signal:
	default:
	}
}

// suspend cuts the connection, and gives discordgo time to notice.
func (l *link) suspend() {
	l.cut()
	select {
	case <-l.dropped:
	case <-time.After(3 * time.Second):
	}
}

// logOff sends the close frame, which takes the bot offline at once. Close then
// sleeps for a second, which is not worth waiting for.
func (l *link) logOff() {
	go l.session.Close()
	time.Sleep(50 * time.Millisecond)
}

// stayConnected serves the shard until shardCtx ends, or until a fault that
// reconnecting cannot mend.
func (b *bot) stayConnected(ctx, shardCtx context.Context, s *shard) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = time.Second
	pauses.Multiplier = 2
	pauses.MaxInterval = 5 * time.Minute
	for {
		l := s.link
		askedForContent := l.session.Identify.Intents&discordgo.IntentMessageContent != 0
		if time.Since(l.lastConnected) > resumableFor {
			// If Discord refuses to resume the session, discordgo identifies at once.
			b.awaitIdentify(shardCtx, s)
		}
		if shardCtx.Err() != nil {
			return nil
		}

		began := time.Now()
		wasReady, err := l.serve(ctx, shardCtx)
		if wasReady {
			l.lastConnected = time.Now()
		}
		s.connected.Store(false)
		if shardCtx.Err() != nil {
			return nil
		}
		if fatal := b.onDisconnect(err, askedForContent); fatal != nil {
			return fatal
		}

		// A session that Discord would not resume, or that is stuck, is replaced.
		// A session that could not reach Discord may still resume.
		_, unreachable := errors.AsType[*net.OpError](err)
		if !wasReady && !unreachable {
			b.replaceLink(ctx, s)
		}
		if time.Since(began) > steadyAfter {
			pauses.Reset()
		} else if !wait.Sleep(shardCtx, pauses.NextBackOff()) {
			return nil
		}
	}
}

// onDisconnect returns an error if reconnecting is pointless, and otherwise logs
// why the connection ended. If Discord refused the Message Content intent, the
// next link does without it.
func (b *bot) onDisconnect(cause error, askedForContent bool) error {
	code := 0
	if closed, ok := errors.AsType[*websocket.CloseError](cause); ok {
		code = closed.Code
	}
	switch {
	case code == closeBadToken || httpStatus(cause) == http.StatusUnauthorized:
		return ErrToken
	case code == closeIntentRefused && askedForContent:
		if !b.mentionsOnly.Swap(true) {
			b.Log.Warn("the Message Content intent is off, so the bot answers only mentions and DMs", "remedy", IntentRemedy)
		}
	case code == closeTooFewShards:
		return i18n.Errorf(textTooFewShards, cause)
	case code >= closeBadShard && code <= closeIntentRefused:
		return i18n.Errorf(textGatewayRefused, cause)
	case cause != nil:
		b.Log.Warn("could not connect to Discord; trying again", "error", cause)
	default:
		b.Log.Info("the connection to Discord dropped; reconnecting")
	}
	return nil
}
