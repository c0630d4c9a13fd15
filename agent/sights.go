package agent

import (
	"context"

	"omen/agent/internal/chat"
)

// This file has what a venue passes on besides messages. None of it causes a turn or is stored.

type (
	// Reaction is an emoji that a member has put on a post.
	Reaction = chat.Reaction
	// Reactor is an Audience that can put the bot's reaction on a message.
	Reactor = chat.Reactor
	// Room is what a member sees around a channel's messages.
	Room = chat.Room
	// RoomViewer is an Audience that can describe its channel.
	RoomViewer = chat.RoomViewer
)

// Previewed takes the text of an overheard message whose link previews have changed.
func (a *Agent) Previewed(channel string, message Message) { a.overheard.Edit(channel, message) }

// Reacted has a character's next prompt tell of a reaction. It ignores a reaction to anything
// but a stored reply, and one by a member to whom the bot does not listen.
func (a *Agent) Reacted(ctx context.Context, place Place, reaction Reaction) error {
	post, err := a.config.Store.Message(ctx, place.Channel, reaction.Post)
	if err != nil || !post.IsReply() {
		return err
	}
	listening, err := a.Listening(ctx, place, reaction.AsMessage())
	if err == nil && listening.Reply != ReplyOff {
		a.reactions.Add(place.Channel, reaction)
	}
	return err
}

// Unreacted forgets a reaction. An empty Author or Emoji stands for any.
func (a *Agent) Unreacted(channel string, reaction Reaction) {
	a.reactions.Drop(channel, reaction.Covers)
}
