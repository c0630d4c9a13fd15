package agent

import (
	"context"
	"errors"

	"omen/store"
)

// task is work that holds some of a channel's memory: a turn or a job.
type task struct {
	place store.Place
	// wide is set once it reads the memory of its whole server.
	wide   bool
	cancel context.CancelCauseFunc
}

type taskKey struct{}

// errForgotten ends a task whose memory has been erased under it.
var errForgotten = errors.New("the memory in use was erased")

// begin must come before the task reads anything, so that an erasure either
// precedes its reads or stops it.
func (a *Agent) begin(ctx context.Context, place store.Place) (_ context.Context, finish func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.beginLocked(ctx, place)
}

func (a *Agent) beginLocked(ctx context.Context, place store.Place) (_ context.Context, finish func()) {
	t := &task{place: place}
	ctx, t.cancel = context.WithCancelCause(context.WithValue(ctx, taskKey{}, t))
	a.tasks[t] = true
	return ctx, func() {
		t.cancel(nil)
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.tasks, t)
	}
}

// widen has the task of ctx stopped by an erasure anywhere in its server.
func (a *Agent) widen(ctx context.Context) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if t, ok := ctx.Value(taskKey{}).(*task); ok {
		t.wide = true
	}
}

// restart stops the tasks that may have read a channel's memory. A turn then
// starts over, and a job stays due.
func (a *Agent) restart(channel, server string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for t := range a.tasks {
		if t.place.Channel == channel || t.wide && t.place.Server == server {
			t.cancel(errForgotten)
		}
	}
}
