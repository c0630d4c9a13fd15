// Package toolcall has what the skills, the turn and the prompt must agree on about a stored call.
package toolcall

import "strings"

// EndConversation names the skill that ends a conversation.
const EndConversation = "end_conversation"

// React names the skill that puts a reaction on a message.
const React = "react"

// RollDice names the skill that rolls dice.
const RollDice = "roll_dice"

// DrawPicture names the skill that draws.
const DrawPicture = "draw_picture"

// The result of a drawing starts with one of these.
const (
	PicturePosted = "The picture is posted, and everyone can see it."
	NoPicture     = FailurePrefix + "there is no picture. "
)

// FailurePrefix starts the result of a call that failed.
const FailurePrefix = "Error: "

// IsFailure reports whether a result is that of a call that failed.
func IsFailure(result string) bool { return strings.HasPrefix(result, FailurePrefix) }
