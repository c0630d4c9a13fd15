package erase

import (
	"context"
	"errors"
	"slices"

	"omen/store"
)

// forgetServerLore erases the lore that a person wrote for whole servers, or for the one that
// is named. What they wrote for a channel goes with their words there.
func (e *Eraser) forgetServerLore(ctx context.Context, who store.Erased) error {
	books, failed := e.Lore.LorebooksBy(ctx, who.Person)
	var servers []string
	for _, book := range books {
		if book.Channel == "" && (who.Server == "" || book.Server == who.Server) {
			failed = errors.Join(failed, e.Lore.DropLorebook(ctx, book.Server, book.ID))
			servers = append(servers, book.Server)
		}
	}
	slices.Sort(servers)
	for _, server := range slices.Compact(servers) {
		failed = errors.Join(failed, e.restartTurns(ctx, server, who.Person))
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
