package erase

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"omen/store"
)

// keepAfterLeaving lets a server that removed the bot by mistake have it back.
const keepAfterLeaving = 7 * 24 * time.Hour

// Retention erases what is too old, and the servers that have removed the bot.
// It is safe for concurrent use.
type Retention struct {
	// Period is the age past which everything is erased, or zero.
	Period time.Duration
	Store  store.Store
	Eraser *Eraser
	// Owns reports whether this process serves a server.
	Owns func(server string) bool
	Now  func() time.Time

	// confirmedGone has the servers that Discord has said the bot is not in.
	confirmedGone sync.Map
}

// SetMember notes that the bot is in a server, or has been removed from it.
func (r *Retention) SetMember(ctx context.Context, server string, isMember bool) error {
	var left time.Time
	if isMember {
		r.confirmedGone.Delete(server)
	} else {
		r.confirmedGone.Store(server, true)
		left = r.Now()
	}
	known, err := r.Store.Server(ctx, server)
	if err != nil || known.Left.IsZero() == isMember {
		return err
	}
	_, err = r.Store.UpdateServer(ctx, server, func(s *store.Server) { s.Left = left })
	return err
}

// SetServers takes all the servers that the bot is in, of those concerned.
func (r *Retention) SetServers(ctx context.Context, ids []string, isConcerned func(server string) bool) error {
	servers, err := r.Store.Servers(ctx)
	for id, server := range servers {
		if store.IsDM(id) || !isConcerned(id) {
			continue
		}
		isMember := slices.Contains(ids, id)
		if !isMember || !server.Left.IsZero() {
			err = errors.Join(err, r.SetMember(ctx, id, isMember))
		}
	}
	return err
}

// Enforce erases a channel's expired text before anything reads it, if Expire is late: after a
// start, or with a short Period. It allows a thirtieth of the Period, or every turn would erase.
func (r *Retention) Enforce(ctx context.Context, session store.Session) error {
	expired := r.Now().Add(-r.Period)
	if r.Period == 0 || session.Oldest.IsZero() || session.Oldest.After(expired.Add(-r.Period/30)) {
		return nil
	}
	// The erasure stops the caller's own task, which has read the session.
	err := r.Eraser.Erase(context.WithoutCancel(ctx), session.Channel, store.Erasure{Before: expired})
	return errors.Join(err, context.Cause(ctx))
}

// Expire erases what is past the Period, and the servers that removed the bot long enough ago.
func (r *Retention) Expire(ctx context.Context, now time.Time) error {
	servers, err := r.Store.Servers(ctx)
	for id, server := range servers {
		_, isConfirmed := r.confirmedGone.Load(id)
		isGone := isConfirmed && !server.Left.IsZero() && now.Sub(server.Left) >= keepAfterLeaving
		if (isGone || r.Period != 0) && r.Owns(id) {
			err = errors.Join(err, r.expireServer(ctx, id, store.Erasure{Session: isGone, Before: now.Add(-r.Period)}))
		}
	}
	return err
}

func (r *Retention) expireServer(ctx context.Context, server string, erasure store.Erasure) error {
	sessions, err := r.Store.Sessions(ctx, server)
	for _, session := range sessions {
		err = errors.Join(err, r.Eraser.Erase(ctx, session.Channel, erasure))
	}
	if err != nil || !erasure.Session {
		return err
	}
	return r.Store.DropServer(ctx, server)
}
