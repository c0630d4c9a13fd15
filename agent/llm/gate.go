package llm

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// ErrYielded ends background work whose slot a person needs.
var ErrYielded = errors.New("gave way to a person's turn")

// gate limits the requests in flight. People enter in order of arrival, and
// before any background work.
type gate struct {
	mu      sync.Mutex
	slots   int
	inside  []*visitor
	waiting []*visitor
}

type visitor struct {
	background bool
	admitted   chan struct{}
	cancel     context.CancelCauseFunc
	evicted    bool
}

func (g *gate) resize(slots int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.slots = slots
	g.admit()
}

// enter waits for a slot. The returned context ends if the slot is taken away.
func (g *gate) enter(ctx context.Context, background bool) (_ context.Context, leave func(), _ error) {
	ctx, cancel := context.WithCancelCause(ctx)
	v := &visitor{background: background, admitted: make(chan struct{}), cancel: cancel}
	leave = func() {
		cancel(nil)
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
		if v.background && !v.evicted {
			v.evicted = true
			v.cancel(ErrYielded)
			return
		}
	}
}

// admit fills the free slots. The caller holds mu.
func (g *gate) admit() {
	for len(g.inside) < g.slots && len(g.waiting) > 0 {
		i := max(slices.IndexFunc(g.waiting, func(v *visitor) bool { return !v.background }), 0)
		v := g.waiting[i]
		g.inside = append(g.inside, v)
		g.waiting = slices.Delete(g.waiting, i, i+1)
		close(v.admitted)
	}
}
