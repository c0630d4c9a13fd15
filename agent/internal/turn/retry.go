package turn

import (
	"context"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/inbox"
	"omen/agent/internal/toolcall"
	"omen/store"
)

// This file has what is particular to /retry. The old replies stay, in the store and in the
// channel, until the new reply is out.

// isRetry reports whether the turn writes a reply again.
func (t *turn) isRetry() bool { return t.retry != nil || t.replaced != nil }

// setRetry takes nil for a turn that no member has asked to have written again.
func (t *turn) setRetry(retry *inbox.Retry) {
	t.retry = retry
	if retry != nil {
		t.Hint = retry.Hint
	}
}

// creditHint lets /forget reach a reply that may retell a member's hint.
func (t *turn) creditHint(reply *store.Message) {
	if t.Hint != "" {
		reply.CoAuthors = []string{t.retry.By.Author}
	}
}

// replacesWords reports whether the turn is a retry of a reply that said anything.
func (t *turn) replacesWords() bool {
	return slices.ContainsFunc(t.replaced, func(reply store.Message) bool { return reply.Said() != "" })
}

// retriesWithCalls reports whether the turn is a retry that keeps the calls of the old reply.
func (t *turn) retriesWithCalls() bool { return t.isRetry() && len(t.Rounds) > 0 }

// takeUpReplaced begins a retry with the calls of the old replies, and none of their words.
// begun has any record of the new reply, which has no calls yet.
func (t *turn) takeUpReplaced(begun []store.Message) {
	for _, earlier := range t.Spoken { // What another speaker has drawn for the message stands.
		for _, call := range chat.CallsIn(earlier.Steps) {
			t.calls.addEarlier(call)
		}
	}
	t.calls.keepRollsOf(t.replaced[0].Persona, t.Spoken)
	var calls []store.Message
	for _, reply := range t.replaced {
		calls = append(calls, store.Message{Persona: reply.Persona, Steps: callsToKeep(reply)})
	}
	t.restoreSpeeches(calls)
	last := t.speech()
	next := &speech{notes: last.notes, wasCutShort: t.retry == nil || begun != nil}
	if begun != nil {
		next.record = begun[0]
	}
	// A picture that was drawn before a switch passes to the new reply too.
	next.record.Steps = slices.Concat(drawingSteps(t.speeches[:len(t.speeches)-1]), last.record.Steps)
	t.speeches = []*speech{next}
}

// callsToKeep returns the calls of the first take that made any, which later takes have kept.
// So going back to a take from before a roll does not lead to another roll.
func callsToKeep(reply store.Message) (kept []store.Step) {
	for _, take := range reply.Takes() {
		for _, step := range take.Steps {
			// A reaction is part of the answer, so it is chosen afresh.
			if others := slices.DeleteFunc(slices.Clone(step.Calls), chat.IsReaction); len(others) > 0 {
				kept = append(kept, store.Step{Calls: others})
			}
		}
		if kept != nil {
			break
		}
	}
	return kept
}

// discardReplaced erases the old replies before it deletes their posts, as a deletion of a
// known post would be taken for a member's.
func (t *turn) discardReplaced(ctx context.Context) error {
	var seqs []int64
	for _, reply := range t.replaced {
		seqs = append(seqs, reply.Seq)
	}
	if err := t.eraseReplies(seqs); err != nil {
		return err
	}
	for _, reply := range t.replaced {
		t.removePosts(ctx, reply)
	}
	t.removeReplacedReactions(ctx)
	return nil
}

// discardFailedRetry leaves the old replies as the last, so that they can be retried again.
// A retry that has itself paid for a picture is kept too, or the next would pay again.
func (t *turn) discardFailedRetry() error {
	if t.calls.tries[toolcall.DrawPicture] > 0 {
		return nil
	}
	var seqs []int64
	for _, s := range t.speeches {
		seqs = append(seqs, s.snapshot().Seq)
	}
	return t.eraseReplies(seqs)
}
