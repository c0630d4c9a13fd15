package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"runtime/debug"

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
