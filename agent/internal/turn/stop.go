package turn

import (
	"cmp"
	"context"
	"strings"

	"omen/agent/internal/inbox"
	"omen/store"
)

// This file has a turn heed /stop, which ends only the writing. The turn then stores and posts
// what it has, and ends as any other does.

// stoppable returns the context in which the turn is to write.
func (t *turn) stoppable(ctx context.Context) context.Context {
	var askers []string
	for _, m := range t.Fresh {
		askers = append(askers, m.Author)
	}
	return t.runner.Stops.Begin(ctx, t.channel(), askers)
}

// keepIfStopped takes the error with which the writing has ended. After a stop, it makes the words
// that were shown the speech's, or returns inbox.ErrStopped if there is nothing to keep.
func (t *turn) keepIfStopped(ctx, stoppable context.Context, err error) error {
	if err == nil || !inbox.IsStopped(stoppable) || ctx.Err() != nil {
		return err
	}
	current := t.speech()
	t.editSpeech(func(record *store.Message) { record.Text = cmp.Or(record.Text, strings.TrimSpace(current.draft)) })
	record := current.snapshot()
	hasDoneAnything := record.Steps != nil || len(current.notes) > 0
	if record.Said() == "" && (t.isRetry() || !hasDoneAnything) {
		return inbox.ErrStopped
	}
	return nil
}
