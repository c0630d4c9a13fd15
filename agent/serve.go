package agent

import (
	"context"
	"slices"

	"omen/internal/i18n"
	"omen/store"
)

// serve runs one turn: for what an earlier turn left unanswered, or else for as
// much of the batch as addresses one persona. The rest goes back to the queue.
func (a *Agent) serve(ctx context.Context, batch []waiting, earlier *attempt) error {
	first := batch[0]
	defer a.survive(first.place.Channel)
	ctx, affordable := a.charged(ctx, first.place.Place)
	t := a.newTurn(first.audience, earlier)
	var err error
	if t.state, err = a.stateOf(ctx, first.place.Place); err == nil && t.session.Pending != 0 && !earlier.stored && !first.deferred {
		a.keepRunning(first.place.Channel, nil, waiting{place: first.place, audience: first.audience, redo: first.redo})
		t.redo = first.redo
		return t.run(ctx, first, func() error { return t.resume(ctx, first.place) })
	}
	if batch = slices.DeleteFunc(slices.Clone(batch), waiting.isBlank); len(batch) == 0 {
		return err
	}
	to := t.addressee(ctx, batch[0].message)
	if n := slices.IndexFunc(batch[1:], func(w waiting) bool { return t.addressee(ctx, w.message) != to }); n >= 0 {
		batch = batch[:n+1]
		a.keepRunning(first.place.Channel, batch)
	}

	newest := batch[len(batch)-1]
	if !earlier.stored && !affordable {
		a.stats.OverBudget.Add(int64(len(batch)))
		due, _ := a.reminders.take(newest.place.Channel + newest.message.Author)
		return a.turnAway(ctx, batch, budgetSpent, due)
	}
	if earlier.tries == 0 && !slices.ContainsFunc(batch, func(w waiting) bool { return !w.unpaid }) {
		if allowed, news := a.pace.take(newest.message.Author); !allowed {
			a.stats.TooFast.Add(int64(len(batch)))
			return a.turnAway(ctx, batch, tooFast, news)
		}
	}
	t.audience = newest.audience
	return t.run(ctx, newest, func() error {
		if err != nil { // people are told of it like any other fault
			return err
		}
		return t.hear(ctx, batch, to)
	})
}

// keepRunning puts all other messages of the running batch back at the head of the
// queue. A stand-in is what starts over if the turn is stopped.
func (a *Agent) keepRunning(channel string, kept []waiting, standIn ...waiting) {
	a.mu.Lock()
	defer a.mu.Unlock()
	o := a.owners[channel]
	var rest []waiting
	for _, w := range o.running {
		if slices.ContainsFunc(kept, func(k waiting) bool { return k.message.ID == w.message.ID }) {
			standIn = append(standIn, w)
		} else if w.deferred = true; !w.isBlank() {
			rest = append(rest, w)
		}
	}
	if o.running, o.queue = standIn, append(rest, o.queue...); rest != nil {
		a.goAside(channel, func() { a.park(rest[0].place.Place) })
	}
}

// turnAway leaves nothing stored of messages that get no turn.
func (a *Agent) turnAway(ctx context.Context, batch []waiting, notice i18n.Text, tell bool) error {
	newest := batch[len(batch)-1]
	if tell {
		a.notify(newest, notice)
	}
	if !slices.ContainsFunc(batch, func(w waiting) bool { return w.parked }) {
		return nil
	}
	a.erasing.Lock() // their parking may still be under way
	defer a.erasing.Unlock()
	parked, err := a.store.Parked(ctx, newest.place.Channel)
	var ids []string
	for _, m := range parked {
		if slices.ContainsFunc(batch, func(w waiting) bool { return w.message.ID == m.ID }) {
			ids = append(ids, m.ID)
		}
	}
	if ids != nil {
		_, err = a.store.Erase(ctx, newest.place.Channel, store.Erasure{IDs: ids})
	}
	return err
}
