package store

import (
	"context"
	"time"
)

// AuthorsNote steers a channel's story. The zero value means that there is none.
type AuthorsNote struct {
	Text string `json:"text"`
	// Author is the id of the member who wrote it, with whom it is forgotten.
	Author string    `json:"author"`
	Time   time.Time `json:"time"`
}

// AuthorsNotes keeps one author's note for each channel. Both of Omen's stores have these methods.
type AuthorsNotes interface {
	// AuthorsNote returns a channel's note.
	AuthorsNote(ctx context.Context, channel string) (AuthorsNote, error)
	// SetAuthorsNote replaces a channel's note. A note with no Text removes it.
	SetAuthorsNote(ctx context.Context, place Place, note AuthorsNote) error
}
