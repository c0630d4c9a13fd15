package storage

import (
	"context"
	"errors"

	"omen/store"
)

var errNoPlayers = errors.New("this store does not implement store.Players")

// noPlayers stands in for a store that cannot keep players and their rolls.
type noPlayers struct{}

func (noPlayers) Players(context.Context, string) ([]store.Player, error) { return nil, nil }

func (noPlayers) SavePlayer(context.Context, store.Place, int64, store.Player, int) error {
	return errNoPlayers
}

func (noPlayers) AddRoll(context.Context, store.Place, string, store.Message) error {
	return errNoPlayers
}
