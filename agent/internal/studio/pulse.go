package studio

import (
	"context"
	"slices"
	"sync"
	"time"

	"omen/agent/internal/limit"
	"omen/internal/wait"
)

// pulse reads the agent's counters every minute, and keeps a day of readings in RAM.
type pulse struct {
	stats *limit.Stats
	now   func() time.Time

	mu       sync.Mutex
	readings []reading
}

// reading has the counters at a time, or how much they rose in the period up to it.
type reading struct {
	time             time.Time
	answered, failed int64
	refused, tokens  int64
	waits, waitedMS  int64
}

func (r reading) since(earlier reading) reading {
	return reading{
		time:     r.time,
		answered: r.answered - earlier.answered, failed: r.failed - earlier.failed,
		refused: r.refused - earlier.refused, tokens: r.tokens - earlier.tokens,
		waits: r.waits - earlier.waits, waitedMS: r.waitedMS - earlier.waitedMS,
	}
}

// meanWait is in seconds.
func (r reading) meanWait() float64 { return float64(r.waitedMS) / 1000 / float64(max(r.waits, 1)) }

func (p *pulse) read() reading {
	s := p.stats
	return reading{
		time:     p.now(),
		answered: s.Answered.Load(), failed: s.Failed.Load(),
		refused: s.TooLong.Load() + s.TooMany.Load() + s.TooFast.Load() + s.OverBudget.Load(),
		tokens:  s.PromptTokens.Load() + s.CompletionTokens.Load(),
		waits:   s.Waits.Load(), waitedMS: s.WaitedMilliseconds.Load(),
	}
}

func (p *pulse) run(ctx context.Context) {
	for wait.Sleep(ctx, time.Minute) {
		p.sample()
	}
}

func (p *pulse) sample() {
	latest := p.read()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.readings = append(slices.DeleteFunc(p.readings, func(r reading) bool { return latest.time.Sub(r.time) > day+time.Hour }), latest)
}

// periods splits the time up to now evenly, and returns what happened in each part and in all.
func (p *pulse) periods(span time.Duration, count int) (parts []reading, whole reading) {
	latest := p.read()
	p.mu.Lock()
	defer p.mu.Unlock()
	asOf := func(t time.Time) reading {
		next, _ := slices.BinarySearchFunc(p.readings, t, func(r reading, t time.Time) int { return r.time.Compare(t) })
		found := p.readings[max(next-1, 0)]
		found.time = t
		return found
	}
	first := asOf(latest.time.Add(-span))
	previous := first
	for i := count - 1; i > 0; i-- {
		next := asOf(latest.time.Add(-span / time.Duration(count) * time.Duration(i)))
		parts = append(parts, next.since(previous))
		previous = next
	}
	return append(parts, latest.since(previous)), latest.since(first)
}
