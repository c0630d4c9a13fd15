package agent

import (
	"context"
	"sync"
	"time"

	"omen/store"
)

// Run does the background work until ctx ends: it ends quiet conversations,
// writes summaries and embeddings, moves lives on, delivers reminders, and erases what has expired.
func (a *Agent) Run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { a.jobs.Run(ctx) })
	loops.Go(func() { a.upkeep.Run(ctx) })
	loops.Go(func() { a.eraser.FollowOthers(ctx, a.lifetime) })
	loops.Wait()
}

// Warm has a model in routed mode read the router's prompt and the default persona's,
// so that the first member need not wait for that. It gives way to any member's
// turn, and does nothing for a model in another mode.
func (a *Agent) Warm(ctx context.Context, lang string) error { return a.turns.Warm(ctx, lang) }

// Recover has the unanswered messages of some servers answered. concerned takes ServerKeys.
func (a *Agent) Recover(ctx context.Context, concerned func(server string) bool) error {
	return a.desk.Recover(ctx, concerned)
}

// Suspend stops the work of the servers that this process no longer owns. Their
// replies stay as they stand, for the next owner to finish.
func (a *Agent) Suspend() { a.desk.Suspend() }

// Expire erases what is past the retention period, and the servers that removed
// the bot long enough ago.
func (a *Agent) Expire(ctx context.Context, now time.Time) error {
	return a.retention.Expire(ctx, now)
}

// Stats returns the agent's own counters, which go on counting.
func (a *Agent) Stats() *Stats { return a.stats }

// Busy counts the channels that have a turn running or waiting.
func (a *Agent) Busy() int { return len(a.inbox.BusyChannels()) }

// Wait returns once no turn is running or waiting, or when ctx ends.
func (a *Agent) Wait(ctx context.Context) { a.inbox.Wait(ctx) }

// Settle waits for all turns and their audio, and then does the look-ups, reminders, advice, summaries and
// embeddings that are due. What fails stays due.
func (a *Agent) Settle(ctx context.Context) {
	a.Wait(ctx)
	a.aloud.Wait(ctx)
	a.jobs.Settle(ctx, store.ResearchJob)
	a.jobs.Settle(ctx, store.ReminderJob, store.AdviceJob, store.SummaryJob)
	a.upkeep.Embed(ctx)
}

// Close stops taking messages and lets the turns finish until ctx ends. The rest
// stay in the store, for Recover.
func (a *Agent) Close(ctx context.Context) {
	a.endWork(ctx)
	a.skills.Close()
}

func (a *Agent) endWork(ctx context.Context) {
	a.inbox.Close()
	a.Wait(ctx)
	a.aloud.Wait(ctx)
	a.stop()
	a.Wait(context.Background())
	a.aloud.Wait(context.Background())
	a.jobs.Wait(context.Background())
	a.desk.Drain()
}
