package bolt

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"omen/store"
)

func jobKey(job store.Job) []byte { return append(prefix(job.Channel), seqKey(job.Last)...) }

func (t txn) putJob(job store.Job) error { return t.put(t.Bucket(jobsBucket), jobKey(job), job) }

// fold makes the summary of the unfolded messages up to last due.
func (t txn) fold(session *store.Session, last int64) error {
	if last <= session.Folded {
		return nil
	}
	job := store.Job{Place: session.Place, First: session.Folded + 1, Last: last}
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

func (s *boltStore) EndConversation(ctx context.Context, channel string) error {
	return s.update(ctx, func(t txn) error {
		session, err := t.session(store.Place{Channel: channel})
		if err != nil || session.Conversation == 0 {
			return err
		}
		err = t.fold(&session, session.Last)
		session.Conversation, session.Cut = 0, session.Last
		return errors.Join(err, t.putSession(session))
	})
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
			if err := t.codec.Decode(value, &job); err != nil {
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

func (t txn) isDue(job store.Job) bool { return t.Bucket(jobsBucket).Get(jobKey(job)) != nil }

func (s *boltStore) PostponeJob(ctx context.Context, job store.Job, until time.Time) error {
	return s.update(ctx, func(t txn) error {
		var stored store.Job // part of it may be done by now
		if err := t.get(t.Bucket(jobsBucket), jobKey(job), &stored); err != nil || stored.Last == 0 {
			return cmp.Or(err, store.ErrStale)
		}
		stored.Due, stored.Attempts = until, stored.Attempts+1
		return t.putJob(stored)
	})
}

func (s *boltStore) FinishJob(ctx context.Context, job store.Job, revision int64, summary store.Summary, facts store.FactChanges) error {
	return s.updateAt(ctx, job.Place, revision, func(t txn, session *store.Session) error {
		if !t.isDue(job) {
			return store.ErrStale
		}
		if err := errors.Join(t.putSummary(session, summary), t.changeFacts(session, facts)); err != nil {
			return err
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

// putSummary removes one that has no text.
func (t txn) putSummary(session *store.Session, summary store.Summary) error {
	if session.Learnt++; summary.Text == "" {
		return t.remove(session.Channel, summariesBucket, seqKey(summary.Last))
	}
	return errors.Join(t.putIn(session.Channel, summariesBucket, summary.Last, summary), t.noteOrigins(session, summary.Echoes, summary.Last))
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
		if err := t.codec.Decode(value, &summary); err != nil {
			return nil, err
		}
		summaries = append(summaries, summary)
	}
	slices.Reverse(summaries)
	return summaries, nil
}
