package storage

import (
	"context"
	"errors"

	"omen/store"
)

// ContinueStory fails, as separate calls could not import a story whole or not at all.
func (*extended) ContinueStory(context.Context, store.Place, string, []store.Message, int) (int, error) {
	return 0, errors.New("this store does not implement store.Stories")
}
