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
	"omen/store"
)

const (
	sweepEvery   = time.Second
	parallelJobs = 4
	firstRetry   = 2 * time.Second
	longestRetry = time.Hour
)

// Run ends quiet conversations and writes the summaries that are due, until ctx
// ends.
func (a *Agent) Run(ctx context.Context) {
	var wg sync.WaitGroup
	wg.Go(func() { every(ctx, nil, func() { a.sweep(ctx) }) })
	wg.Go(func() {
		// The restart may have mended what made jobs fail, so none waits.
		a.runJobs(ctx, time.Now().Add(longestRetry))
		every(ctx, a.wake, func() { a.runJobs(ctx, time.Now()) })
	})
	wg.Wait()
}

func every(ctx context.Context, wake <-chan struct{}, work func()) {
	ticker := time.NewTicker(sweepEvery)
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
	a.runJobs(ctx, time.Now())
}

func (a *Agent) wakeUp() {
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

func (a *Agent) sweep(ctx context.Context) {
	a.config.Personas.Current() // reports a broken file without waiting for a message
	a.overheard.drop(func(_ string, line overheardLine) bool { return time.Since(line.time) > overheardFor })
	quietSince := time.Now().Add(-a.config.Idle)
	channels, err := a.store.QuietChannels(ctx, quietSince)
	for _, channel := range channels {
		if !a.busy(channel) {
			err = errors.Join(err, a.endConversation(ctx, channel, quietSince))
		}
	}
	if err != nil && ctx.Err() == nil {
		a.log.Error("could not end quiet conversations", "error", err)
	}
}

func (a *Agent) endConversation(ctx context.Context, channel string, quietSince time.Time) error {
	ended, err := a.store.EndConversation(ctx, channel, quietSince)
	if ended {
		a.wakeUp()
	}
	return err
}

// runJobs runs each channel's jobs in order, and a few channels at once.
func (a *Agent) runJobs(ctx context.Context, dueBy time.Time) {
	a.working.Lock()
	defer a.working.Unlock()
	jobs, err := a.store.DueJobs(ctx, dueBy)
	if err != nil && ctx.Err() == nil {
		a.log.Error("could not list the due summaries", "error", err)
	}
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
	t := a.begin(ctx, job.Channel)
	defer a.finish(t)
	err := a.summarize(t.ctx, job)
	if err == nil || t.ctx.Err() != nil || errors.Is(err, store.ErrStale) || errors.Is(err, llm.ErrYielded) {
		return err == nil
	}
	wait := min(firstRetry<<min(job.Attempts, 20), longestRetry)
	a.log.Warn("a summary failed; nothing is lost, and it will be tried again", "channel", job.Channel, "in", wait, "error", err)
	if err := a.store.PostponeJob(ctx, job, time.Now().Add(wait)); err != nil && !errors.Is(err, store.ErrStale) {
		a.log.Error("could not postpone a summary", "channel", job.Channel, "error", err)
	}
	return false
}

func (a *Agent) summarize(ctx context.Context, job store.Job) error {
	s, err := a.stateOf(ctx, job.Place)
	if err != nil {
		return err
	}
	routes := a.BackgroundRoutes(s.personas, s.persona)
	messages, err := a.store.Messages(ctx, job.Channel, job.First, job.Last)
	if err != nil {
		return err
	}
	// A small context takes a long conversation in several parts.
	for {
		var summary store.Summary
		if len(messages) > 0 {
			if summary, err = memory.Summarize(ctx, routes, job.Lang, messages); err != nil {
				return err
			}
		}
		if messages = slices.DeleteFunc(messages, func(m store.Message) bool { return m.Seq <= summary.Last }); len(messages) == 0 {
			summary.Last = job.Last
		}
		if err := a.store.FinishJob(ctx, job, summary); err != nil || len(messages) == 0 {
			return err
		}
	}
}
