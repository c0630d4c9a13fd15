// Package limit decides who may talk to the characters, how often, and at what cost.
package limit

import (
	"context"
	"slices"
	"time"

	"omen/agent/internal/chat"
	"omen/store"
)

// Access says who may talk to the characters.
type Access struct {
	// Allow and Deny hold ids of servers, channels, roles or users. Deny wins, and
	// an empty Allow lets everyone in.
	Allow, Deny []string
	NoDMs       bool
	Rate
}

// Rate gives each user so many Turns in Per. Zero lifts the limit.
type Rate struct {
	Turns int
	Per   time.Duration
}

// Listening is how the bot attends to one person in one place.
type Listening struct {
	// Reply is ReplyOff for someone who is not let in.
	Reply   string
	Proxies bool
	// Lang is the language that the server's admins have chosen, if any.
	Lang string
	// HasErased is set if anything has ever been erased in the channel.
	HasErased bool
}

// Gate applies the owner's Access, and each server's list of blocked members.
type Gate struct {
	Access Access
	Store  store.Turns
}

// DeniesPlace reports whether the bot is shut out of a place, whoever speaks there.
func (g Gate) DeniesPlace(place store.Place) bool {
	if g.Access.NoDMs && place.Server == "" {
		return true
	}
	return overlap(g.Access.Deny, []string{place.Channel, place.Parent, place.Server})
}

// Admits reports whether a message's author may talk to the bot in a place of this server.
func (g Gate) Admits(place chat.Place, server store.Server, m chat.Message) bool {
	ids := chat.IDsOf(place, m)
	isDenied := g.DeniesPlace(place.Place) || overlap(g.Access.Deny, ids) || slices.Contains(server.Blocked, m.Author)
	isAllowed := len(g.Access.Allow) == 0 || overlap(g.Access.Allow, ids)
	return isAllowed && !isDenied
}

// Listening returns how the bot attends to a message's author.
func (g Gate) Listening(ctx context.Context, place chat.Place, m chat.Message) (Listening, error) {
	ignored := Listening{Reply: chat.ReplyOff}
	if !g.Admits(place, store.Server{}, m) { // Someone whom the owner shuts out costs no read.
		return ignored, nil
	}
	s, err := g.Store.Situation(ctx, place.Place, "")
	if err != nil || !g.Admits(place, s.Server, m) {
		return ignored, err
	}
	return Listening{
		Reply:     chat.ReplyMode(s.Session, s.Server),
		Proxies:   s.Session.Proxies,
		Lang:      s.Server.Lang,
		HasErased: s.Session.Epoch > 0,
	}, nil
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(id string) bool { return slices.Contains(b, id) })
}
