package bolt

import (
	"context"
	"slices"
	"time"

	"omen/store"
)

func jobPrefix(channel string) []byte { return append([]byte(channel), 0) }
func jobKey(job store.Job) []byte     { return append(jobPrefix(job.Channel), seqKey(job.Last)...) }

func (t txn) putJob(job store.Job) error { return t.put(t.Bucket(jobsBucket), jobKey(job), job) }

// fold makes the summary of the unfolded messages up to last due.
func (t txn) fold(session *store.Session, last int64) error {
	if last <= session.Folded {
		return nil
	}
	job := store.Job{Place: session.Place, Epoch: session.Epoch, First: session.Folded + 1, Last: last, Lang: session.Lang}
	// At most one block waits in the window, however long summaries fail.
	session.Cut, session.Folded = session.Folded, last
	return t.putJob(job)
}

func (s *boltStore) Fold(ctx context.Context, channel string, last int64) error {
	_, err := s.updateChannel(ctx, store.Place{Channel: channel}, func(t txn, session *store.Session) error {
		return t.fold(session, min(last, session.Last))
	})
	return err
}

func (s *boltStore) EndConversation(ctx context.Context, channel string, quietSince time.Time) (ended bool, err error) {
	err = s.update(ctx, func(t txn) error {
		session, err := t.session(store.Place{Channel: channel})
		if ended = session.Conversation != 0 && !session.Active.After(quietSince); err != nil || !ended {
			return err
		}
		if err := t.fold(&session, session.Last); err != nil {
			return err
		}
		session.Conversation, session.Cut = 0, session.Last
		return t.putSession(session)
	})
	return ended && err == nil, err
}

func (s *boltStore) QuietChannels(ctx context.Context, since time.Time) (channels []string, err error) {
	err = s.view(ctx, func(t txn) error {
		return t.Bucket(openBucket).ForEach(func(channel, active []byte) error {
			if keySeq(active) <= since.UnixNano() {
				channels = append(channels, string(channel))
			}
			return nil
		})
	})
	return channels, err
}

func (s *boltStore) DueJobs(ctx context.Context, now time.Time) (jobs []store.Job, err error) {
	err = s.view(ctx, func(t txn) error {
		return t.Bucket(jobsBucket).ForEach(func(_, value []byte) error {
			var job store.Job
			if err := t.decode(value, &job); err != nil {
				return err
			}
			if !job.Due.After(now) {
				jobs = append(jobs, job)
			}
			return nil
		})
	})
	return jobs, err
}

// updateJob refuses a job that an erasure has overtaken or that is done.
func (s *boltStore) updateJob(ctx context.Context, job store.Job, change func(txn, *store.Session) error) error {
	_, err := s.updateChannel(ctx, job.Place, func(t txn, session *store.Session) error {
		if session.Epoch != job.Epoch || t.Bucket(jobsBucket).Get(jobKey(job)) == nil {
			return store.ErrStale
		}
		return change(t, session)
	})
	return err
}

func (s *boltStore) PostponeJob(ctx context.Context, job store.Job, until time.Time) error {
	job.Due = until
	job.Attempts++
	return s.updateJob(ctx, job, func(t txn, _ *store.Session) error { return t.putJob(job) })
}

func (s *boltStore) FinishJob(ctx context.Context, job store.Job, summary store.Summary) error {
	return s.updateJob(ctx, job, func(t txn, session *store.Session) error {
		summaries, err := t.ensure(job.Channel, summariesBucket)
		if err != nil {
			return err
		}
		if summary.Text != "" {
			if err := t.put(summaries, seqKey(summary.Last), summary); err != nil {
				return err
			}
		}
		session.Cut = max(session.Cut, summary.Last)
		if summary.Last >= job.Last {
			return t.Bucket(jobsBucket).Delete(jobKey(job))
		}
		rest := job
		rest.First, rest.Attempts = summary.Last+1, 0
		return t.putJob(rest)
	})
}

func (s *boltStore) Summaries(ctx context.Context, channel string, limit int) (summaries []store.Summary, err error) {
	err = s.view(ctx, func(t txn) (err error) {
		summaries, err = t.summaries(channel, limit)
		return err
	})
	return summaries, err
}

func (t txn) summaries(channel string, limit int) ([]store.Summary, error) {
	b := t.existing(channel, summariesBucket)
	if b == nil {
		return nil, nil
	}
	var summaries []store.Summary
	c := b.Cursor()
	for key, value := c.Last(); key != nil && (limit == 0 || len(summaries) < limit); key, value = c.Prev() {
		var summary store.Summary
		if err := t.decode(value, &summary); err != nil {
			return nil, err
		}
		summaries = append(summaries, summary)
	}
	slices.Reverse(summaries)
	return summaries, nil
}
