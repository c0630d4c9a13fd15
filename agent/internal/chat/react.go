package chat

import (
	"context"
	"encoding/json"
	"strings"

	"omen/agent/internal/toolcall"
	"omen/internal/emoji"
	"omen/store"
)

// This file has a character's own reactions.

// Reactor is an Audience that can put the bot's reaction on a message. An emoji is Unicode,
// or a server's own as :name:. Repeating either method changes nothing.
type Reactor interface {
	// React returns an error that a model may be shown.
	React(ctx context.Context, message, emoji string) error
	Unreact(ctx context.Context, message, emoji string) error
}

// IsReaction reports whether a call is to the built-in skill react, whatever came of it. An
// owner's skill of that name leaves a note.
func IsReaction(call store.Call) bool {
	if call.Name != toolcall.React || call.Note != "" {
		return false
	}
	var arguments struct{ Emoji string }
	return json.Unmarshal([]byte(call.Arguments), &arguments) == nil && arguments.Emoji != ""
}

// ReactionsOf returns the emoji with which a reply has reacted.
func ReactionsOf(reply store.Message) (reactions []string) {
	for _, call := range CallsIn(reply.Steps) {
		// The result of a reaction that was made ends in its emoji.
		made := emoji.Only(call.Result[strings.LastIndex(call.Result, " ")+1:])
		if made != "" && IsReaction(call) {
			reactions = append(reactions, made)
		}
	}
	return reactions
}
