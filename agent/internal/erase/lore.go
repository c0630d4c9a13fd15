package erase

import (
	"context"
	"errors"
	"slices"

	"omen/store"
)

// forgetServerLore erases the lore that a person wrote for whole servers. What they wrote for
// a channel goes with their words there.
func (e *Eraser) forgetServerLore(ctx context.Context, person string) error {
	books, failed := e.Lore.LorebooksBy(ctx, person)
	var servers []string
	for _, book := range books {
		if book.Channel == "" {
			failed = errors.Join(failed, e.Lore.DropLorebook(ctx, book.Server, book.ID))
			servers = append(servers, book.Server)
		}
	}
	slices.Sort(servers)
	for _, server := range slices.Compact(servers) {
		failed = errors.Join(failed, e.restartTurns(ctx, server, person))
	}
	return failed
}

// restartTurns has a server's turns start over, in any process, as they may hold a person's lore.
func (e *Eraser) restartTurns(ctx context.Context, server, person string) error {
	sessions, failed := e.Store.Sessions(ctx, server)
	for _, session := range sessions {
		if session.Pending == 0 && session.Conversation == 0 {
			continue
		}
		erased := store.Erased{Person: person, Channel: session.Channel}
		e.follow(ctx, erased)
		failed = errors.Join(failed, e.announce(ctx, erased))
	}
	return failed
}
