package agent

import (
	"cmp"
	"context"

	"omen/store"
)

// This file has what a venue may ask about a place before it passes a message on.

// InChosenLanguage gives a place the language that its server's admins have chosen, if any.
// Listening tells the same, for a venue that has asked that already.
func (a *Agent) InChosenLanguage(ctx context.Context, place Place) Place {
	server, _ := a.config.Store.Server(ctx, place.ServerKey()) // If the store has failed, the turn reports that.
	place.Lang = cmp.Or(server.Lang, place.Lang)
	return place
}

// IsTalking reports whether a member has spoken in a channel's open conversation, which may be
// a story. In doubt it reports true.
func (a *Agent) IsTalking(ctx context.Context, place store.Place) bool {
	session, err := a.config.Store.Session(ctx, place)
	return err != nil || session.Conversation != 0 && !session.Unheeded
}

// Remembers reports whether a message or a post is stored. In doubt it reports false.
func (a *Agent) Remembers(ctx context.Context, channel, id string) bool {
	m, err := a.config.Store.Message(ctx, channel, id)
	return err == nil && m.Seq != 0
}
