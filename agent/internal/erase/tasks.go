package erase

import (
	"context"
	"errors"
	"slices"
	"sync"

	"omen/agent/internal/chat"
	"omen/store"
)

// These are the causes with which a task's context ends.
var (
	// ErrForgotten ends a task whose memory has been erased under it. A turn then
	// starts over, and a job stays due.
	ErrForgotten = errors.New("the memory in use was erased")
	// ErrSuspended ends a task whose server this process no longer owns.
	ErrSuspended = errors.New("the server's shard was lost")
	// ErrDismissed ends a turn whose answer is no longer wanted.
	ErrDismissed = errors.New("the reply was dismissed")
)

// Tasks knows the work that holds some of a channel's memory, which is turns and jobs, so
// that an erasure can stop it. It is safe for concurrent use, and its zero value is ready.
type Tasks struct {
	// gate is shut from an erasure until the work that it concerns has been stopped.
	gate gate

	mu      sync.Mutex
	running map[*task]bool
}

type task struct {
	place store.Place
	// borrowed has the other channels whose memory the task has read.
	borrowed  []string
	overheard []chat.OverheardLine
	// posts has the ids under which a turn's reply stands so far.
	posts  []string
	cancel context.CancelCauseFunc
}

type taskKey struct{}

// Begin must come before a task reads anything, so that an erasure either precedes its
// reads or stops it.
func (ts *Tasks) Begin(ctx context.Context, place store.Place) (_ context.Context, finish func()) {
	t := &task{place: place}
	ctx, t.cancel = context.WithCancelCause(context.WithValue(ctx, taskKey{}, t))
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.running == nil {
		ts.running = map[*task]bool{}
	}
	ts.running[t] = true
	return ctx, func() {
		t.cancel(nil)
		ts.mu.Lock()
		defer ts.mu.Unlock()
		delete(ts.running, t)
	}
}

// change applies to the task of ctx, if there is one.
func (ts *Tasks) change(ctx context.Context, apply func(*task)) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if t, ok := ctx.Value(taskKey{}).(*task); ok {
		apply(t)
	}
}

// HoldMemory notes that the task of ctx is about to read other channels' memory.
func (ts *Tasks) HoldMemory(ctx context.Context, others []store.Session) {
	ts.change(ctx, func(t *task) {
		for _, other := range others {
			t.borrowed = append(t.borrowed, other.Channel)
		}
	})
}

// HoldOverheard notes the overheard lines that the task of ctx uses.
func (ts *Tasks) HoldOverheard(ctx context.Context, lines []chat.OverheardLine) {
	ts.change(ctx, func(t *task) { t.overheard = lines })
}

// HoldPosts notes the posts of the task of ctx. Deleting one dismisses the task.
func (ts *Tasks) HoldPosts(ctx context.Context, ids []string) {
	ts.change(ctx, func(t *task) { t.posts = slices.Clone(ids) })
}

// Cancel ends the task of ctx.
func (ts *Tasks) Cancel(ctx context.Context, cause error) {
	ts.change(ctx, func(t *task) { t.cancel(cause) })
}

// Stop ends the tasks in the places that are concerned.
func (ts *Tasks) Stop(cause error, isConcerned func(store.Place) bool) {
	ts.stop(cause, func(t *task) bool { return isConcerned(t.place) })
}

func (ts *Tasks) stop(cause error, isConcerned func(*task) bool) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	for t := range ts.running {
		if isConcerned(t) {
			t.cancel(cause)
		}
	}
}

// UnlessErased runs a write to a channel unless ctx has ended. It keeps the write from slipping
// in between an erasure of what the task of ctx has read and the stopping of that task.
func (ts *Tasks) UnlessErased(ctx context.Context, channel string, write func() error) error {
	read := []string{channel}
	ts.change(ctx, func(t *task) { read = append(read, t.borrowed...) })
	defer ts.gate.beginWrite(read)()
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return write()
}
