// Package living keeps the characters' lives in the store, and has the model make their
// choices. Rules catch a life up whenever it is read, so a life that nobody attends costs nothing.
package living

import (
	"context"
	"errors"
	"hash/fnv"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/limit"
	"omen/agent/internal/models"
	"omen/agent/life"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/store"
)

// Lives is safe for concurrent use. Its methods act on the life of the persona who speaks in a chat.State.
type Lives struct {
	Store  store.Store
	Models *models.Pool
	Ledger *limit.Ledger
	Log    *diag.Log
}

// Seed returns a number that looks random, and is the same for the same parts.
func Seed(parts ...string) uint64 {
	hash := fnv.New64a()
	for _, part := range parts {
		hash.Write([]byte(part + "\x00"))
	}
	return hash.Sum64()
}

// Resume catches a stored life up to now.
func Resume(s chat.State, stored store.Life, now time.Time) *life.Life {
	return life.Resume(s.Persona.Life, stored, now.In(s.Zone), Seed(s.Session.ServerKey(), s.Persona.ID))
}

// Read returns the life as of now, and stores nothing.
func (ls Lives) Read(ctx context.Context, s chat.State, now time.Time) (*life.Life, error) {
	stored, err := ls.Store.Life(ctx, s.Session.ServerKey(), s.Persona.ID)
	return Resume(s, stored, now), err
}

// Update applies change to the life as of now, and stores it. change may run more than once.
func (ls Lives) Update(ctx context.Context, s chat.State, now time.Time, change func(*life.Life)) (l *life.Life, _ error) {
	err := ls.Store.UpdateLife(ctx, s.Session.ServerKey(), s.Persona.ID, func(stored *store.Life) {
		l = Resume(s, *stored, now)
		change(l)
		*stored = l.Record()
	})
	return l, err
}

// Choose asks the model about the open choice of l, and stores the answer unless the life
// has moved on meanwhile. If the model cannot be asked, the rules' choice stands.
func (ls Lives) Choose(ctx context.Context, s chat.State, l *life.Life, lang string, now time.Time) (*life.Life, error) {
	var choice Decision
	if ls.Ledger.HasRoom(ctx, s.Session.ServerKey()) {
		var err error
		choice, err = ls.decide(ls.Ledger.WithBudget(ctx, s.Session.Place), s.Cast.Set, s.Persona, l, lang)
		if errors.Is(err, llm.ErrYielded) {
			return l, err
		}
	}
	return ls.Update(ctx, s, now, func(stored *life.Life) {
		if stored.At.Equal(l.At) {
			stored.Settle(choice.Action)
		}
	})
}

// Advance moves the life on by some ticks, perhaps none, in order to show it. Whoever is shown it has seen the present
// deed, so the model may no longer replace that.
func (ls Lives) Advance(ctx context.Context, s chat.State, ticks int, lang string, now time.Time) (*life.Life, error) {
	l, err := ls.Update(ctx, s, now, func(l *life.Life) { l.Open = false })
	for ; ticks > 0 && err == nil; ticks-- {
		l, err = ls.Update(ctx, s, now, (*life.Life).Step)
		if err == nil && l.Open {
			l, err = ls.Choose(ctx, s, l, lang, now)
		}
	}
	return l, err
}

// Simulation is a life that is lived for an author to look at.
type Simulation struct {
	Cast    *persona.Set
	Persona *persona.Persona
	Lang    string
	Days    int
	Seed    uint64
	// ByRules has no model asked.
	ByRules bool
	// EachTick, if set, is shown the life before each of its ticks.
	EachTick func(*life.Life)
}

// SimulatedMorning is when a Simulation begins. It is a Monday.
var SimulatedMorning = time.Date(2026, 4, 6, 7, 0, 0, 0, time.UTC)

// Simulate lives a life on from a morning, and stores nothing. each is told of every new deed.
func (ls Lives) Simulate(ctx context.Context, sim Simulation, each func(*life.Life, Decision)) error {
	end := SimulatedMorning.AddDate(0, 0, sim.Days)
	for l := life.Resume(sim.Persona.Life, store.Life{}, SimulatedMorning, sim.Seed); l.At.Before(end) && ctx.Err() == nil; l.Step() {
		if sim.EachTick != nil {
			sim.EachTick(l)
		}
		if !l.Open {
			continue
		}
		var choice Decision
		if !sim.ByRules {
			choice, _ = ls.decide(ctx, sim.Cast, sim.Persona, l, sim.Lang) // A failure is logged, and the rules choose.
		}
		l.Settle(choice.Action)
		each(l, choice)
	}
	return ctx.Err()
}
