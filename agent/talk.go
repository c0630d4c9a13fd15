package agent

import (
	"context"

	"omen/store"
)

// This file has the methods by which a venue passes on what happens in its channels.

// SetVenue lets the agent speak without being spoken to.
func (a *Agent) SetVenue(venue Venue) { a.locator.SetVenue(venue) }

// Listening must be asked before a message is heard or overheard.
func (a *Agent) Listening(ctx context.Context, place Place, m Message) (Listening, error) {
	return a.gate.Listening(ctx, place, m)
}

// MeantFor returns the id of the persona for whom a message with no mention is meant, or "".
// It is for channels with ReplyNatural. It stores nothing, and in doubt it waits for a model.
func (a *Agent) MeantFor(ctx context.Context, place Place, m Message) (string, error) {
	return a.judge.MeantFor(ctx, place, m)
}

// NamesPersona reports whether a text has the name of a persona who could answer in a place.
func (a *Agent) NamesPersona(ctx context.Context, place store.Place, text string) bool {
	return a.judge.NamesPersona(ctx, place, text)
}

// Hear has a message answered, and returns at once. Messages that arrive during a turn
// are answered together in the next turn, to the last message's audience.
func (a *Agent) Hear(place Place, message Message, audience Audience) {
	a.desk.Hear(place, message, audience)
}

// Overhear notes a message that was not meant for the bot.
func (a *Agent) Overhear(channel string, message Message) {
	a.OverhearIn(store.Place{Channel: channel}, message)
}

// OverhearIn is Overhear for a channel whose server is known. Forgetting a member in that
// server then reaches the message, even where nothing has been stored.
func (a *Agent) OverhearIn(place store.Place, message Message) { a.overheard.Add(place, message) }

// IsAnswering reports whether a message is waiting or being answered.
func (a *Agent) IsAnswering(channel, id string) bool { return a.inbox.Holds(channel, id) }

// HasSaid reports whether a post is known as a persona's reply, or was until an
// erasure. In doubt it reports true.
func (a *Agent) HasSaid(ctx context.Context, channel, id string) bool {
	return a.history.HasSaid(ctx, channel, id)
}

// Interrupt abandons whatever is running or waiting in a channel.
func (a *Agent) Interrupt(channel string) { a.desk.Interrupt(channel) }

// Do runs a command. Only /tick waits for a model.
func (a *Agent) Do(ctx context.Context, caller Caller, name string, args Args) Answer {
	return a.commands.Do(ctx, caller, name, args)
}

// Suggest returns the values of a command's option that match what has been typed.
func (a *Agent) Suggest(ctx context.Context, caller Caller, command, option, typed string) []Choice {
	return a.commands.Suggest(ctx, caller, command, option, typed)
}

// Edited takes a message's new text and its remaining attachments. The reply to the old
// text stays, unless it repeats what has been removed.
func (a *Agent) Edited(ctx context.Context, channel string, message Message) error {
	return a.desk.Edit(ctx, channel, message)
}

// Deleted forgets messages that were deleted where they were posted.
func (a *Agent) Deleted(ctx context.Context, channel string, ids []string) error {
	return a.desk.Deleted(ctx, channel, ids)
}

// ChannelDeleted forgets a channel and its threads, settings and all.
func (a *Agent) ChannelDeleted(ctx context.Context, server, channel string) error {
	return a.eraser.EraseChannel(ctx, server, channel)
}

// Channels lists a server's channels, less its threads, of which anything is kept.
func (a *Agent) Channels(ctx context.Context, server string) ([]string, error) {
	return a.history.Channels(ctx, server)
}

// SetMember notes that the bot is in a server, or has been removed from it.
func (a *Agent) SetMember(ctx context.Context, server string, member bool) error {
	return a.retention.SetMember(ctx, server, member)
}

// SetServers gives all the servers that the bot is in, of those concerned, as it may have
// been added or removed while it was not running. Until SetServers is called, no server
// is erased for having removed the bot.
func (a *Agent) SetServers(ctx context.Context, ids []string, concerned func(server string) bool) error {
	defer a.upkeep.ExpireSoon()
	return a.retention.SetServers(ctx, ids, concerned)
}
