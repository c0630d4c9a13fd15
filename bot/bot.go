// Package bot connects an agent to Discord.
package bot

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"omen/agent"
	"omen/internal/i18n"
	"omen/store"
)

var textUnreachable = i18n.Text{EN: "reach Discord: %w", JA: "Discord に接続できません：%w"}

// API is Discord's own REST address.
const API = "https://discord.com/api"

// Config says how to reach Discord.
type Config struct {
	Token  string // without the "Bot " prefix
	APIURL string // without the version
	// Rate is the limit on requests a second. Zero lifts it.
	Rate int
	// Lang is the language to use where Discord gives no locale.
	Lang string
	Log  *slog.Logger

	Shards Shards
	// Cluster, if set, decides which process serves each shard.
	Cluster store.Cluster
	// Status, if set, is kept up to date.
	Status *Status
}

// ErrToken means that Discord refused the token.
var ErrToken = i18n.Errorf(i18n.Text{
	EN: `the token in DISCORD_TOKEN was refused. To get a new one:
  1. Open https://discord.com/developers/applications and choose your application.
  2. On its Bot page, press Reset Token and copy the token (not the client secret or public key).
  3. Put it in .env as DISCORD_TOKEN=…, and start Omen again`,
	JA: `DISCORD_TOKEN のトークンが Discord に拒否されました。次の手順で作り直してください。
  1. https://discord.com/developers/applications を開き、アプリケーションを選びます。
  2. Bot ページで Reset Token を押し、トークンをコピーします（Client Secret や Public Key ではありません）。
  3. .env に DISCORD_TOKEN=… と書き、Omen を起動し直します`,
})

// IntentRemedy says how to let the bot read all messages.
const IntentRemedy = "open https://discord.com/developers/applications, choose the application, turn on Message Content Intent on its Bot page, and restart Omen"

// bot is the state of one call to Run.
type bot struct {
	Config
	agent     *agent.Agent
	rest      *restClient
	directory directory
	webhooks  webhookCache
	originals originalMessages
	sightings sightings
	previews  previews
	// lanes has a lane for each channel with events waiting.
	lanes *lanes
	// gaps has the store.Place of each channel that is yet to be read back, by id.
	gaps sync.Map

	// shards are the gateway shards that this process may serve, in order.
	shards []*shard
	// rateMu keeps two calls of shareRate from interleaving.
	rateMu sync.Mutex
	// application is the application's id. It is nil until the first READY.
	application atomic.Pointer[string]
	// mentionsOnly is set once Discord has refused the Message Content intent.
	mentionsOnly     atomic.Bool
	warnedOfWebhooks atomic.Bool
	// background counts the goroutines that Run waits for.
	background sync.WaitGroup
}

// Run serves Discord until ctx ends, or until a fault that reconnecting cannot
// mend. Replies under way go on until the agent is closed.
func Run(ctx context.Context, config Config, a *agent.Agent) error {
	b := &bot{
		Config: config,
		agent:  a,
		rest:   newRESTClient(config),
		lanes:  newLanes(),
		webhooks: webhookCache{
			channels:    map[string]*channelWebhooks{},
			uploadSlots: make(chan struct{}, maxAvatarUploads),
		},
		originals: originalMessages{byChannel: map[string][]*original{}},
	}
	ctx, cancel := context.WithCancel(ctx)
	defer b.lanes.running.Wait()
	defer b.background.Wait()
	defer cancel()
	if err := b.planShards(ctx); err != nil {
		return err
	}
	b.rest.status.bot.Store(b)
	a.SetVenue(b)
	return b.runShards(ctx)
}

func (b *bot) applicationID() string {
	if id := b.application.Load(); id != nil {
		return *id
	}
	return "unknown"
}

// Application is what Discord knows of a bot.
type Application struct {
	Name   string
	Invite string
	// MentionsOnly is set if the Message Content intent is known to be off.
	MentionsOnly bool
	// Public is set if anyone may invite the bot.
	Public bool
}

// Check tries the token without connecting to the gateway.
func Check(ctx context.Context, config Config) (Application, error) {
	rest := newRESTClient(config)
	var self user
	err := rest.do(ctx, call{method: http.MethodGet, path: "/users/@me", result: &self})
	if httpStatus(err) == http.StatusUnauthorized {
		return Application{}, ErrToken
	}
	if err != nil {
		return Application{}, i18n.Errorf(textUnreachable, err)
	}

	const messageContentFlags = 1<<18 | 1<<19
	app := struct {
		ID     string
		Flags  int
		Public bool `json:"bot_public"`
	}{ID: self.ID, Flags: messageContentFlags}
	// A proxy may not pass this route on, in which case the defaults above stand.
	rest.do(ctx, call{method: http.MethodGet, path: "/oauth2/applications/@me", result: &app})
	return Application{
		Name:         self.Username,
		Invite:       inviteLink(app.ID),
		MentionsOnly: app.Flags&messageContentFlags == 0,
		Public:       app.Public,
	}, nil
}

// invitePermissions lets the bot view channels, send messages there and in
// threads, read history, embed links, attach files, send voice messages, react and manage webhooks.
const invitePermissions = "70644159073344"

func inviteLink(application string) string {
	return "https://discord.com/oauth2/authorize?client_id=" + application + "&scope=bot+applications.commands&permissions=" + invitePermissions
}

// CleanToken accepts a token with or without its "Bot " prefix.
func CleanToken(token string) string {
	if words := strings.Fields(token); len(words) == 2 && strings.EqualFold(words[0], "bot") {
		return words[1]
	}
	return strings.TrimSpace(token)
}
