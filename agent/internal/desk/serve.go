package desk

import (
	"context"
	"errors"
	"slices"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/erase"
	"omen/agent/internal/inbox"
	"omen/agent/internal/limit"
	"omen/agent/internal/turn"
	"omen/internal/i18n"
	"omen/internal/missed"
	"omen/store"
)

// This file works off one channel's queue.

// ownershipPoll is how often a channel whose shard is lost looks whether it is back.
const ownershipPoll = 100 * time.Millisecond

// runQueue runs a channel's turns and chores in order, until none is left.
func (d *Desk) runQueue(q *inbox.Queue) {
	var earlier turn.Attempt
	var batch []inbox.Item
	startOver := false
	for {
		isOwned := d.awaitOwnership(q.Place)
		// The task begins first, so that an erasure finds a task for any batch that is running.
		ctx, finish := d.Tasks.Begin(d.Lifetime, q.Place)
		if startOver {
			batch = q.Again(inbox.Item{Place: batch[0].Place, Audience: batch[0].Audience})
		} else {
			batch = q.Next()
		}
		if batch == nil {
			finish()
			return
		}
		var err error
		switch {
		case batch[0].IsChore():
			d.doChore(ctx, batch[0], isOwned)
		case isOwned:
			err = d.transcribeAndServe(ctx, q, batch, &earlier)
		}
		cause := context.Cause(ctx)
		finish()

		if err != nil && cause == nil {
			d.Log.Error("a turn failed", "channel", q.Place.Channel, "error", err)
		}
		wasSuspended := errors.Is(cause, erase.ErrSuspended)
		startOver = err != nil && (wasSuspended || errors.Is(cause, erase.ErrForgotten))
		if !startOver {
			d.Stops.End(q.Place.Channel)
		}
		earlier.Number++
		if wasSuspended { // Another process may get to the messages first.
			q.Renew()
		}
		if wasSuspended || !startOver {
			earlier = turn.Attempt{}
		}
	}
}

// awaitOwnership holds a channel's messages while its shard is lost, as it is while the
// database restarts. It reports false if the shard does not come back in time.
func (d *Desk) awaitOwnership(place store.Place) bool {
	deadline := d.Now().Add(missed.AnswerWithin)
	for !d.Locator.Owns(place.ServerKey()) {
		if d.Inbox.IsClosed() || d.Now().After(deadline) {
			return false
		}
		time.Sleep(ownershipPoll)
	}
	return true
}

func (d *Desk) doChore(ctx context.Context, item inbox.Item, isOwned bool) {
	defer close(item.Done)
	defer d.Log.RecoverPanic(item.Place.Channel)
	if !isOwned {
		return
	}
	if err := item.Chore(ctx); err != nil && ctx.Err() == nil {
		d.Log.Error("work between turns failed", "channel", item.Place.Channel, "error", err)
	}
}

// serve runs one turn: for what an earlier turn left unanswered, or else for as much of
// the batch as addresses the same personas. The rest goes back to the queue.
func (d *Desk) serve(ctx context.Context, q *inbox.Queue, batch []inbox.Item, earlier *turn.Attempt) error {
	first := batch[0]
	defer d.Log.RecoverPanic(first.Place.Channel)
	ctx = d.Ledger.WithBudget(ctx, first.Place.Place)
	state, stateErr := d.States.Of(ctx, first.Place.Place)

	isOwnTurn := (earlier.IsStored || first.Deferred) && first.HasMessage()
	if state.Session.Pending != 0 && !isOwnTurn {
		d.narrow(q, nil, inbox.Item{Place: first.Place, Audience: first.Audience, Retry: first.Retry})
		return d.Turns.Resume(ctx, state, first, earlier)
	}

	batch = slices.DeleteFunc(slices.Clone(batch), func(item inbox.Item) bool { return !item.HasMessage() })
	if len(batch) == 0 {
		return stateErr
	}
	plan := d.Turns.Plan(ctx, state, batch, earlier)
	if len(plan.Batch) < len(batch) {
		d.narrow(q, plan.Batch)
	}
	if refusal := d.checkLimits(state, plan.Batch, earlier); refusal != nil {
		return d.turnAway(ctx, plan.Batch, *refusal)
	}
	if stateErr != nil {
		return plan.Fail(ctx, stateErr)
	}
	return plan.Answer(ctx)
}

// narrow has the rest of the running batch wait for a later turn.
func (d *Desk) narrow(q *inbox.Queue, kept []inbox.Item, standIn ...inbox.Item) {
	if q.Narrow(kept, standIn...) {
		d.parkWaiting(q.Place)
	}
}

// refusal is why a batch gets no turn.
type refusal struct {
	notice i18n.Text
	// isNews is false if the member has been told lately, or cannot be told.
	isNews bool
}

// checkLimits returns nil if the channel, the budget and the member's rate allow a turn.
func (d *Desk) checkLimits(s chat.State, batch []inbox.Item, earlier *turn.Attempt) *refusal {
	newest := batch[len(batch)-1]
	if !earlier.IsStored && chat.IsSilenced(newest.Audience) {
		return &refusal{}
	}
	if !earlier.IsStored && s.Cast != nil && s.Cast.IsEmpty() {
		isNews, _ := d.NoticePace.Take(newest.Place.Channel)
		return &refusal{chat.NobodyMaySpeak, isNews}
	}
	if !earlier.IsStored && !d.Ledger.Affords(s.Situation) {
		d.Stats.OverBudget.Add(int64(len(batch)))
		isNews, _ := d.NoticePace.Take(newest.Place.Channel + newest.Message.Author)
		return &refusal{limit.BudgetSpent, isNews}
	}
	isPaid := earlier.Number > 0 || slices.ContainsFunc(batch, func(item inbox.Item) bool { return !item.Unpaid })
	if isPaid {
		return nil
	}
	allowed, isNews := d.TurnPace.Take(newest.Message.Author)
	if allowed {
		return nil
	}
	d.Stats.TooFast.Add(int64(len(batch)))
	return &refusal{limit.TooFast, isNews}
}

// turnAway leaves nothing stored of messages that get no turn.
func (d *Desk) turnAway(ctx context.Context, batch []inbox.Item, why refusal) error {
	newest := batch[len(batch)-1]
	if why.isNews {
		d.notify(newest, why.notice)
	}
	var parked []string
	for _, item := range batch {
		if item.Parked {
			parked = append(parked, item.Message.ID)
		}
	}
	if parked == nil {
		return nil
	}
	return d.Eraser.DropParked(ctx, newest.Place.Channel, parked)
}
