package agent

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"omen/agent/llm"
	"omen/agent/memory"
	"omen/internal/wait"
	"omen/store"
)

const (
	sweepEvery   = time.Second
	expireEvery  = 24 * time.Hour
	parallelJobs = 4
	firstRetry   = 2 * time.Second
	longestRetry = time.Hour
	budgetRetry  = 10 * time.Minute
)

// Run does the background work until ctx ends: it ends quiet conversations,
// writes summaries and embeddings, moves lives on, and erases what has expired.
func (a *Agent) Run(ctx context.Context) {
	var wg sync.WaitGroup
	wg.Go(func() { every(ctx, sweepEvery, nil, func() { a.sweep(ctx) }) })
	wg.Go(func() { every(ctx, sweepEvery, nil, func() { a.memory.CatchUp(ctx) }) })
	wg.Go(func() { every(ctx, sweepEvery, nil, func() { a.tickLives(ctx, time.Now()) }) })
	wg.Go(func() { every(ctx, time.Minute, nil, func() { a.openConversations(ctx, time.Now()) }) })
	wg.Go(func() {
		every(ctx, expireEvery, a.expire, func() {
			if err := a.Expire(ctx, time.Now()); err != nil && ctx.Err() == nil {
				a.log.Error("could not erase what has expired", "error", err)
			}
		})
	})
	wg.Go(func() {
		// The restart may have mended what made jobs fail, so none waits.
		a.runJobs(ctx, time.Now().Add(longestRetry))
		every(ctx, sweepEvery, a.wake, func() { a.runJobs(ctx, time.Now()) })
	})
	if cluster := a.config.Cluster; cluster != nil {
		cluster.Listen(ctx, a.erasedElsewhere)
	}
	wg.Wait()
}

func every(ctx context.Context, interval time.Duration, wake <-chan struct{}, work func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-wake:
		case <-ctx.Done():
			return
		}
		work()
	}
}

// Settle waits for all turns, and then does the background work that is due.
// What fails stays due.
func (a *Agent) Settle(ctx context.Context) {
	a.Wait(ctx)
	a.reflections.wait(ctx)
	a.runJobs(ctx, time.Now())
	a.memory.CatchUp(ctx)
}

func (a *Agent) wakeUp() { wait.Wake(a.wake) }

func (a *Agent) sweep(ctx context.Context) {
	// This also reports a broken file without waiting for a message.
	a.library.Serve(a.config.Personas.Current())
	a.overheard.drop(func(_ string, line overheardLine) bool { return time.Since(line.time) > overheardFor })
	a.casts.dropUnused()
	a.pace.dropRested()
	a.reminders.dropRested()
	quietSince := time.Now().Add(-a.config.Idle)
	channels, err := a.store.QuietChannels(ctx, quietSince)
	for _, place := range channels {
		if a.owns(place.ServerKey()) && !a.busy(place.Channel) {
			a.end(place, quietSince)
		}
	}
	if err != nil && ctx.Err() == nil {
		a.log.Error("could not end quiet conversations", "error", err)
	}
}

// endConversation runs only on the channel's owner.
func (a *Agent) endConversation(ctx context.Context, place store.Place, quietSince time.Time) error {
	s, err := a.stateOf(ctx, place)
	if err != nil || s.session.Conversation == 0 || s.session.Active.After(quietSince) {
		return err
	}
	if s.session.Pending != 0 && quietSince != endless && time.Since(s.session.Active) < answerWithin {
		return nil // it is about to be taken up
	}
	a.reflections.drop(place.Channel)
	a.notebook.Drop(place.Channel)
	if reach(s.session, s.server) == memoryOff {
		return a.erase(ctx, place.Channel, store.Erasure{From: s.session.Conversation})
	}
	defer a.wakeUp()
	return a.store.EndConversation(ctx, place.Channel)
}

// runJobs runs each channel's jobs in order, and a few channels at once.
func (a *Agent) runJobs(ctx context.Context, dueBy time.Time) {
	if a.working.Acquire(ctx, 1) != nil {
		return
	}
	defer a.working.Release(1)
	jobs, err := a.store.DueJobs(ctx, dueBy)
	if err != nil && ctx.Err() == nil {
		a.log.Error("could not list the due summaries", "error", err)
	}
	jobs = slices.DeleteFunc(jobs, func(job store.Job) bool { return !a.owns(job.ServerKey()) })
	var group errgroup.Group
	group.SetLimit(parallelJobs)
	for len(jobs) > 0 {
		n := slices.IndexFunc(jobs, func(job store.Job) bool { return job.Channel != jobs[0].Channel })
		if n < 0 {
			n = len(jobs)
		}
		own := jobs[:n]
		jobs = jobs[n:]
		group.Go(func() error {
			for _, job := range own {
				if !a.runJob(ctx, job) {
					break
				}
			}
			return nil
		})
	}
	group.Wait()
}

// runJob reports whether the job is done.
func (a *Agent) runJob(ctx context.Context, job store.Job) bool {
	defer a.survive(job.Channel)
	ctx, finish := a.begin(ctx, job.Place)
	defer finish()
	ctx, _ = a.charged(ctx, job.Place)
	err := a.summarize(ctx, job)
	if err == nil || ctx.Err() != nil || errors.Is(err, store.ErrStale) || errors.Is(err, llm.ErrYielded) {
		return err == nil
	}
	if errors.Is(err, llm.ErrBudget) {
		a.postpone(ctx, job, budgetRetry)
		return false
	}
	pause := min(firstRetry<<min(job.Attempts, 20), longestRetry)
	a.log.Warn("a summary failed; nothing is lost, and it will be tried again", "channel", job.Channel, "in", pause, "error", err)
	a.postpone(ctx, job, pause)
	return false
}

func (a *Agent) postpone(ctx context.Context, job store.Job, pause time.Duration) {
	if err := a.store.PostponeJob(ctx, job, time.Now().Add(pause)); err != nil && !errors.Is(err, store.ErrStale) {
		a.log.Error("could not postpone a summary", "channel", job.Channel, "error", err)
	}
}

func (a *Agent) summarize(ctx context.Context, job store.Job) error {
	s, err := a.stateOf(ctx, job.Place)
	if err != nil {
		return err
	}
	block := memory.Block{Channel: job.Channel, SummaryOnly: reach(s.session, s.server) == memoryOff}
	if block.Messages, err = a.store.Messages(ctx, job.Channel, job.First, job.Last); err != nil {
		return err
	}
	// A small context takes a long conversation in several parts.
	for {
		var digest memory.Digest
		if len(block.Messages) > 0 {
			if block.Known, err = a.store.Facts(ctx, job.Channel); err != nil {
				return err
			}
			if digest, err = memory.Summarize(ctx, a.BackgroundRoutes(s.personas, s.persona), block); err != nil {
				return err
			}
		}
		if block.Messages = slices.DeleteFunc(block.Messages, func(m store.Message) bool { return m.Seq <= digest.Summary.Last }); len(block.Messages) == 0 {
			digest.Summary.Last = job.Last
		}
		if err := a.store.FinishJob(ctx, job, s.session.Revision, digest.Summary, digest.Facts); err != nil {
			return err
		}
		if len(block.Messages) == 0 {
			return a.memory.Index(ctx, s.session)
		}
	}
}
