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
	s, err := a.stateOf(ctx, first.place.Place)
	if err == nil && s.session.Pending != 0 && !earlier.stored && !first.deferred {
		a.keepRunning(first.place.Channel, nil, waiting{place: first.place, audience: first.audience, redo: first.redo})
		t := a.newTurn(first.audience, earlier)
		t.redo = first.redo
		return t.run(ctx, first, func() error { return t.resume(ctx, first.place) })
	}
	if batch = slices.DeleteFunc(slices.Clone(batch), waiting.isBlank); len(batch) == 0 {
		return err
	}
	to := a.addressee(ctx, s, batch[0].message)
	if n := slices.IndexFunc(batch, func(w waiting) bool { return a.addressee(ctx, s, w.message) != to }); n > 0 {
		batch = batch[:n]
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
	t := a.newTurn(newest.audience, earlier)
	return t.run(ctx, newest, func() error { return t.hear(ctx, batch, to) })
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
	a.erasing.Lock() // so that none is parked after this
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
