package bot

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"omen/agent"
	"omen/agent/persona"
)

// A local picture can only be a webhook's own avatar, so each persona has a
// webhook in each parent channel. Its name ends in a tag for the persona and the
// picture, by which it is known again after a restart.

const (
	maxWebhooks = 5
	// refusedFor spares Discord a refusal at every turn, too many of which bring a ban.
	refusedFor = 2 * time.Minute
)

var webhookTag = regexp.MustCompile(` #([0-9a-f]{8})([0-9a-f]{8})$`)

type webhook struct {
	ID, Token, Name string
	Application     string `json:"application_id"`
	User            user
	used            time.Time
}

func (w webhook) path() string { return "/webhooks/" + w.ID + "/" + w.Token }

// webhooks holds the bot's own, by channel.
type webhooks struct {
	mu       sync.Mutex
	channels map[string]*channelHooks
	ids      sync.Map
	// making bounds how many avatars are in RAM at once.
	making     chan struct{}
	lastAvatar atomic.Pointer[avatar]
}

type avatar struct{ face, address string }

type channelHooks struct {
	mu      sync.Mutex
	listed  bool
	own     []webhook
	refused time.Time
	// full is when Discord last said that the channel has no room for another.
	full time.Time
}

// lockHooks returns a channel's webhooks, locked, and listed if Discord allows.
func (b *bot) lockHooks(ctx context.Context, channel string) *channelHooks {
	b.hooks.mu.Lock()
	c := b.hooks.channels[channel]
	if c == nil {
		c = &channelHooks{}
		b.hooks.channels[channel] = c
	}
	b.hooks.mu.Unlock()

	c.mu.Lock()
	if c.listed || time.Since(c.refused) < refusedFor {
		return c
	}
	var all []webhook
	if err := b.rest.do(ctx, call{method: http.MethodGet, path: "/channels/" + channel + "/webhooks", answer: &all}); err != nil {
		b.noteRefusal(c, channel, err)
		return c
	}
	self := b.directory.selfUser().ID
	c.listed, c.own = true, slices.DeleteFunc(all, func(w webhook) bool {
		return w.Token == "" || w.User.ID != self && w.Application != b.applicationID() || !webhookTag.MatchString(w.Name)
	})
	for _, w := range c.own {
		b.hooks.ids.Store(w.ID, true)
	}
	return c
}

func (b *bot) noteRefusal(c *channelHooks, channel string, err error) {
	if !isRefusal(err) && err != errNoRoom {
		return
	}
	if c.refused = time.Now(); !b.toldOfWebhooks.Swap(true) {
		b.Log.Warn("characters post under the bot's name where it cannot use webhooks; give it Manage Webhooks", "channel", channel, "error", err)
	}
}

// webhookFor returns one with the speaker's face. Its ID is empty if there is none to be had.
func (b *bot) webhookFor(ctx context.Context, channel string, speaker agent.Speaker) webhook {
	c := b.lockHooks(ctx, channel)
	defer c.mu.Unlock()
	who, face := persona.Digest([]byte(speaker.ID)), persona.Digest([]byte(speaker.Face))
	i := slices.IndexFunc(c.own, func(w webhook) bool { return webhookTag.FindStringSubmatch(w.Name)[1] == who })
	if i >= 0 && webhookTag.FindStringSubmatch(c.own[i].Name)[2] == face {
		c.own[i].used = time.Now()
		return c.own[i]
	}
	if !c.listed || time.Since(c.refused) < refusedFor {
		return webhook{}
	}

	b.hooks.making <- struct{}{}
	defer func() { <-b.hooks.making }()
	body := struct {
		Name   string  `json:"name"`
		Avatar *string `json:"avatar"`
	}{Name: shorten(speaker.Name, 40) + " #" + who + face}
	body.Avatar = b.hooks.avatarOf(ctx, speaker)
	var made webhook
	err := errNoRoom
	write := func(method, path string) {
		if err = b.rest.do(ctx, call{method: method, path: path, body: &body, answer: &made, once: true}); errorCode(err) == codeInvalidForm && body.Avatar != nil {
			body.Avatar = nil // the name is worth having without the face
			err = b.rest.do(ctx, call{method: method, path: path, body: &body, answer: &made, once: true})
		}
	}
	if i < 0 && len(c.own) < maxWebhooks && time.Since(c.full) > refusedFor {
		if write(http.MethodPost, "/channels/"+channel+"/webhooks"); errorCode(err) == codeTooManyWebhooks {
			c.full, err = time.Now(), errNoRoom
		}
	}
	if err == errNoRoom && len(c.own) > 0 {
		if i < 0 {
			i = slices.Index(c.own, slices.MinFunc(c.own, func(a, b webhook) int { return a.used.Compare(b.used) }))
		}
		old := c.own[i]
		write(http.MethodPatch, "/webhooks/"+old.ID)
		made.Token, c.own = old.Token, slices.Delete(c.own, i, i+1)
	}
	if err != nil || made.Token == "" {
		if c.listed = false; errorCode(err) != codeUnknownWebhook {
			b.noteRefusal(c, channel, err)
		}
		return webhook{}
	}
	made.Name, made.used = body.Name, time.Now()
	b.hooks.ids.Store(made.ID, true)
	c.own = append(c.own, made)
	return made
}

// avatarOf returns nil for a speaker with no picture of its own. When many channels
// speak at once, most want the same one, so the last is kept if it is small.
func (h *webhooks) avatarOf(ctx context.Context, speaker agent.Speaker) *string {
	if last := h.lastAvatar.Load(); last != nil && last.face == speaker.Face {
		return &last.address
	}
	data := speaker.Avatar(ctx).Data
	if data == nil {
		return nil
	}
	encoded := &avatar{speaker.Face, "data:" + http.DetectContentType(data) + ";base64," + base64.StdEncoding.EncodeToString(data)}
	// The digest that names a server's own picture is too short to tell it from another server's.
	if len(data) < 1<<20 && !strings.HasPrefix(speaker.Face, persona.StoredPicture) {
		h.lastAvatar.Store(encoded)
	}
	return &encoded.address
}

// webhookByID returns one that made an earlier post, if it is still there.
func (b *bot) webhookByID(ctx context.Context, channel, id string) webhook {
	c := b.lockHooks(ctx, channel)
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.own, func(w webhook) bool { return w.ID == id }); i >= 0 {
		return c.own[i]
	}
	return webhook{}
}

// dropWebhook forgets one that Discord no longer knows.
func (b *bot) dropWebhook(ctx context.Context, channel, id string) {
	c := b.lockHooks(ctx, channel)
	defer c.mu.Unlock()
	c.own = slices.DeleteFunc(c.own, func(w webhook) bool { return w.ID == id })
}

// isCharacter reports whether a message came through one of the bot's webhooks.
func (b *bot) isCharacter(m message) bool {
	_, known := b.hooks.ids.Load(m.Webhook)
	return m.Webhook != "" && m.Webhook != b.applicationID() && (known || m.Application == b.applicationID())
}

var errNoRoom = errors.New("the channel has as many webhooks as Discord allows")
