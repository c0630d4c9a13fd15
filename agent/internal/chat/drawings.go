package chat

import (
	"context"
	"errors"

	"omen/store"
)

// FileFinder is a FilePoster that can look for a file whose post was made just before a crash.
type FileFinder interface {
	// FindFile returns the bot's post, later than a message, whose file's name has a prefix. It has
	// no IDs if there is none, or if the channel cannot be read.
	FindFile(ctx context.Context, after, prefix string) Posted
}

// RemoveDrawings takes the posts of drawings away.
func RemoveDrawings(ctx context.Context, audience Audience, drawings []store.Drawing) (failed error) {
	for _, drawing := range drawings {
		failed = errors.Join(failed, audience.Remove(ctx, Posted{IDs: []string{drawing.Post}, Via: drawing.Via}))
	}
	return failed
}
