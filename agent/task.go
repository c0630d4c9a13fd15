package agent

import (
	"context"
	"errors"

	"omen/store"
)

// task is work that holds some of a channel's memory: a turn or a job.
type task struct {
	place store.Place
	// What else it holds: other channels' memory, overheard lines, and its posts.
	borrowed  []string
	overheard []overheardLine
	posts     []string

	cancel context.CancelCauseFunc
}

type taskKey struct{}

var (
	// errForgotten ends a task whose memory has been erased under it. A turn then
	// starts over, and a job stays due.
	errForgotten = errors.New("the memory in use was erased")
	// errSuspended ends a task whose server this process no longer owns.
	errSuspended = errors.New("the server's shard was lost")
	// errDismissed ends a turn whose answer is no longer wanted.
	errDismissed = errors.New("the reply was dismissed")
)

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

// hold notes what the task of ctx is about to use, if there is one.
func (a *Agent) hold(ctx context.Context, note func(*task)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if t, ok := ctx.Value(taskKey{}).(*task); ok {
		note(t)
	}
}

func (a *Agent) stop(cause error, concerned func(*task) bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for t := range a.tasks {
		if concerned(t) {
			t.cancel(cause)
		}
	}
}
