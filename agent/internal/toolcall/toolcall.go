// Package toolcall has what the skills, the turn and the prompt must agree on about a stored call.
package toolcall

import (
	"crypto/rand"
	"errors"
	"strings"
)

// These name built-in skills. Package skill names the other three, for other programs to use too.
const (
	EndConversation   = "end_conversation"
	React             = "react"
	RollDice          = "roll_dice"
	DrawPicture       = "draw_picture"
	FortuneTelling    = "fortune_telling"
	RockPaperScissors = "rock_paper_scissors"
	GetCurrentTime    = "get_current_time"
	GetLocation       = "get_location"
	GetWeather        = "get_weather"
	WebSearch         = "web_search"
	ReadWebPage       = "read_web_page"
	ImageAnalysis     = "image_analysis"
	ReceiveGift       = "receive_gift"
	Research          = "research"
)

// The result of a drawing starts with one of these.
const (
	PicturePosted = "The picture is posted, and everyone can see it."
	NoPicture     = FailurePrefix + "there is no picture. "
)

// FailurePrefix starts the result of a call that failed.
const FailurePrefix = "Error: "

// IsFailure reports whether a result is that of a call that failed.
func IsFailure(result string) bool { return strings.HasPrefix(result, FailurePrefix) }

// NewID returns an id for a call that Omen makes in a model's place.
func NewID() string {
	const length = 9 // This suits the strictest provider, which may be shown the call later.
	return rand.Text()[:length]
}

// ErrNotStored is told to the model when the store refuses what a skill did.
var ErrNotStored = errors.New("that did not work; answer in words")
