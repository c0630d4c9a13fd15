package chat

import "omen/internal/lazyregexp"

// Room is what a member sees around a channel's messages. All of it is people's text.
type Room struct {
	// Name is empty in a DM.
	Name string
	// Parent is the name of the channel that a thread is in.
	Parent string
	// Topic is the channel's, or that of a thread's parent.
	Topic string
	// Emoji has a few names of the server's own emoji, the most recently used first.
	Emoji []string
}

// RoomViewer is an Audience that can describe its channel as it is just now.
type RoomViewer interface {
	Room() Room
}

var embedLine = lazyregexp.New(`(?m)\n^\[embed: .*\]$`)

// WithoutPreviews returns a message's text less the embeds that follow its words. What a
// linked page says is not what the member asks for.
func WithoutPreviews(text string) string { return embedLine.ReplaceAllString(text, "") }
