package agent

import (
	"context"
	"errors"
	"maps"
	"runtime/debug"
	"slices"
	"time"
	"unicode/utf8"

	"omen/internal/i18n"
)

const (
	maxWaiting       = 20
	maxMessageLength = 8000
)

var (
	tooLong = i18n.Text{
		EN: "That message is too long for me. The limit is %d characters.",
		JA: "メッセージが長すぎます。%d文字までにしてください。",
	}
	tooBusy = i18n.Text{
		EN: "Too many messages are waiting here, so I skipped some. Please say it again in a moment.",
		JA: "メッセージがたまっているため、いくつか読み飛ばしました。少し待ってからもう一度どうぞ。",
	}
)

// owner runs one channel's turns in order. It exists only while it has work.
type owner struct {
	queue []waiting
	// overflowed is set once people have been told that the queue is full.
	overflowed bool
	done       chan struct{}
}

// waiting is a message that wants an answer, or the end of the conversation.
type waiting struct {
	place    Place
	message  Message
	time     time.Time
	audience Audience
	bye      bool
}

// Hear has a message answered, and returns at once. Messages that arrive during
// a turn are answered together in the next, to the last one's audience.
func (a *Agent) Hear(place Place, message Message, audience Audience) {
	refuse := func(notice i18n.Text, args ...any) {
		audience.Open(a.ctx, func([]string) {}).Fail(notice.In(languageOf(message.Text, place.Lang, place.Lang), args...), nil)
	}
	if utf8.RuneCountInString(message.Text) > maxMessageLength {
		refuse(tooLong, maxMessageLength)
		return
	}
	if a.enqueue(waiting{place: place, message: message, time: time.Now(), audience: audience}) {
		go refuse(tooBusy)
	}
}

// enqueue reports whether this is the first message that a full queue refused.
func (a *Agent) enqueue(w waiting) (overflowed bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed {
		return false
	}
	o := a.owners[w.place.Channel]
	if o == nil {
		o = &owner{done: make(chan struct{})}
		a.owners[w.place.Channel] = o
		go a.own(w.place.Channel, o)
	}
	if len(o.queue) >= maxWaiting && (!w.bye || o.queue[len(o.queue)-1].bye) {
		overflowed, o.overflowed = !o.overflowed && !w.bye, true
		return overflowed
	}
	o.queue = append(o.queue, w)
	return false
}

func (a *Agent) own(channel string, o *owner) {
	defer close(o.done)
	for {
		batch, t := a.take(channel, o)
		if batch == nil {
			return
		}
		a.serve(t.ctx, batch)
		a.finish(t)
	}
}

// take returns the next ending, or all the messages before one. If there is
// nothing, it retires the owner.
func (a *Agent) take(channel string, o *owner) ([]waiting, *task) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(o.queue) == 0 {
		delete(a.owners, channel)
		return nil, nil
	}
	n := slices.IndexFunc(o.queue, func(w waiting) bool { return w.bye })
	if n < 0 {
		n = len(o.queue)
	}
	batch := o.queue[:max(n, 1)]
	o.queue, o.overflowed = slices.Clone(o.queue[len(batch):]), false
	return batch, a.beginLocked(a.ctx, channel)
}

// serve confines a fault, a panic too, to its turn.
func (a *Agent) serve(ctx context.Context, batch []waiting) {
	place := batch[0].place
	defer a.survive(place.Channel)
	var err error
	if batch[0].bye {
		err = a.endConversation(ctx, place.Channel, time.Now())
	} else {
		err = a.answer(ctx, batch)
	}
	if err != nil && ctx.Err() == nil {
		a.log.Error("a turn failed", "channel", place.Channel, "error", err)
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

// Wait returns once no turn is running or waiting, or when ctx ends.
func (a *Agent) Wait(ctx context.Context) {
	for ctx.Err() == nil {
		a.mu.Lock()
		owners := slices.Collect(maps.Values(a.owners))
		a.mu.Unlock()
		if len(owners) == 0 {
			return
		}
		select {
		case <-owners[0].done:
		case <-ctx.Done():
		}
	}
}

// Close stops taking messages and lets the turns finish until ctx ends.
func (a *Agent) Close(ctx context.Context) {
	a.mu.Lock()
	a.closed = true
	a.mu.Unlock()
	a.Wait(ctx)
	a.cancel()
	a.Wait(context.Background())
}

// task is work that holds some of a channel's memory: a turn or a job.
type task struct {
	channel string
	ctx     context.Context
	cancel  context.CancelCauseFunc
}

var errForgotten = errors.New("the memory in use was erased")

// begin must come before the task reads anything, so that an erasure either
// precedes its reads or cancels it.
func (a *Agent) begin(ctx context.Context, channel string) *task {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.beginLocked(ctx, channel)
}

func (a *Agent) beginLocked(ctx context.Context, channel string) *task {
	t := &task{channel: channel}
	t.ctx, t.cancel = context.WithCancelCause(ctx)
	a.tasks[t] = true
	return t
}

func (a *Agent) finish(t *task) {
	t.cancel(nil)
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.tasks, t)
}

// Interrupt abandons whatever is running or waiting in a channel.
func (a *Agent) Interrupt(channel string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if o := a.owners[channel]; o != nil {
		o.queue = nil
	}
	for t := range a.tasks {
		if t.channel == channel {
			t.cancel(errForgotten)
		}
	}
}
