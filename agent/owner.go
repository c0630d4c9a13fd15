package agent

import (
	"context"
	"errors"
	"maps"
	"runtime/debug"
	"slices"
	"time"
	"unicode/utf8"

	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/store"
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
	running, queue []waiting
	// overflowed is set once people have been told that the queue is full.
	overflowed bool
	done       chan struct{}
}

// waiting is a message that wants an answer, or a chore.
type waiting struct {
	place    Place
	message  Message
	time     time.Time
	audience Audience
	// again marks a message whose turn was stopped, so it may be stored already.
	again bool

	// chore, if set, stands in place of all that: work that must not overlap a turn.
	chore func(context.Context) error
	done  chan struct{}
}

func (w waiting) isChore() bool { return w.chore != nil }

// between has a chore done between a channel's turns.
func (a *Agent) between(place store.Place, chore func(context.Context) error) (done <-chan struct{}) {
	w := waiting{place: Place{Place: place}, chore: chore, done: make(chan struct{})}
	a.enqueue(w)
	return w.done
}

// endless is the quietSince of an ending that was asked for.
var endless = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// end has the conversation ended, unless someone speaks after quietSince.
func (a *Agent) end(place store.Place, quietSince time.Time) (ended <-chan struct{}) {
	// An ending holds no memory, so no erasure need stop it.
	return a.between(place, func(context.Context) error { return a.endConversation(a.ctx, place, quietSince) })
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
	if len(o.queue) >= maxWaiting && (!w.isChore() || o.queue[len(o.queue)-1].isChore()) {
		overflowed, o.overflowed = !o.overflowed && !w.isChore(), true
		return overflowed
	}
	o.queue = append(o.queue, w)
	return false
}

func (a *Agent) own(channel string, o *owner) {
	defer close(o.done)
	var earlier attempt
	for stopped := false; ; {
		if !stopped {
			earlier = attempt{results: map[string]skill.Result{}}
		}
		ctx, batch, finish := a.take(channel, o, stopped)
		if batch == nil {
			return
		}
		err := a.serve(ctx, batch, &earlier)
		if stopped = err != nil && errors.Is(context.Cause(ctx), errForgotten); err != nil && ctx.Err() == nil {
			a.log.Error("a turn failed", "channel", channel, "error", err)
		}
		finish()
	}
}

// take returns the next chore, or all the messages before one, starting with
// what is left of a stopped turn. If there is nothing, it retires the owner.
func (a *Agent) take(channel string, o *owner, stopped bool) (_ context.Context, batch []waiting, finish func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if stopped {
		o.queue = append(o.running, o.queue...)
		for i := range o.running {
			o.queue[i].again = true
		}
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

// serve confines a panic to its turn.
func (a *Agent) serve(ctx context.Context, batch []waiting, earlier *attempt) error {
	w := batch[0]
	defer a.survive(w.place.Channel)
	if !w.isChore() {
		return a.answer(ctx, batch, earlier)
	}
	defer close(w.done)
	if err := w.chore(ctx); err != nil && ctx.Err() == nil {
		a.log.Error("work between turns failed", "channel", w.place.Channel, "error", err)
	}
	return nil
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
	a.reflections.wait(context.Background())
	a.library.Close()
}

// Interrupt abandons whatever is running or waiting in a channel.
func (a *Agent) Interrupt(channel string) {
	if a.withdraw(channel, func(Message) bool { return true }) {
		a.stop(errDismissed, func(t *task) bool { return t.place.Channel == channel })
	}
}

// withdraw takes the named messages, and quotes of them, from a channel's owner.
// It reports whether the running turn had any.
func (a *Agent) withdraw(channel string, named func(Message) bool) (running bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	o := a.owners[channel]
	if o == nil {
		return false
	}
	without := func(list []waiting) (kept []waiting, changed bool) {
		for _, w := range list {
			if !w.isChore() && named(w.message) {
				changed = true
				continue
			}
			if w.message.Quote != nil && named(*w.message.Quote) {
				w.message.Quote, changed = nil, true
			}
			kept = append(kept, w)
		}
		return kept, changed
	}
	o.queue, _ = without(o.queue)
	o.running, running = without(o.running)
	return running
}

// reword gives a message that is still waiting its edited text.
func (a *Agent) reword(channel string, edited Message) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if o := a.owners[channel]; o != nil {
		for i := range o.queue {
			if m := &o.queue[i].message; m.ID == edited.ID {
				m.Text = edited.Text
			}
		}
	}
}

// channelsInRAM lists the channels that may hold a person's unstored words.
func (a *Agent) channelsInRAM(person string) []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.AppendSeq(a.overheard.channelsOf(person), maps.Keys(a.owners))
}
