package agent

import (
	"context"

	"omen/agent/internal/manage"
	"omen/store"
)

// This file has the methods by which a venue works out what it missed while it was away.

// Trail is the newest part of what is held for a channel.
type Trail = manage.Trail

// Trail returns a channel's session, the last n of its stored messages, and the messages
// that are held outside the history.
func (a *Agent) Trail(ctx context.Context, place store.Place, n int) (Trail, error) {
	trail, err := a.history.Trail(ctx, place, n)
	for _, line := range a.overheard.In(place.Channel) {
		trail.Overheard = append(trail.Overheard, line.ID)
	}
	return trail, err
}

// Sessions returns the sessions of a server's channels and threads.
func (a *Agent) Sessions(ctx context.Context, server string) ([]store.Session, error) {
	return a.config.Store.Sessions(ctx, server)
}

// DMSessions returns the sessions of all DMs.
func (a *Agent) DMSessions(ctx context.Context) ([]store.Session, error) {
	return a.history.DMSessions(ctx)
}

// Unanswered returns the sessions that have stored messages without an answer.
func (a *Agent) Unanswered(ctx context.Context) ([]store.Session, error) {
	return a.config.Store.Unanswered(ctx)
}

// RecoverChannel is Recover for one channel.
func (a *Agent) RecoverChannel(ctx context.Context, place store.Place) error {
	return a.desk.RecoverChannel(ctx, place)
}
