package schedule

import (
	"context"
	"sync"
	"time"

	"omen/agent/internal/diag"
	"omen/agent/internal/erase"
	"omen/agent/internal/limit"
	"omen/agent/memory"
	"omen/internal/wait"
)

const (
	sweepEvery       = time.Second
	expireEvery      = 24 * time.Hour
	addOpeningsEvery = 10 * time.Minute
)

// Upkeep is the work that recurs whatever happens, and so needs no stored job.
type Upkeep struct {
	// EndQuiet has the conversations ended that have been silent for long enough.
	EndQuiet  func(context.Context) error
	Memory    *memory.Memory
	Ledger    *limit.Ledger
	Retention *erase.Retention
	Openings  Openings
	// Tidy has the functions that keep what is in RAM up to date. Each sweep calls them all.
	Tidy []func()
	// Expiry has a capacity of one, and wakes the erasing of what has expired.
	Expiry chan struct{}
	Log    *diag.Log
	Now    func() time.Time
}

// Run does the upkeep until ctx ends.
func (u *Upkeep) Run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { every(ctx, sweepEvery, nil, func() { u.Sweep(ctx) }) })
	loops.Go(func() { every(ctx, sweepEvery, nil, func() { u.Embed(ctx) }) })
	loops.Go(func() { every(ctx, expireEvery, u.Expiry, func() { u.expire(ctx) }) })
	u.addOpenings(ctx)
	every(ctx, addOpeningsEvery, nil, func() { u.addOpenings(ctx) })
	loops.Wait()
}

// ExpireSoon has Run erase what has expired, without waiting for the day's turn.
func (u *Upkeep) ExpireSoon() { wait.Wake(u.Expiry) }

// Sweep tidies RAM, and has quiet conversations ended.
func (u *Upkeep) Sweep(ctx context.Context) {
	for _, tidy := range u.Tidy {
		tidy()
	}
	u.report(ctx, "could not end quiet conversations", u.EndQuiet(ctx))
}

func (u *Upkeep) addOpenings(ctx context.Context) {
	u.report(ctx, "could not list the channels in which characters speak first", u.Openings.AddMissing(ctx))
}

func (u *Upkeep) expire(ctx context.Context) {
	u.report(ctx, "could not erase what has expired", u.Retention.Expire(ctx, u.Now()))
}

func (u *Upkeep) report(ctx context.Context, failure string, err error) {
	if err != nil && ctx.Err() == nil {
		u.Log.Error(failure, "error", err)
	}
}

// Embed gives the messages that lack them their embeddings, each at its server's cost.
func (u *Upkeep) Embed(ctx context.Context) {
	u.Memory.CatchUpWithin(ctx, u.Ledger.WithBudget)
}
