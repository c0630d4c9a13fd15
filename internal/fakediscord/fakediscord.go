// Package fakediscord stands in for Discord in tests: a real WebSocket gateway
// and REST server on loopback that refuses what Discord refuses.
package fakediscord

import (
	"encoding/json"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"omen/internal/testkit"
)

// The bot's token, and the ids of the bot, the default server and its channels.
const (
	Token   = "stand-in.bot.token"
	BotID   = "100000000000000001"
	BotRole = "100000000000000002"
	// Regulars is a role that nobody has until SetRoles gives it.
	Regulars = "100000000000000003"
	Guild    = "200000000000000001"
	General  = "300000000000000001"
	Games    = "300000000000000002"
	Forum    = "300000000000000003"
	Staff    = "300000000000000004" // hidden from @everyone
	DM       = "400000000000000001"
)

// Person is a member of the server.
type Person struct {
	ID, Name, Nick string
	Locale         string
	Permissions    int64
}

// Members for tests to speak as.
var (
	Aki   = Person{ID: "500000000000000001", Name: "aki", Nick: "Aki", Locale: "en-US"}
	Haru  = Person{ID: "500000000000000002", Name: "haru", Nick: "春", Locale: "ja"}
	Admin = Person{ID: "500000000000000003", Name: "admin", Locale: "en-US", Permissions: Administrator}
)

var people = []Person{Aki, Haru, Admin}

// Object is a JSON object on Discord's wire, whose fields tests set freely.
type Object = map[string]any

// Faults make the server misbehave, or change what the bot is allowed to do.
type Faults struct {
	// NoIntent refuses the Message Content intent.
	NoIntent bool
	// ReconnectEarly sends op 7 in place of the next READY or RESUMED.
	ReconnectEarly bool
	// NoHistory refuses replies, and NoSending refuses all posts.
	NoHistory, NoSending bool
	// NoVoiceMessages refuses voice messages, whatever the bot's permissions.
	NoVoiceMessages bool
	// LoseAnswers is how many posts are taken but answered with a 502.
	LoseAnswers int
	// RateLimits enforces five posts or edits in five seconds for each channel,
	// five in two for each webhook, and 50 requests a second in all.
	RateLimits bool
	// Webhooks grants Manage Webhooks.
	Webhooks bool
	// OthersWebhooks is how many of each channel's 15 webhooks belong to other bots.
	OthersWebhooks int
	// Down answers every request about a channel with a 503.
	Down bool
	// Silent has the gateway stop acknowledging heartbeats, and send nothing,
	// until the bot connects anew.
	Silent bool
	// Shards, IdentifiesAtOnce and Heartbeat are what the gateway advises, if set.
	Shards, IdentifiesAtOnce int
	Heartbeat                time.Duration
}

// Server is a running stand-in.
type Server struct {
	// URL is the value for DISCORD_API_URL.
	URL string
	t   testing.TB

	mu           sync.Mutex
	faults       Faults
	lastID       uint64
	channels     map[string]Object
	messages     map[string]Object
	history      map[string][]string // the ids of each channel's messages, deleted ones too
	roles        map[string][]string // by user
	posts        []*Post
	interactions map[string]*interaction // by token
	deferred     chan struct{}
	requests     []Request
	refusals     []string
	windows      map[string]*rateWindow
	commands     json.RawMessage
	guilds       map[string][]Object // the channels of each added server
	webhooks     []*Webhook
	files        map[string][]byte
	emoji        []Emoji
	reactions    []reaction
	// botPermissions are those of the bot's own role.
	botPermissions int64
	// timeoutEnds is zero unless the bot has been given a timeout.
	timeoutEnds time.Time
	// communityLocale is empty unless the default server is a Community.
	communityLocale string
	gateway
}

// Request is a REST request as it arrived, its path without /api and version.
type Request struct {
	Method, Path string
	Body         []byte
}

// Post is a message that the bot sent.
type Post struct {
	ID, Channel string
	ReplyTo     string
	// Speaker is the name that the post shows. Webhook is the id of the webhook that
	// made the post, or empty for the bot's own post.
	Speaker, Webhook string
	AvatarURL        string
	// Pinged is the id of the member whom a reminder notified.
	Pinged string
	// Versions has the content as posted and after each edit, less a heading that
	// names the speaker.
	Versions []string
	// File is nil for a post of words.
	File *File
	// Buttons are those of all rows.
	Buttons []Component
	Deleted bool
	Time    time.Time // of the last version
	nonce   string
}

// Content returns the present text.
func (p Post) Content() string { return p.Versions[len(p.Versions)-1] }

// New starts a server that lasts as long as the test. The test fails if the bot
// pings anyone but the asker of a reminder, or sends what Discord would call malformed.
func New(t testing.TB) *Server {
	s := &Server{
		t:              t,
		botPermissions: Invited,
		history:        map[string][]string{},
		roles:          map[string][]string{BotID: {BotRole}},
		messages:       map[string]Object{},
		interactions:   map[string]*interaction{},
		deferred:       make(chan struct{}, 1),
		windows:        map[string]*rateWindow{},
		guilds:         map[string][]Object{Guild: nil},
		files:          map[string][]byte{},
		channels: map[string]Object{
			General: guildChannel(General, textChannel, "general"),
			Games:   guildChannel(Games, textChannel, "games"),
			Forum:   guildChannel(Forum, forumChannel, "forum"),
			Staff:   guildChannel(Staff, textChannel, "staff"),
			DM:      {"id": DM, "type": dmChannel, "recipients": []Object{Aki.user()}},
		},
	}
	s.channels[Staff]["permission_overwrites"] = overwritesOnWire([]Overwrite{{ID: Guild, Deny: ViewChannel}, {ID: BotRole, Allow: ViewChannel}})
	server := httptest.NewServer(s.routes())
	t.Cleanup(func() {
		s.Drop()
		server.Close()
	})
	s.URL = server.URL + "/api"
	return s
}

func guildChannel(id string, kind int, name string) Object {
	return Object{"id": id, "type": kind, "name": name, "guild_id": Guild, "position": 0, "permission_overwrites": []Object{}}
}

// lock is used as "defer s.lock()()". Exported methods take the lock, and most of
// the others expect it to be held.
func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

// newID returns an id that tells the time, as Discord's ids do.
func (s *Server) newID() string {
	s.lastID = max(s.lastID+1, uint64(time.Now().UnixMilli()-discordEpoch)<<22)
	return strconv.FormatUint(s.lastID, 10)
}

// SetFaults replaces the faults in force.
func (s *Server) SetFaults(faults Faults) {
	defer s.lock()()
	s.faults = faults
}

// Requests returns the REST requests so far.
func (s *Server) Requests() []Request {
	defer s.lock()()
	return slices.Clone(s.requests)
}

// Refusals returns the status and path of each request that was refused.
func (s *Server) Refusals() []string {
	defer s.lock()()
	return slices.Clone(s.refusals)
}

// AllPosts returns the bot's messages by channel, less those deleted.
func (s *Server) AllPosts() map[string][]Post {
	defer s.lock()()
	all := map[string][]Post{}
	for _, p := range s.posts {
		if !p.Deleted {
			all[p.Channel] = append(all[p.Channel], *p)
		}
	}
	return all
}

// Posts returns the bot's messages in a channel, less those deleted.
func (s *Server) Posts(channel string) []Post {
	defer s.lock()()
	var posts []Post
	for _, p := range s.posts {
		if p.Channel == channel && !p.Deleted {
			posts = append(posts, *p)
		}
	}
	return posts
}

// AwaitPost returns the first post in a channel that passes the test.
func (s *Server) AwaitPost(channel string, test func(Post) bool) (post Post) {
	s.t.Helper()
	defer func() {
		if post.ID == "" {
			s.t.Logf("the channel has %+v", s.Posts(channel))
		}
	}()
	testkit.Eventually(s.t, "a post", func() bool {
		posts := s.Posts(channel)
		i := slices.IndexFunc(posts, test)
		if i >= 0 {
			post = posts[i]
		}
		return i >= 0
	})
	return post
}

// AwaitReady waits until the bot has connected and registered its commands.
func (s *Server) AwaitReady() {
	s.t.Helper()
	testkit.Eventually(s.t, "the bot to connect", func() bool {
		defer s.lock()()
		return s.commands != nil && slices.ContainsFunc(s.sessions, func(session *session) bool { return session.conn != nil })
	})
}

func (p Person) user() Object {
	return Object{"id": p.ID, "username": p.Name, "discriminator": "0", "global_name": nil, "avatar": nil}
}

func (s *Server) member(p Person) Object {
	member := Object{"roles": append([]string{}, s.roles[p.ID]...), "joined_at": "2024-01-01T00:00:00+00:00", "flags": 0, "deaf": false, "mute": false}
	if p.Nick != "" {
		member["nick"] = p.Nick
	}
	return member
}

func botUser() Object {
	user := Person{ID: BotID, Name: "Omen"}.user()
	user["bot"] = true
	return user
}

func now() string { return time.Now().UTC().Format(time.RFC3339Nano) }
