package inbox

import (
	"slices"

	"omen/store"
)

// Queue is one channel's work, which one goroutine takes in order. It exists only
// while it has work. Its methods are for that goroutine.
type Queue struct {
	Place store.Place

	// The inbox's lock guards the rest.
	inbox   *Inbox
	running []Item
	waiting []Item
	// hasOverflowed is set once a message has been refused, until the queue moves.
	hasOverflowed bool
	emptied       chan struct{}
}

func (q *Queue) hasRoomFor(item Item) bool {
	if len(q.waiting) < MaxWaiting || item.Parked {
		return true
	}
	// A flood of messages must not keep out a chore, such as ending the conversation.
	return item.IsChore() && !q.waiting[len(q.waiting)-1].IsChore()
}

// Next returns the next chore, or all the items before a chore. If nothing is left, it
// returns nil and the queue is gone.
func (q *Queue) Next() []Item {
	q.inbox.mu.Lock()
	defer q.inbox.mu.Unlock()
	if len(q.waiting) == 0 {
		delete(q.inbox.queues, q.Place.Channel)
		close(q.emptied)
		return nil
	}
	size := len(q.waiting)
	if chore := slices.IndexFunc(q.waiting, Item.IsChore); chore >= 0 {
		size = max(chore, 1)
	}
	batch := q.waiting[:size]
	q.running = slices.Clone(batch)
	q.waiting = slices.Clone(q.waiting[size:])
	q.hasOverflowed = false
	return batch
}

// Again returns what is left of the running batch, for work that starts over. Messages that have
// come since do not join it. If every item has been withdrawn, the standIn takes their place.
func (q *Queue) Again(standIn Item) []Item {
	q.inbox.mu.Lock()
	defer q.inbox.mu.Unlock()
	if len(q.running) == 0 {
		q.running = []Item{standIn}
	}
	return slices.Clone(q.running)
}

// Narrow puts the messages of the running batch back at the head of the queue, except
// those kept, and reports whether there were any. Any standIn takes their place in the
// running batch, so that Again returns it if the work is stopped and starts over.
func (q *Queue) Narrow(kept []Item, standIn ...Item) (deferredAny bool) {
	q.inbox.mu.Lock()
	defer q.inbox.mu.Unlock()
	running := standIn
	var deferred []Item
	for _, item := range q.running {
		switch {
		case slices.ContainsFunc(kept, func(k Item) bool { return k.Message.ID == item.Message.ID }):
			running = append(running, item)
		case item.HasMessage():
			item.Deferred = true
			deferred = append(deferred, item)
		}
	}
	q.running = running
	q.waiting = append(deferred, q.waiting...)
	return len(deferred) > 0
}

// Renew clears Deferred and Unpaid on the running batch. If the batch starts over, it is then
// treated as messages that have just arrived.
func (q *Queue) Renew() {
	q.inbox.mu.Lock()
	defer q.inbox.mu.Unlock()
	for i := range q.running {
		q.running[i].Deferred = false
		q.running[i].Unpaid = false
	}
}
