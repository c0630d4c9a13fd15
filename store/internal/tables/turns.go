package tables

import (
	"context"

	"omen/store"
)

func (s *Store) Situation(ctx context.Context, place store.Place, day string) (store.Situation, error) {
	return read(ctx, s, func(t *txn) store.Situation {
		session := t.channel(place).Session
		found := store.Situation{Session: session, Server: get[store.Server](t, servers, session.ServerKey(), nil)}
		if day != "" {
			found.SpentHere = t.usageOn(day, session.ServerKey())
			found.SpentEverywhere = t.usageOn(day, wholeBot)
		}
		return found
	})
}

func (s *Store) Window(ctx context.Context, query store.WindowQuery) (store.Window, error) {
	channel := query.Place.Channel
	return read(ctx, s, func(t *txn) store.Window {
		window := store.Window{
			Messages:  list[store.Message](t, messages, between(channel, query.First, query.Last)),
			Summaries: t.latestSummaries(channel, query.Summaries),
			Lives:     map[string]store.Life{},
		}
		for _, persona := range query.Personas {
			window.Lives[persona] = get[store.Life](t, lives, query.Place.ServerKey(), []byte(persona))
		}
		if query.AuthorsNote {
			window.AuthorsNote = t.authorsNote(channel)
		}
		return window
	})
}

func (s *Store) EndTurn(ctx context.Context, end store.TurnEnd) error {
	return s.updateIfExists(ctx, end.Place.Channel, func(t *txn, c *channel) {
		if end.Answered {
			c.Pending = 0
		}
		if end.ChangeLife != nil {
			t.updateLife(c.ServerKey(), end.Persona, end.ChangeLife)
		}
		for _, job := range end.Jobs {
			t.replaceJob(job)
		}
	})
}
