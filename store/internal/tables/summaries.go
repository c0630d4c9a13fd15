package tables

import (
	"context"
	"slices"
	"time"

	"omen/store"
	"omen/store/internal/erasure"
)

// dropSummaries makes what is left of each summary's messages due to be summarised again.
func dropSummaries(t *txn, c *channel, plan *erasure.Plan) (dropped bool) {
	for _, s := range list[store.Summary](t, summaries, between(c.Channel, firstSummaryAtStake(c, plan), store.End)) {
		if plan.ErasesSummary(s) {
			dropped = true
			t.remove(summaries, c.Channel, seqKey(s.Last))
			t.putSummaryJob(store.Job{Place: c.Place, First: s.First, Last: s.Last})
		}
	}
	return dropped
}

// firstSummaryAtStake spares a recent deletion the reading of every summary.
func firstSummaryAtStake(c *channel, plan *erasure.Plan) int64 {
	// A summary may echo a fact that was learnt later, but nothing has been learnt from what is not
	// yet folded. It echoes no other channel.
	switch {
	case len(plan.Seqs) == 0 && plan.Elsewhere.Channel != "":
		return store.End
	case plan.Person != "" || len(plan.Seqs) == 0 || plan.Seqs[0] <= c.Folded:
		return 0
	}
	return plan.Seqs[0]
}

// fold queues a summary of the messages after Folded, up to last.
func (t *txn) fold(c *channel, last int64) {
	if last > c.Folded {
		t.putSummaryJob(store.Job{Place: c.Place, First: c.Folded + 1, Last: last})
		// At most one block waits in the window, however long summaries fail.
		c.Cut = c.Folded
		c.Folded = last
	}
}

func (s *Store) Fold(ctx context.Context, id string, last int64) error {
	return s.updateIfExists(ctx, id, func(t *txn, c *channel) { t.fold(c, min(last, c.Last)) })
}

func (s *Store) EndConversation(ctx context.Context, id string) error {
	return s.updateIfExists(ctx, id, func(t *txn, c *channel) {
		if c.Conversation != 0 {
			t.settleTakes(c)
			t.fold(c, c.Last)
			c.emptyWindow()
		}
	})
}

func (s *Store) DueJobs(ctx context.Context, now time.Time) ([]store.Job, error) {
	return read(ctx, s, func(t *txn) []store.Job { return t.dueSummaries(now) })
}

// storedSummaryJob returns a summary's job as it is stored, as part of it may be done by now.
func (t *txn) storedSummaryJob(job store.Job) store.Job {
	t.lock("channel " + job.Channel)
	if job = get[store.Job](t, jobs, job.Channel, seqKey(job.Last)); job.Last == 0 {
		t.fail(store.ErrStale)
	}
	return job
}

func (s *Store) PostponeJob(ctx context.Context, job store.Job, until time.Time) error {
	return s.update(ctx, func(t *txn) {
		stored := t.storedSummaryJob(job)
		stored.Due = until
		stored.Attempts++
		t.putSummaryJob(stored)
	})
}

func (s *Store) FinishJob(ctx context.Context, job store.Job, revision int64, summary store.Summary, changes store.FactChanges) error {
	return s.updateAtRevision(ctx, job.Place, revision, func(t *txn, c *channel) {
		rest := t.storedSummaryJob(job)
		if summary.Last < rest.First {
			t.fail(store.ErrStale)
		}
		summary.Revised = c.Revision
		t.putSummary(c, summary)
		t.changeFacts(c, changes)
		c.Cut = max(c.Cut, summary.Last)
		rest.First = summary.Last + 1
		rest.Attempts = 0
		if rest.First <= rest.Last {
			t.putSummaryJob(rest)
		} else {
			t.remove(jobs, job.Channel, seqKey(job.Last))
		}
	})
}

// putSummary stores a summary, or removes it if it has no text.
func (t *txn) putSummary(c *channel, summary store.Summary) {
	c.Learnt++
	if summary.Text == "" {
		t.remove(summaries, c.Channel, seqKey(summary.Last))
		return
	}
	t.put(summaries, c.Channel, seqKey(summary.Last), summary)
	t.indexOrigins(c, summary.Echoes, summary.Last)
}

func (s *Store) Summaries(ctx context.Context, channel string, limit int) ([]store.Summary, error) {
	return read(ctx, s, func(t *txn) []store.Summary { return t.latestSummaries(channel, limit) })
}

func (t *txn) latestSummaries(channel string, limit int) []store.Summary {
	latest := list[store.Summary](t, summaries, Span{Owner: channel, Last: limit})
	if limit > 0 {
		slices.Reverse(latest)
	}
	return latest
}
