package bot

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"runtime/debug"
	"slices"

	"github.com/bwmarrin/discordgo"
)

// receive runs on the gateway's goroutine, so it only sorts and enqueues.
func (b *bot) receive(ctx context.Context, s *shard, event *discordgo.Event) {
	event.Struct = nil
	if event.Type == "INTERACTION_CREATE" { // it has three seconds, and needs no order
		go b.handle(ctx, s, event)
		return
	}
	select {
	case s.events <- event:
	case <-ctx.Done():
	}
}

func (b *bot) dispatch(ctx context.Context, s *shard) {
	for {
		select {
		case event := <-s.events:
			b.handle(ctx, s, event)
		case <-ctx.Done():
			return
		}
	}
}

// handle confines a fault, a panic too, to its event.
func (b *bot) handle(ctx context.Context, s *shard, event *discordgo.Event) {
	defer b.survive(event.Type)
	var err error
	switch data := event.RawData; event.Type {
	case "READY":
		err = on(ctx, data, func(ctx context.Context, r ready) error { return b.onReady(ctx, s, r) })
	case "RESUMED": // another process may have had the shard meanwhile
		err = b.agent.Recover(ctx, s.serves)
	case "MESSAGE_CREATE":
		err = on(ctx, data, b.onMessage)
	case "MESSAGE_UPDATE":
		err = on(ctx, data, b.onEdit)
	case "MESSAGE_DELETE", "MESSAGE_DELETE_BULK":
		err = on(ctx, data, func(ctx context.Context, e subject) error {
			if e.ID != "" {
				e.IDs = append(e.IDs, e.ID)
			}
			b.proxies.change(e.Channel, e.IDs, func(o *original) { o.settled, o.deleted = true, true })
			return b.agent.Deleted(ctx, e.Channel, e.IDs)
		})
	case "CHANNEL_DELETE", "THREAD_DELETE":
		err = on(ctx, data, func(ctx context.Context, e subject) error { return b.agent.ChannelDeleted(ctx, e.Guild, e.ID) })
	case "GUILD_CREATE", "GUILD_DELETE":
		err = on(ctx, data, func(ctx context.Context, e subject) error {
			if e.Channels != nil {
				b.handlers.Go(func() { b.forgetDeletedChannels(ctx, e) })
			}
			return b.agent.SetMember(ctx, e.ID, event.Type == "GUILD_CREATE" || e.Unavailable) // an outage is no removal
		})
	case "INTERACTION_CREATE":
		err = on(ctx, data, b.onInteraction)
	}
	err = errors.Join(err, b.directory.update(event.Type, event.RawData))
	if err != nil && ctx.Err() == nil {
		b.Log.Error("could not handle an event from Discord", "event", event.Type, "error", err)
	}
}

func (b *bot) survive(work string) {
	if r := recover(); r != nil {
		b.Log.Error("a bug in Omen stopped one piece of work; please report it", "work", work, "panic", r, "stack", string(debug.Stack()))
	}
}

func on[T any](ctx context.Context, data json.RawMessage, handler func(context.Context, T) error) error {
	var event T
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	return handler(ctx, event)
}

// subject is what an event is about.
type subject struct {
	ID          string
	IDs         []string
	Channel     string `json:"channel_id"`
	Guild       string `json:"guild_id"`
	Unavailable bool
	Channels    []subject
}

// forgetDeletedChannels catches up on those deleted while the bot was away. Each
// is asked for first, as erasing cannot be undone.
func (b *bot) forgetDeletedChannels(ctx context.Context, guild subject) {
	known, err := b.agent.Channels(ctx, guild.ID)
	for _, id := range known {
		listed := slices.ContainsFunc(guild.Channels, func(c subject) bool { return c.ID == id })
		if !listed && errorCode(b.rest.do(ctx, call{method: http.MethodGet, path: "/channels/" + id})) == codeUnknownChannel {
			err = errors.Join(err, b.agent.ChannelDeleted(ctx, guild.ID, id))
		}
	}
	if err != nil && ctx.Err() == nil {
		b.Log.Error("could not erase a deleted channel", "error", err)
	}
}

type ready struct {
	User        user
	Application struct{ ID string }
	Guilds      []struct{ ID string }
}

func (b *bot) onReady(ctx context.Context, s *shard, r ready) error {
	b.directory.setSelf(r.User)
	application := r.Application.ID
	if application == "" {
		application = r.User.ID
	}
	b.Log.Info("connected to Discord", "as", r.User.Username, "servers", len(r.Guilds), "shard", s.id)
	if b.application.Swap(&application) == nil {
		b.Log.Info("invite the bot to a server with this link: " + inviteLink(application))
		b.handlers.Go(func() { b.register(ctx, application) })
	}
	var servers []string
	for _, g := range r.Guilds {
		servers = append(servers, g.ID)
	}
	return errors.Join(b.agent.SetServers(ctx, servers, s.serves), b.agent.Recover(ctx, s.serves))
}
