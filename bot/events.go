package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"runtime/debug"
	"slices"

	"github.com/bwmarrin/discordgo"
)

// receive runs on the gateway's goroutine, so it only enqueues.
func (b *bot) receive(ctx context.Context, s *shard, event *discordgo.Event) {
	event.Struct = nil // Only the raw data is read.
	if event.Type == "INTERACTION_CREATE" {
		// An interaction must be answered in three seconds, so it waits for no other event.
		go b.attempt(ctx, event.Type, func() error {
			return decodeAndCall(ctx, event.RawData, func(ctx context.Context, i interaction) error { return b.onInteraction(ctx, s, i) })
		})
		return
	}
	s.enqueue(ctx, func() {
		b.attempt(ctx, event.Type, func() error {
			return errors.Join(b.directory.update(event.Type, event.RawData), b.handle(ctx, s, event))
		})
	})
}

func (s *shard) enqueue(ctx context.Context, work func()) {
	select {
	case s.events <- work:
	case <-ctx.Done():
	}
}

// awaitEvents returns when the shard has taken up the events that have arrived so far.
func (s *shard) awaitEvents(ctx context.Context) {
	reached := make(chan struct{})
	s.enqueue(ctx, func() { close(reached) })
	await(ctx, reached)
}

// runEvents takes a shard's events in order until ctx ends.
func (s *shard) runEvents(ctx context.Context) {
	for {
		select {
		case work := <-s.events:
			work()
		case <-ctx.Done():
			return
		}
	}
}

// attempt does one piece of work. An error or a panic is logged, and affects no other work.
func (b *bot) attempt(ctx context.Context, name string, work func() error) {
	defer b.recoverPanic(name)
	if err := work(); err != nil && ctx.Err() == nil {
		b.Log.Error("could not handle an event from Discord", "event", name, "error", err)
	}
}

// handle acts on an event about a session or a server, and passes an event about a channel
// to that channel's lane.
func (b *bot) handle(ctx context.Context, s *shard, event *discordgo.Event) error {
	data := event.RawData
	switch event.Type {
	case "READY":
		return decodeAndCall(ctx, data, func(ctx context.Context, r readyEvent) error { return b.onReady(ctx, s, r) })
	case "RESUMED":
		// Another process may have served the shard meanwhile.
		return b.agent.Recover(ctx, s.serves)
	case "GUILD_CREATE", "GUILD_DELETE":
		return decodeAndCall(ctx, data, func(ctx context.Context, guild eventIDs) error { return b.onGuild(ctx, s, event.Type, guild) })
	case "MESSAGE_CREATE":
		return decodeAndCall(ctx, data, func(ctx context.Context, m message) error {
			m.preview = b.previews.expect(m)
			if m.fromPerson() {
				b.directory.noteEmojiIn(m.Guild, m.Content)
			}
			return addToLane(ctx, b, s, event.Type, m, b.onMessage)
		})
	case "MESSAGE_UPDATE":
		return decodeAndCall(ctx, data, func(ctx context.Context, m message) error {
			b.previews.settle(m.ID, m.Embeds)
			return addToLane(ctx, b, s, event.Type, m, b.onEdit)
		})
	case "MESSAGE_REACTION_ADD":
		return handleInLane(ctx, b, s, event, b.onReactionAdded)
	case "MESSAGE_REACTION_REMOVE", "MESSAGE_REACTION_REMOVE_EMOJI", "MESSAGE_REACTION_REMOVE_ALL":
		return handleInLane(ctx, b, s, event, b.onReactionRemoved)
	case "MESSAGE_DELETE", "MESSAGE_DELETE_BULK":
		return handleInLane(ctx, b, s, event, b.onMessagesDeleted)
	case "CHANNEL_DELETE", "THREAD_DELETE":
		return handleInLane(ctx, b, s, event, b.onChannelDeleted)
	}
	return nil
}

// channelEvent is an event that concerns one channel.
type channelEvent interface {
	where() (guild, channel string)
}

func (m message) where() (guild, channel string)  { return m.Guild, m.Channel }
func (e eventIDs) where() (guild, channel string) { return e.Guild, cmp.Or(e.Channel, e.ID) }

// handleInLane has an event handled after all earlier events of its channel, and after any
// that the bot has missed there.
func handleInLane[T channelEvent](ctx context.Context, b *bot, s *shard, event *discordgo.Event, handler func(context.Context, T) error) error {
	var decoded T
	if err := json.Unmarshal(event.RawData, &decoded); err != nil {
		return err
	}
	return addToLane(ctx, b, s, event.Type, decoded, handler)
}

// addToLane is handleInLane for an event that has been decoded.
func addToLane[T channelEvent](ctx context.Context, b *bot, s *shard, kind string, decoded T, handler func(context.Context, T) error) error {
	guild, channel := decoded.where()
	dmsListed := s.dmsListed
	b.lanes.add(ctx, channel, func() {
		if guild == "" && dmsListed != nil {
			await(ctx, dmsListed)
		}
		b.closeGap(ctx, channel)
		b.attempt(ctx, kind, func() error { return handler(ctx, decoded) })
	})
	return nil
}

// recoverPanic, when deferred, logs a panic and lets the bot carry on.
func (b *bot) recoverPanic(work string) {
	if r := recover(); r != nil {
		b.Log.Error("a bug in Omen stopped one piece of work; please report it", "work", work, "panic", r, "stack", string(debug.Stack()))
	}
}

func decodeAndCall[T any](ctx context.Context, data json.RawMessage, handler func(context.Context, T) error) error {
	var event T
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	return handler(ctx, event)
}

// eventIDs has the fields that say which messages, channel or server an event concerns.
type eventIDs struct {
	ID          string
	IDs         []string
	Channel     string `json:"channel_id"`
	Guild       string `json:"guild_id"`
	Unavailable bool
	Channels    []eventIDs
	Threads     []eventIDs
	LastMessage string `json:"last_message_id"`
}

func (b *bot) onMessagesDeleted(ctx context.Context, e eventIDs) error {
	ids := e.IDs
	if e.ID != "" {
		ids = append(ids, e.ID)
	}
	b.originals.change(e.Channel, ids, func(o *original) {
		o.handled = true
		o.deleted = true
	})
	err := b.agent.Deleted(ctx, e.Channel, ids)
	for _, id := range ids {
		if b.directory.channel(id).isThread() { // Replies in a thread may repeat the message that it was opened on.
			err = errors.Join(err, b.agent.Deleted(ctx, id, []string{id}))
		}
	}
	return err
}

func (b *bot) onChannelDeleted(ctx context.Context, e eventIDs) error {
	return b.agent.ChannelDeleted(ctx, e.Guild, e.ID)
}

func (b *bot) onGuild(ctx context.Context, s *shard, eventType string, guild eventIDs) error {
	var err error
	if guild.Channels != nil {
		b.background.Go(func() { b.forgetDeletedChannels(ctx, guild) })
		err = b.findGapsInServer(ctx, s, guild)
	}
	// GUILD_DELETE also announces an outage, during which the bot is still a member.
	isMember := eventType == "GUILD_CREATE" || guild.Unavailable
	return errors.Join(err, b.agent.SetMember(ctx, guild.ID, isMember))
}

// forgetDeletedChannels erases the channels that were deleted while the bot was
// away. Erasing cannot be undone, so Discord is asked to confirm each deletion.
func (b *bot) forgetDeletedChannels(ctx context.Context, guild eventIDs) {
	stored, err := b.agent.Channels(ctx, guild.ID)
	for _, id := range stored {
		listed := slices.ContainsFunc(guild.Channels, func(c eventIDs) bool { return c.ID == id })
		if !listed && b.isChannelDeleted(ctx, id) {
			err = errors.Join(err, b.agent.ChannelDeleted(ctx, guild.ID, id))
		}
	}
	if err != nil && ctx.Err() == nil {
		b.Log.Error("could not erase a deleted channel", "error", err)
	}
}

func (b *bot) isChannelDeleted(ctx context.Context, id string) bool {
	err := b.rest.do(ctx, call{method: http.MethodGet, path: "/channels/" + id})
	return errorCode(err) == codeUnknownChannel
}

type readyEvent struct {
	User        user
	Application struct{ ID string }
	Guilds      []struct{ ID string }
}

func (b *bot) onReady(ctx context.Context, s *shard, r readyEvent) error {
	var servers []string
	for _, g := range r.Guilds {
		servers = append(servers, g.ID)
	}
	b.directory.beginSession(r.User, servers)
	application := cmp.Or(r.Application.ID, r.User.ID)
	b.Log.Info("connected to Discord", "as", r.User.Username, "servers", len(r.Guilds), "shard", s.id)
	isFirstReady := b.application.Swap(&application) == nil
	err := errors.Join(b.agent.SetServers(ctx, servers, s.serves), b.findGapsAtReady(ctx, s, servers))
	if isFirstReady {
		b.Log.Info("invite the bot to a server with this link: " + inviteLink(application))
		b.background.Go(func() {
			s.awaitEvents(ctx) // The servers that have been described so far are ready before their first command.
			b.registerCommands(ctx, application)
		})
	}
	return err
}
