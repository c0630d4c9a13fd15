package bot

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"omen/agent"
	"omen/agent/persona"
	"omen/internal/lazyregexp"
)

// Discord shows an uploaded picture only as a webhook's own avatar, so each
// persona has a webhook in each parent channel. The webhook's name ends in a tag
// for the persona and the picture, which identifies the webhook after a restart.

const (
	// maxWebhooks is how many webhooks the bot creates in one channel.
	maxWebhooks = 5
	// maxSceneWebhooks is the limit for a scene's cast. It leaves three of Discord's 15 for
	// other bots, such as a proxy.
	maxSceneWebhooks = 12
	// maxAvatarUploads bounds how many avatars are in RAM at once.
	maxAvatarUploads = 8
	// maxCachedAvatar is in bytes.
	maxCachedAvatar = 1 << 20
	// refusalCooldown is how long a refused request is not repeated. Discord bans
	// a bot that is refused too often.
	refusalCooldown = 2 * time.Minute
)

var errTooManyWebhooks = errors.New("the channel has as many webhooks as Discord allows")

var webhookTag = lazyregexp.New(` #([0-9a-f]{8})([0-9a-f]{8})$`)

// webhook is a Discord webhook. The zero value means that there is none.
type webhook struct {
	ID, Token, Name string
	Application     string `json:"application_id"`
	// User is who created the webhook.
	User     user
	lastUsed time.Time
}

func (w webhook) path() string { return "/webhooks/" + w.ID + "/" + w.Token }

// personaDigest and faceDigest read the tag, which the webhook must have.
func (w webhook) personaDigest() string { return webhookTag.FindStringSubmatch(w.Name)[1] }
func (w webhook) faceDigest() string    { return webhookTag.FindStringSubmatch(w.Name)[2] }

// webhookBody creates or changes a webhook. A nil Avatar removes the picture.
type webhookBody struct {
	Name   string  `json:"name"`
	Avatar *string `json:"avatar"`
}

// webhookCache holds the webhooks that the bot has made.
type webhookCache struct {
	// mu guards the map. Each channel has a lock of its own.
	mu       sync.Mutex
	channels map[string]*channelWebhooks
	// ids is the set of the ids of the bot's webhooks in all channels.
	ids sync.Map
	// uploadSlots is a semaphore of size maxAvatarUploads.
	uploadSlots chan struct{}
	lastAvatar  atomic.Pointer[avatar]
}

// avatar is a speaker's picture, encoded for upload.
type avatar struct{ face, dataURI string }

// channelWebhooks holds the bot's webhooks in one channel.
type channelWebhooks struct {
	channel string

	mu sync.Mutex
	// listed is set while hooks is believed to match what Discord has.
	listed bool
	hooks  []webhook
	// refusedAt is when Discord last refused to list or write a webhook.
	refusedAt time.Time
	// fullAt is when Discord last said that the channel has no room for another webhook.
	fullAt time.Time
}

func (c *channelWebhooks) recentlyRefused() bool { return time.Since(c.refusedAt) < refusalCooldown }

func (c *channelWebhooks) hasRoomFor(speaker agent.Speaker) bool {
	most := maxWebhooks
	if speaker.InScene {
		most = maxSceneWebhooks
	}
	return len(c.hooks) < most && time.Since(c.fullAt) > refusalCooldown
}

// leastRecentlyUsed returns an index into hooks, which must not be empty.
func (c *channelWebhooks) leastRecentlyUsed() int {
	oldest := slices.MinFunc(c.hooks, func(a, b webhook) int { return a.lastUsed.Compare(b.lastUsed) })
	return slices.Index(c.hooks, oldest)
}

func (w *webhookCache) of(channel string) *channelWebhooks {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.channels[channel] == nil {
		w.channels[channel] = &channelWebhooks{channel: channel}
	}
	return w.channels[channel]
}

// lockWebhooks locks a channel's webhooks, and lists them if they are not known
// yet and Discord allows it. The caller must unlock them.
func (b *bot) lockWebhooks(ctx context.Context, channel string) *channelWebhooks {
	c := b.webhooks.of(channel)
	c.mu.Lock()
	if !c.listed && !c.recentlyRefused() {
		b.listWebhooks(ctx, c)
	}
	return c
}

func (b *bot) listWebhooks(ctx context.Context, c *channelWebhooks) {
	var all []webhook
	err := b.rest.do(ctx, call{method: http.MethodGet, path: "/channels/" + c.channel + "/webhooks", result: &all})
	if err != nil {
		b.recordRefusal(c, err)
		return
	}
	self := b.directory.selfUser().ID
	c.hooks = slices.DeleteFunc(all, func(w webhook) bool {
		madeByBot := w.User.ID == self || w.Application == b.applicationID()
		return w.Token == "" || !madeByBot || !webhookTag.MatchString(w.Name)
	})
	c.listed = true
	for _, w := range c.hooks {
		b.webhooks.ids.Store(w.ID, true)
	}
}

// recordRefusal starts the channel's cooldown, unless err is a passing fault.
func (b *bot) recordRefusal(c *channelWebhooks, err error) {
	if !isRefusal(err) && err != errTooManyWebhooks {
		return
	}
	c.refusedAt = time.Now()
	if !b.warnedOfWebhooks.Swap(true) {
		b.Log.Warn("characters post under the bot's name where it cannot use webhooks; give it Manage Webhooks", "channel", c.channel, "error", err)
	}
}

// webhookFor returns a webhook with the speaker's picture, or the zero webhook
// if the bot cannot have one in the channel.
func (b *bot) webhookFor(ctx context.Context, channel string, speaker agent.Speaker) webhook {
	c := b.lockWebhooks(ctx, channel)
	defer c.mu.Unlock()
	personaDigest := persona.Digest([]byte(speaker.ID))
	faceDigest := persona.Digest([]byte(speaker.Face))
	existing := slices.IndexFunc(c.hooks, func(w webhook) bool { return w.personaDigest() == personaDigest })
	if existing >= 0 && c.hooks[existing].faceDigest() == faceDigest {
		c.hooks[existing].lastUsed = time.Now()
		return c.hooks[existing]
	}
	if !c.listed || c.recentlyRefused() {
		return webhook{}
	}

	b.webhooks.uploadSlots <- struct{}{}
	defer func() { <-b.webhooks.uploadSlots }()
	body := &webhookBody{
		Name:   shorten(speaker.Name, 40) + " #" + personaDigest + faceDigest,
		Avatar: b.webhooks.avatarOf(ctx, speaker),
	}
	hook, err := b.createOrRepurposeWebhook(ctx, c, existing, c.hasRoomFor(speaker), body)
	if err != nil || hook.Token == "" {
		c.listed = false
		if errorCode(err) != codeUnknownWebhook {
			b.recordRefusal(c, err)
		}
		return webhook{}
	}
	hook.Name = body.Name
	hook.lastUsed = time.Now()
	b.webhooks.ids.Store(hook.ID, true)
	c.hooks = append(c.hooks, hook)
	return hook
}

// createOrRepurposeWebhook returns a webhook that is not in c.hooks. existing is
// the index of the persona's outdated webhook, or -1. A persona without a webhook
// gets a new one if there is room, and otherwise the least recently used.
func (b *bot) createOrRepurposeWebhook(ctx context.Context, c *channelWebhooks, existing int, hasRoom bool, body *webhookBody) (webhook, error) {
	if existing < 0 && hasRoom {
		hook, err := b.writeWebhook(ctx, http.MethodPost, "/channels/"+c.channel+"/webhooks", body)
		if errorCode(err) != codeTooManyWebhooks {
			return hook, err
		}
		c.fullAt = time.Now()
	}
	if len(c.hooks) == 0 {
		return webhook{}, errTooManyWebhooks
	}
	i := existing
	if i < 0 {
		i = c.leastRecentlyUsed()
	}
	old := c.hooks[i]
	hook, err := b.writeWebhook(ctx, http.MethodPatch, "/webhooks/"+old.ID, body)
	hook.Token = old.Token
	c.hooks = slices.Delete(c.hooks, i, i+1)
	return hook, err
}

// writeWebhook creates or changes a webhook. If Discord refuses the body, it
// removes the avatar from body and tries again, as the name alone is worth having.
func (b *bot) writeWebhook(ctx context.Context, method, path string, body *webhookBody) (webhook, error) {
	var hook webhook
	write := call{method: method, path: path, body: body, result: &hook, noRetry: true}
	err := b.rest.do(ctx, write)
	if errorCode(err) == codeInvalidForm && body.Avatar != nil {
		body.Avatar = nil
		err = b.rest.do(ctx, write)
	}
	return hook, err
}

// avatarOf returns a speaker's picture as a data URI, or nil if there is nothing
// to upload. When many channels speak at once, most want the same picture, so the
// last picture is cached if it is small.
func (w *webhookCache) avatarOf(ctx context.Context, speaker agent.Speaker) *string {
	if last := w.lastAvatar.Load(); last != nil && last.face == speaker.Face {
		return &last.dataURI
	}
	data := speaker.Avatar(ctx).Data
	if data == nil {
		return nil
	}
	encoded := &avatar{
		face:    speaker.Face,
		dataURI: "data:" + http.DetectContentType(data) + ";base64," + base64.StdEncoding.EncodeToString(data),
	}
	// A server's own picture is never cached, because the digest that names it is
	// too short to tell it from another server's picture.
	if len(data) < maxCachedAvatar && !strings.HasPrefix(speaker.Face, persona.StoredPicture) {
		w.lastAvatar.Store(encoded)
	}
	return &encoded.dataURI
}

// webhookByID returns the webhook that made an earlier post, or the zero webhook
// if that webhook is gone.
func (b *bot) webhookByID(ctx context.Context, channel, id string) webhook {
	c := b.lockWebhooks(ctx, channel)
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.hooks, func(w webhook) bool { return w.ID == id }); i >= 0 {
		return c.hooks[i]
	}
	return webhook{}
}

// forgetWebhook drops a webhook that Discord does not know from the cache.
func (b *bot) forgetWebhook(ctx context.Context, channel, id string) {
	c := b.lockWebhooks(ctx, channel)
	defer c.mu.Unlock()
	c.hooks = slices.DeleteFunc(c.hooks, func(w webhook) bool { return w.ID == id })
}

// isCharacter reports whether a message came through a persona's webhook.
func (b *bot) isCharacter(m message) bool {
	// An answer to a command comes through a webhook with the application's id.
	if m.Webhook == "" || m.Webhook == b.applicationID() {
		return false
	}
	_, known := b.webhooks.ids.Load(m.Webhook)
	return known || m.Application == b.applicationID()
}
