package turn

import (
	"context"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/inbox"
)

// This file has the ways into a turn that answers messages.

// Attempt is what a turn that starts over keeps from before.
type Attempt struct {
	// IsStored is set once the turn's messages are in the store, where they must then not
	// be taken for an earlier turn's.
	IsStored bool
	// Number counts the attempts before this one.
	Number int
}

// Resume takes up the turn whose messages are pending in the store. first is the queued item that led to it.
func (r *Runner) Resume(ctx context.Context, s chat.State, first inbox.Item, earlier *Attempt) error {
	t := r.newTurn(s, first.Audience, earlier)
	t.setRetry(first.Retry)
	return t.run(ctx, first, func() error { return t.resume(ctx, first.Place) })
}

// Plan is a turn that has chosen its messages, and has neither stored nor posted anything.
type Plan struct {
	// Batch has the messages that the turn is to answer.
	Batch []inbox.Item
	turn  *turn
	to    addressees
}

// Plan takes the first of some waiting messages, and those after it that address the same personas.
func (r *Runner) Plan(ctx context.Context, s chat.State, waiting []inbox.Item, earlier *Attempt) Plan {
	first := waiting[0]
	t := r.newTurn(s, first.Audience, earlier)
	to := t.addresseesOf(ctx, first.Message)
	isToAnother := func(item inbox.Item) bool {
		return first.Message.IsCue || item.Message.IsCue || !to.equal(t.addresseesOf(ctx, item.Message))
	}
	batch := waiting
	if n := slices.IndexFunc(waiting[1:], isToAnother); n >= 0 {
		batch = waiting[:n+1]
	}
	t.audience = batch[len(batch)-1].Audience
	return Plan{Batch: batch, turn: t, to: to}
}

func (p Plan) newest() inbox.Item { return p.Batch[len(p.Batch)-1] }

// Answer runs the turn.
func (p Plan) Answer(ctx context.Context) error {
	t := p.turn
	return t.run(ctx, p.newest(), func() error {
		if err := t.storeBatch(ctx, p.Batch, p.to); err != nil || !t.isPrompted() {
			return err
		}
		return t.followLanguage(ctx, p.newest().Place.Lang)
	})
}

// Fail tells people that the turn cannot be run, as it would of any other fault.
func (p Plan) Fail(ctx context.Context, cause error) error {
	return p.turn.run(ctx, p.newest(), func() error { return cause })
}
