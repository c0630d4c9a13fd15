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
		isV := func(other *visitor) bool { return other == v }
		g.inside, g.waiting = slices.DeleteFunc(g.inside, isV), slices.DeleteFunc(g.waiting, isV)
		g.admit()
	}

	g.mu.Lock()
	g.waiting = append(g.waiting, v)
	g.admit()
	if !background && slices.Contains(g.waiting, v) {
		if i := slices.IndexFunc(g.inside, func(v *visitor) bool { return v.background && !v.evicted }); i >= 0 {
			g.inside[i].evicted = true
			g.inside[i].cancel(ErrYielded)
		}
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

func (g *gate) admit() {
	for len(g.inside) < g.slots && len(g.waiting) > 0 {
		i := max(slices.IndexFunc(g.waiting, func(v *visitor) bool { return !v.background }), 0)
		v := g.waiting[i]
		g.inside, g.waiting = append(g.inside, v), slices.Delete(g.waiting, i, i+1)
		close(v.admitted)
	}
}
