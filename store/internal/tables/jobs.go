package tables

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"omen/store"
)

// A summary's job is in the table jobs, beside the messages that it covers. Any other job is
// in both of these tables, unsealed, as it holds only ids and times. A release that does not
// know the tables can ignore them and lose nothing, so they need no format of their own.
var (
	jobsBySubject = index("jobs_by_subject", Single, 1) // subject: store.Job
	jobsByTime    = index("jobs_by_time", Keyed, 1)     // allJobs, due time and subject: store.Job
)

// allJobs is the one owner in jobsByTime, so that its rows are in order of time.
const allJobs = "*"

func timeKey(job store.Job) []byte { return append(seqKey(job.Due.UnixNano()), job.Subject()...) }

func (t *txn) putSummaryJob(job store.Job) { t.put(jobs, job.Channel, seqKey(job.Last), job) }

// lockJob locks a subject, and returns its job if it has one.
func (t *txn) lockJob(subject string) (job store.Job, found bool) {
	t.lock("job " + subject)
	value := t.raw(jobsBySubject, subject, nil)
	if value != nil {
		t.fail(json.Unmarshal(value, &job))
	}
	return job, value != nil
}

// addJob and removeJob need the subject's lock.
func (t *txn) addJob(job store.Job) {
	value, err := json.Marshal(job)
	t.fail(err)
	t.putRaw(jobsBySubject, job.Subject(), nil, value)
	t.putRaw(jobsByTime, allJobs, timeKey(job), value)
}

func (t *txn) removeJob(job store.Job) {
	t.remove(jobsBySubject, job.Subject(), nil)
	t.remove(jobsByTime, allJobs, timeKey(job))
}

// dropJobOf removes a subject's job, if it has one.
func (t *txn) dropJobOf(subject string) {
	if job, found := t.lockJob(subject); found {
		t.removeJob(job)
	}
}

func (t *txn) replaceJob(job store.Job) {
	t.dropJobOf(job.Subject())
	t.addJob(job)
}

func (s *Store) PutJob(ctx context.Context, job store.Job) error {
	return s.update(ctx, func(t *txn) { t.replaceJob(job) })
}

func (s *Store) Jobs(ctx context.Context, dueBy time.Time) ([]store.Job, error) {
	return read(ctx, s, func(t *txn) []store.Job {
		due := t.dueSummaries(dueBy)
		t.scan(jobsByTime, Span{Owner: allJobs, To: seqKey(dueBy.UnixNano() + 1)}, func(row Row) {
			var job store.Job
			t.fail(json.Unmarshal(row.Value, &job))
			due = append(due, job)
		})
		return due
	})
}

func (s *Store) Unscheduled(ctx context.Context, wanted []store.Job) ([]store.Job, error) {
	return read(ctx, s, func(t *txn) []store.Job {
		return slices.DeleteFunc(slices.Clone(wanted), func(job store.Job) bool { return t.has(jobsBySubject, job.Subject(), nil) })
	})
}

// dueSummaries reads every summary's job. They are few, as each is due at once unless it has failed.
func (t *txn) dueSummaries(dueBy time.Time) []store.Job {
	return slices.DeleteFunc(list[store.Job](t, jobs, Span{}), func(job store.Job) bool { return job.Due.After(dueBy) })
}

func (s *Store) RescheduleJob(ctx context.Context, job store.Job, next time.Time) error {
	if job.Kind == store.SummaryJob {
		if next.IsZero() {
			return nil
		}
		return s.PostponeJob(ctx, job, next)
	}
	return s.update(ctx, func(t *txn) {
		stored, found := t.lockJob(job.Subject())
		if !found || !stored.Due.Equal(job.Due) || !stored.Talked.Equal(job.Talked) {
			return // The job has been removed or replaced.
		}
		t.removeJob(stored)
		if !next.IsZero() {
			stored.Due = next
			t.addJob(stored)
		}
	})
}
