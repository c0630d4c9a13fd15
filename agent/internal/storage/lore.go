package storage

import (
	"context"
	"encoding/json"
	"errors"

	"omen/store"
)

// noLorebooks stands in for a store that cannot keep shared lore.
type noLorebooks struct{}

func (noLorebooks) Lorebooks(context.Context, string) ([]store.Lorebook, error) { return nil, nil }

func (noLorebooks) LorebooksBy(context.Context, string) ([]store.Lorebook, error) { return nil, nil }

func (noLorebooks) LorebookContents(_ context.Context, _ string, ids []string) ([]json.RawMessage, error) {
	return make([]json.RawMessage, len(ids)), nil
}

func (noLorebooks) SaveLorebook(context.Context, store.Place, store.Lorebook, json.RawMessage, func([]store.Lorebook) error) error {
	return errors.New("this store does not implement store.Lorebooks")
}

func (noLorebooks) DropLorebook(context.Context, string, string) error { return nil }
