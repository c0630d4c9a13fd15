package agent

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"omen/store"
)

const (
	maxWaiting       = 20
	maxMessageLength = 8000
)

// owner runs one channel's turns in order. It exists only while it has work.
type owner struct {
	running, queue []waiting
	// overflowed is set once people have been told that the queue is full.
	overflowed bool
	done       chan struct{}
}

// waiting is a message that wants an answer. With no message, it is there only to
// have the channel's unanswered ones taken up.
type waiting struct {
	place    Place
	message  Message
	time     time.Time
	audience Audience
	redo     *redo
	parked   bool
	// unpaid marks one that was let in to share its author's next turn, and deferred
	// one that has been put back behind another turn.
	unpaid, deferred bool

	// chore, if set, stands in place of all that: work that must not overlap a turn.
	chore func(context.Context) error
	done  chan struct{}
}

func (w waiting) isChore() bool { return w.chore != nil }

func (w waiting) isBlank() bool { return w.message.ID == "" }

func (w waiting) record() store.Message {
	m := w.message
	return store.Message{ID: m.ID, Author: m.Author, Speaker: m.Name, Text: m.Text, Time: w.time, Fiction: m.Masked, Quotes: cmp.Or(m.Quote, &Message{}).ID}
}

// between has a chore done between a channel's turns. done is closed after that,
// or at once if it is refused.
func (a *Agent) between(place store.Place, chore func(context.Context) error) (done <-chan struct{}) {
	w := waiting{place: Place{Place: place}, chore: chore, done: make(chan struct{})}
	if !a.enqueue(w) {
		close(w.done)
	}
	return w.done
}

// endless is the quietSince of an ending that was asked for.
var endless = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// end has the conversation ended, unless someone speaks after quietSince.
func (a *Agent) end(place store.Place, quietSince time.Time) (ended <-chan struct{}) {
	// An ending holds no memory, so no erasure need stop it.
	return a.between(place, func(context.Context) error { return a.endConversation(a.ctx, place, quietSince) })
}

func (a *Agent) aside(channel string, work func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.closed {
		a.goAside(channel, work)
	}
}

func (a *Agent) goAside(channel string, work func()) {
	a.asides.Go(func() {
		defer a.survive(channel)
		work()
	})
}

func (a *Agent) enqueue(w waiting) (taken bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed {
		return false
	}
	o := a.owners[w.place.Channel]
	if o == nil {
		o = &owner{done: make(chan struct{})}
		a.owners[w.place.Channel] = o
		go a.own(w.place.Place, o)
	}
	if len(o.queue) >= maxWaiting && !w.parked && (!w.isChore() || o.queue[len(o.queue)-1].isChore()) {
		if !w.isChore() {
			if a.stats.TooMany.Add(1); !o.overflowed {
				a.goAside(w.place.Channel, func() { a.notify(w, tooBusy) })
			}
			o.overflowed = true
		}
		return false
	}
	if o.queue = append(o.queue, w); o.running != nil && !w.isBlank() && !w.parked {
		a.goAside(w.place.Channel, func() { a.park(w.place.Place) })
	}
	return true
}

func (a *Agent) own(place store.Place, o *owner) {
	defer close(o.done)
	var earlier attempt
	for stopped := false; ; {
		if !stopped {
			earlier = attempt{}
		}
		served := a.awaitOwnership(place)
		ctx, batch, finish := a.take(place.Channel, o, stopped)
		if batch == nil {
			return
		}
		var err error
		if w := batch[0]; w.isChore() {
			a.doChore(ctx, w, served)
		} else if served {
			err = a.serve(ctx, batch, &earlier)
		}
		cause := context.Cause(ctx)
		if stopped = err != nil && (errors.Is(cause, errForgotten) || errors.Is(cause, errSuspended)); err != nil && cause == nil {
			a.log.Error("a turn failed", "channel", place.Channel, "error", err)
		}
		if earlier.tries++; errors.Is(cause, errSuspended) {
			earlier = attempt{} // another process may get to it first
			a.mu.Lock()
			for i := range o.running {
				o.running[i].deferred, o.running[i].unpaid = false, false
			}
			a.mu.Unlock()
		}
		finish()
	}
}

// awaitOwnership holds a channel's messages while its shard is lost, as it is
// while the database restarts.
func (a *Agent) awaitOwnership(place store.Place) bool {
	for began := time.Now(); !a.owns(place.ServerKey()); time.Sleep(100 * time.Millisecond) {
		a.mu.Lock()
		closed := a.closed
		a.mu.Unlock()
		if closed || time.Since(began) > answerWithin {
			return false
		}
	}
	return true
}

// Suspend stops the work of the servers that this process no longer owns. Their
// replies stay as they stand, for the next owner to finish.
func (a *Agent) Suspend() {
	a.stop(errSuspended, func(t *task) bool { return !a.owns(t.place.ServerKey()) })
}

// take returns the next chore, or all the messages before one, starting with
// what is left of a stopped turn. If there is nothing, it retires the owner.
func (a *Agent) take(channel string, o *owner, stopped bool) (_ context.Context, batch []waiting, finish func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if stopped {
		o.queue = append(o.running, o.queue...)
	}
	if len(o.queue) == 0 {
		delete(a.owners, channel)
		return nil, nil, nil
	}
	n := slices.IndexFunc(o.queue, waiting.isChore)
	if n < 0 {
		n = len(o.queue)
	}
	batch = o.queue[:max(n, 1)]
	o.running, o.queue, o.overflowed = slices.Clone(batch), slices.Clone(o.queue[len(batch):]), false
	ctx, finish := a.beginLocked(a.ctx, batch[0].place.Place)
	return ctx, batch, finish
}

func (a *Agent) doChore(ctx context.Context, w waiting, served bool) {
	defer close(w.done)
	defer a.survive(w.place.Channel)
	if !served {
		return
	}
	if err := w.chore(ctx); err != nil && ctx.Err() == nil {
		a.log.Error("work between turns failed", "channel", w.place.Channel, "error", err)
	}
}

func (a *Agent) survive(channel string) {
	if r := recover(); r != nil {
		a.log.Error("a bug in Omen stopped one piece of work; please report it", "channel", channel, "panic", r, "stack", string(debug.Stack()))
	}
}

func (a *Agent) busy(channel string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.owners[channel] != nil
}

// Busy counts the channels that have a turn running or waiting.
func (a *Agent) Busy() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.owners)
}

// Wait returns once no turn is running or waiting, or when ctx ends.
func (a *Agent) Wait(ctx context.Context) {
	for ctx.Err() == nil && a.Busy() > 0 {
		a.mu.Lock()
		channels := slices.Collect(maps.Keys(a.owners))
		a.mu.Unlock()
		for _, channel := range channels {
			a.awaitChannel(ctx, channel)
		}
	}
}

func (a *Agent) awaitChannel(ctx context.Context, channel string) {
	a.mu.Lock()
	o := a.owners[channel]
	a.mu.Unlock()
	if o != nil {
		select {
		case <-o.done:
		case <-ctx.Done():
		}
	}
}

// Close stops taking messages and lets the turns finish until ctx ends. The rest
// stay in the store, for Recover.
func (a *Agent) Close(ctx context.Context) {
	a.mu.Lock()
	a.closed = true
	a.mu.Unlock()
	a.Wait(ctx)
	a.cancel()
	a.Wait(context.Background())
	a.reflections.wait(context.Background())
	a.asides.Wait()
	a.library.Close()
}
