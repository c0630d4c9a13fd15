package storage

import (
	"context"
	"errors"

	"omen/store"
)

// noAuthorsNotes stands in for a store that cannot keep an author's note.
type noAuthorsNotes struct{}

func (noAuthorsNotes) AuthorsNote(context.Context, string) (store.AuthorsNote, error) {
	return store.AuthorsNote{}, nil
}

func (noAuthorsNotes) SetAuthorsNote(context.Context, store.Place, store.AuthorsNote) error {
	return errors.New("this store does not implement store.AuthorsNotes")
}
