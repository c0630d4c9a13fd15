// Package inbox keeps a queue for each channel that has work waiting. It knows nothing
// of how a message is answered.
package inbox

import (
	"context"
	"maps"
	"slices"
	"sync"

	"omen/agent/internal/chat"
	"omen/store"
)

// MaxWaiting is how many items may wait in one channel.
const MaxWaiting = 20

// Inbox is safe for concurrent use, and its zero value is ready.
type Inbox struct {
	mu       sync.Mutex
	isClosed bool
	queues   map[string]*Queue
}

// Receipt says what became of an item.
type Receipt struct {
	Accepted bool
	// NewQueue is set if the channel had no queue. The caller must see that it is worked off.
	NewQueue *Queue
	// IsBehindWork is set if the item must wait for work that is under way.
	IsBehindWork bool
	// Overflowed is set for a message that was refused because the queue is full, and
	// IsFirstOverflow if no other has been since the queue last moved.
	Overflowed      bool
	IsFirstOverflow bool
}

// Add puts an item at the end of its channel's queue.
func (in *Inbox) Add(item Item) Receipt {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.isClosed {
		return Receipt{}
	}
	var receipt Receipt
	q := in.queues[item.Place.Channel]
	if q == nil {
		q = in.newQueue(item.Place.Place)
		receipt.NewQueue = q
	}
	if !q.hasRoomFor(item) {
		if !item.IsChore() {
			receipt.Overflowed = true
			receipt.IsFirstOverflow = !q.hasOverflowed
			q.hasOverflowed = true
		}
		return receipt
	}
	q.waiting = append(q.waiting, item)
	receipt.Accepted = true
	receipt.IsBehindWork = q.running != nil
	return receipt
}

func (in *Inbox) newQueue(place store.Place) *Queue {
	if in.queues == nil {
		in.queues = map[string]*Queue{}
	}
	q := &Queue{Place: place, inbox: in, emptied: make(chan struct{})}
	in.queues[place.Channel] = q
	return q
}

// inQueue calls use, under the lock, if the channel has a queue.
func (in *Inbox) inQueue(channel string, use func(*Queue)) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if q := in.queues[channel]; q != nil {
		use(q)
	}
}

// AddFirst puts an item ahead of all that wait. Only a chore of the same channel may call it.
func (in *Inbox) AddFirst(item Item) {
	in.inQueue(item.Place.Channel, func(q *Queue) { q.waiting = slices.Insert(q.waiting, 0, item) })
}

// Holds reports whether a message is waiting or being answered.
func (in *Inbox) Holds(channel, id string) (holds bool) {
	isIt := func(item Item) bool { return item.Message.ID == id }
	in.inQueue(channel, func(q *Queue) {
		holds = slices.ContainsFunc(q.running, isIt) || slices.ContainsFunc(q.waiting, isIt)
	})
	return holds
}

// HasWaitingFrom reports whether a message of an author's is waiting.
func (in *Inbox) HasWaitingFrom(channel, author string) (has bool) {
	in.inQueue(channel, func(q *Queue) {
		has = slices.ContainsFunc(q.waiting, func(item Item) bool { return item.Message.Author == author })
	})
	return has
}

// WaitingMessages returns how many messages wait behind the work that is under way.
func (in *Inbox) WaitingMessages(channel string) (count int) {
	in.inQueue(channel, func(q *Queue) {
		for _, item := range q.waiting {
			if item.HasMessage() {
				count++
			}
		}
	})
	return count
}

// Messages returns a channel's messages that are being answered or waiting.
func (in *Inbox) Messages(channel string) (items []Item) {
	in.inQueue(channel, func(q *Queue) { items = slices.Concat(q.running, q.waiting) })
	return slices.DeleteFunc(items, func(item Item) bool { return !item.HasMessage() })
}

// LatestFrom returns an author's last message that is waiting or being answered.
func (in *Inbox) LatestFrom(channel, author string) (latest Item, found bool) {
	in.inQueue(channel, func(q *Queue) {
		for _, item := range slices.Concat(q.running, q.waiting) {
			if item.HasMessage() && item.Message.Author == author {
				latest = item
				found = true
			}
		}
	})
	return latest, found
}

// MarkParked marks the waiting messages as parked, and returns those that were not yet.
func (in *Inbox) MarkParked(channel string) (unparked []store.Message) {
	in.inQueue(channel, func(q *Queue) { unparked = markParked(q.waiting) })
	return unparked
}

func markParked(items []Item) (unparked []store.Message) {
	for i, item := range items {
		if item.HasMessage() && !item.Parked {
			items[i].Parked = true
			unparked = append(unparked, item.Record())
		}
	}
	return unparked
}

// Reword gives a message, and quotes of it, its edited text and its remaining attachments. It
// reports whether that has changed the work under way.
func (in *Inbox) Reword(channel string, edited chat.Message) (wasRunning bool) {
	in.inQueue(channel, func(q *Queue) {
		reword(q.waiting, edited)
		wasRunning = reword(q.running, edited)
	})
	return wasRunning
}

func reword(items []Item, edited chat.Message) (changed bool) {
	apply := func(m chat.Message) chat.Message {
		if m.ID == edited.ID && (m.Text != edited.Text || !chat.HasSameAttachments(m, edited)) {
			m.Text = edited.Text
			m.Attachments = edited.Attachments
			changed = true
		}
		return m
	}
	for i, item := range items {
		items[i].Message = apply(item.Message)
		if item.Message.Quote != nil { // A turn may be reading the old quote.
			items[i].Message.Quote = new(apply(*item.Message.Quote))
		}
	}
	return changed
}

// Withdraw removes the unwanted messages, quotes of them and their authors' hints from a channel's queue.
// It reports whether the work under way had any.
func (in *Inbox) Withdraw(channel string, isUnwanted func(chat.Message) bool) (wasRunning bool) {
	in.inQueue(channel, func(q *Queue) {
		q.waiting, _ = without(q.waiting, isUnwanted)
		q.running, wasRunning = without(q.running, isUnwanted)
	})
	return wasRunning
}

func without(items []Item, isUnwanted func(chat.Message) bool) (kept []Item, changed bool) {
	for _, item := range items {
		if item.HasMessage() && isUnwanted(item.Message) {
			changed = true
			continue
		}
		if item.Message.Quote != nil && isUnwanted(*item.Message.Quote) {
			item.Message.Quote = nil
			changed = true
		}
		if item.Retry != nil && item.Retry.Hint != "" && isUnwanted(item.Retry.By) {
			item.Retry = &Retry{By: item.Retry.By} // A turn may be reading the old one.
			changed = true
		}
		kept = append(kept, item)
	}
	return kept, changed
}

// IsBusy reports whether a channel has work running or waiting.
func (in *Inbox) IsBusy(channel string) (isBusy bool) {
	in.inQueue(channel, func(*Queue) { isBusy = true })
	return isBusy
}

// BusyChannels lists the channels that have work running or waiting.
func (in *Inbox) BusyChannels() []string {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Collect(maps.Keys(in.queues))
}

// BusyChannelsIn is BusyChannels for one server.
func (in *Inbox) BusyChannelsIn(server string) (channels []string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for channel, q := range in.queues {
		if q.Place.Server == server {
			channels = append(channels, channel)
		}
	}
	return channels
}

// WaitFor returns once a channel's queue has been worked off, or when ctx ends.
func (in *Inbox) WaitFor(ctx context.Context, channel string) {
	var emptied chan struct{}
	in.inQueue(channel, func(q *Queue) { emptied = q.emptied })
	if emptied == nil {
		return
	}
	select {
	case <-emptied:
	case <-ctx.Done():
	}
}

// Wait returns once no channel is busy, or when ctx ends.
func (in *Inbox) Wait(ctx context.Context) {
	for ctx.Err() == nil {
		channels := in.BusyChannels()
		if len(channels) == 0 {
			return
		}
		for _, channel := range channels {
			in.WaitFor(ctx, channel)
		}
	}
}

// Close has Add refuse everything from now on.
func (in *Inbox) Close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.isClosed = true
}

// IsClosed reports whether Close has been called.
func (in *Inbox) IsClosed() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.isClosed
}
