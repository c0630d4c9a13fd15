package llm

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

// ErrYielded ends background work whose slot a person needs.
var ErrYielded = errors.New("gave way to a person's turn")

const (
	// maxYields is how often a piece of background work gives up its slot before it may keep it.
	maxYields = 3
	// maxOvertakings is how many people go ahead of a background request that waits for a slot.
	maxOvertakings = 8
)

// Yields counts how often a piece of background work has failed with ErrYielded. After a few
// times the work's requests wait their turn like a person's, and keep their slots.
type Yields struct{ count atomic.Int64 }

// Count returns how often the work has given way.
func (y *Yields) Count() int { return int(y.count.Load()) }

type (
	yieldsKey  struct{}
	visitorKey struct{}
)

// WithYields returns a context for one attempt at a piece of background work. Every attempt
// at that work must be given the same Yields.
func WithYields(ctx context.Context, yields *Yields) context.Context {
	return context.WithValue(ctx, yieldsKey{}, yields)
}

// gate limits the requests in flight. People enter in order of arrival, and
// before any background work that still gives way.
type gate struct {
	mu      sync.Mutex
	slots   int
	inside  []*visitor
	waiting []*visitor
}

type visitor struct {
	admitted chan struct{}
	cancel   context.CancelCauseFunc
	yields   *Yields

	// The gate's lock guards these.
	givesWay  bool
	overtaken int
	// crowd is the most requests that have been in flight at once with this one among them.
	crowd int
}

func (g *gate) resize(slots int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.slots = slots
	g.admit()
}

// narrow lets in half as many requests as the one with this context has run among. It reports
// false, and changes nothing, if that request ran alone.
func (g *gate) narrow(ctx context.Context) (slots int, wasCrowded bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	crowd := ctx.Value(visitorKey{}).(*visitor).crowd
	if crowd > 1 {
		g.slots = min(g.slots, crowd/2)
	}
	return g.slots, crowd > 1
}

// enter waits for a slot. The returned context ends if the slot is taken away.
func (g *gate) enter(ctx context.Context, background bool) (_ context.Context, leave func(), _ error) {
	yields, isCounted := ctx.Value(yieldsKey{}).(*Yields)
	if !isCounted {
		yields = &Yields{}
	}
	v := &visitor{admitted: make(chan struct{}), yields: yields, givesWay: background && yields.Count() < maxYields}
	ctx, v.cancel = context.WithCancelCause(context.WithValue(ctx, visitorKey{}, v))
	leave = func() {
		v.cancel(nil)
		g.mu.Lock()
		defer g.mu.Unlock()
		isLeaving := func(other *visitor) bool { return other == v }
		g.inside = slices.DeleteFunc(g.inside, isLeaving)
		g.waiting = slices.DeleteFunc(g.waiting, isLeaving)
		g.admit()
	}

	g.mu.Lock()
	g.waiting = append(g.waiting, v)
	g.admit()
	if !background && slices.Contains(g.waiting, v) {
		g.evictBackground()
	}
	g.mu.Unlock()

	select {
	case <-v.admitted:
		return ctx, leave, nil
	case <-ctx.Done():
		err := context.Cause(ctx)
		leave()
		return nil, nil, err
	}
}

// evictBackground asks one piece of background work to give up its slot. The caller holds mu.
func (g *gate) evictBackground() {
	for _, v := range g.inside {
		if v.givesWay {
			v.givesWay = false // It is not asked twice.
			v.yields.count.Add(1)
			v.cancel(ErrYielded)
			return
		}
	}
}

// admit fills the free slots. The caller holds mu.
func (g *gate) admit() {
	for len(g.inside) < g.slots && len(g.waiting) > 0 {
		i := max(slices.IndexFunc(g.waiting, func(v *visitor) bool { return !v.givesWay }), 0)
		for _, passed := range g.waiting[:i] {
			passed.overtaken++
			passed.givesWay = passed.overtaken < maxOvertakings
		}
		v := g.waiting[i]
		g.inside = append(g.inside, v)
		g.waiting = slices.Delete(g.waiting, i, i+1)
		for _, other := range g.inside {
			other.crowd = max(other.crowd, len(g.inside))
		}
		close(v.admitted)
	}
}
