package store

import (
	"context"
	"errors"
)

// ErrPending refuses an import into a channel in which messages await their answer.
var ErrPending = errors.New("a message in the channel is still being answered")

// Stories lets a story that was begun elsewhere go on in a channel. Both of Omen's stores have
// this method.
type Stories interface {
	// ContinueStory adds to the open conversation the messages after the last whose ID is known,
	// and returns how many. If no conversation is open, they open one in the given language. Only
	// the newest, up to inWindow, enter the window, and a summary of the rest is made due.
	ContinueStory(ctx context.Context, place Place, lang string, messages []Message, inWindow int) (int, error)
}
