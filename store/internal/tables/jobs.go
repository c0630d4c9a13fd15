package tables

import (
	"context"
	"slices"
	"time"

	"omen/store"
)

// jobKey returns the key of a job's row, whose owner is the job's Subject. A channel may
// have several summaries due, so each is known by its last message. Any other job is known
// by its due time, which lets a scan pass over it without decrypting it.
func jobKey(job store.Job) []byte {
	if job.Kind == store.SummaryJob {
		return seqKey(job.Last)
	}
	return seqKey(job.Due.UnixNano())
}

func (t *txn) putJob(job store.Job) {
	if job.Kind != store.SummaryJob {
		t.clear(job.Subject(), jobs)
	}
	t.put(jobs, job.Subject(), jobKey(job), job)
}

func (s *Store) PutJob(ctx context.Context, job store.Job) error {
	return s.update(ctx, func(t *txn) { t.replaceJob(job) })
}

func (t *txn) replaceJob(job store.Job) {
	t.lock("job " + job.Subject())
	t.putJob(job)
}

func (s *Store) Jobs(ctx context.Context, dueBy time.Time) ([]store.Job, error) {
	return read(ctx, s, func(t *txn) (due []store.Job) {
		t.scan(jobs, Span{}, func(row Row) {
			// A summary's key is a small number, so it always passes this test.
			if keySeq(row.Key) <= dueBy.UnixNano() {
				due = append(due, decode[store.Job](t, row.Value))
			}
		})
		return slices.DeleteFunc(due, func(job store.Job) bool { return job.Due.After(dueBy) })
	})
}

func (s *Store) RescheduleJob(ctx context.Context, job store.Job, next time.Time) error {
	if job.Kind == store.SummaryJob {
		if next.IsZero() {
			return nil
		}
		return s.PostponeJob(ctx, job, next)
	}
	return s.update(ctx, func(t *txn) {
		t.lock("job " + job.Subject())
		value := t.raw(jobs, job.Subject(), jobKey(job))
		switch {
		case value == nil: // The job has been replaced.
		case next.IsZero():
			t.clear(job.Subject(), jobs)
		default:
			stored := decode[store.Job](t, value)
			stored.Due = next
			t.putJob(stored)
		}
	})
}
