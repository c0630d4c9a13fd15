package bolt

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	bolterrors "go.etcd.io/bbolt/errors"

	"omen/store"
	"omen/store/internal/erasure"
)

// tombstones is how many erased ids a session keeps. Discord replays only the
// events of a short disconnection.
const tombstones = 32

func (s *boltStore) ChannelsOf(ctx context.Context, person string) (channels []string, err error) {
	err = s.view(ctx, func(t txn) error {
		channels = keysUnder(t.Bucket(peopleBucket), prefix(person))
		return nil
	})
	return channels, err
}

func (s *boltStore) Erase(ctx context.Context, channel string, e store.Erasure) (changed []string, err error) {
	e.All = e.All || e.Session
	// Most deleted messages were never stored, and should cost no write.
	concerned := false
	err = s.view(ctx, func(t txn) error {
		session, err := t.session(store.Place{Channel: channel})
		concerned = t.hasSession(channel) && t.firstConcerned(session, e) != store.End
		return err
	})
	if err != nil || !concerned {
		return nil, err
	}
	err = s.update(ctx, func(t txn) error {
		changed = nil
		for queue := []erasure.Plan{{Cause: erasure.Cause{Channel: channel, Erasure: e}}}; len(queue) > 0; queue = queue[1:] {
			plan := &queue[0]
			session, err := t.session(store.Place{Channel: plan.Channel})
			if err != nil {
				return err
			}
			did, err := t.erase(session, plan)
			if err != nil {
				return err
			}
			if did && !slices.Contains(changed, plan.Channel) {
				changed = append(changed, plan.Channel)
			} else if !did {
				continue
			}
			others, err := t.sessions(session.ServerKey())
			if err != nil {
				return err
			}
			for _, other := range others {
				if slices.Contains(other.Borrows, plan.Channel) {
					queue = append(queue, erasure.Plan{Cause: erasure.Cause{Channel: other.Channel}, Elsewhere: plan.Cause})
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return changed, nil
}

// firstConcerned returns the Seq from which to look, or End if the erasure
// cannot concern the channel.
func (t txn) firstConcerned(session store.Session, e store.Erasure) int64 {
	old := !session.Oldest.IsZero() && session.Oldest.Before(e.Before)
	if e.All || old || e.Person != "" && t.Bucket(peopleBucket).Get(joined(e.Person, session.Channel)) != nil {
		return 0
	}
	first := int64(store.End)
	for _, id := range e.IDs {
		for _, seq := range []int64{t.seqOf(session.Channel, idsBucket, id), t.seqOf(session.Channel, echoedBucket, id)} {
			if seq > 0 {
				first = min(first, seq)
			}
		}
	}
	if e.From > 0 {
		first = min(first, e.From)
	}
	return first
}

// erase carries out a plan in one channel, and reports whether it changed anything.
func (t txn) erase(session store.Session, plan *erasure.Plan) (bool, error) {
	channel, first := session.Channel, t.firstConcerned(session, plan.Erasure)
	if plan.Elsewhere.Channel != "" {
		first = 0
	} else if plan.All {
		first = max(session.Last-tombstones, 0) // the rest need not be read
	}
	messages, err := t.messages(channel, first, store.End)
	if err != nil {
		return false, err
	}
	erased := plan.Messages(messages)
	for _, m := range erased {
		session.Erased = append(session.Erased, m.IDs()...)
	}
	session.Erased = session.Erased[max(len(session.Erased)-tombstones, 0):]

	changed := true
	if plan.All {
		err = t.dropChannel(&session)
	} else {
		changed, err = t.dropDrawn(&session, plan)
		err = errors.Join(err, t.dropMessages(channel, erased), t.Bucket(peopleBucket).Delete(joined(plan.Person, channel)))
		changed = changed || len(erased) > 0
	}
	if err != nil {
		return false, err
	}
	if plan.Before.After(session.Oldest) && !session.Oldest.IsZero() {
		session.Oldest = plan.Before
	}
	if changed {
		session.Epoch++
		if plan.All || session.Conversation != 0 && !t.hasMessagesFrom(channel, session.Conversation) {
			session.Conversation, session.Cut, session.Folded = 0, session.Last, session.Last
		}
		err = t.revise(&session)
	}
	if plan.Session {
		return true, errors.Join(err, t.dropSession(session))
	}
	return changed, errors.Join(err, t.putSession(session))
}

// revise notes that stored text has been removed or replaced.
func (t txn) revise(session *store.Session) error {
	session.Revision++
	return t.markDirty()
}

func (t txn) dropChannel(session *store.Session) error {
	channel := session.Channel
	session.Oldest, session.Active, session.Borrows = time.Time{}, time.Time{}, nil
	err := t.Bucket(channelsBucket).DeleteBucket([]byte(channel))
	if errors.Is(err, bolterrors.ErrBucketNotFound) {
		err = nil
	}
	for _, key := range keysUnder(t.Bucket(jobsBucket), prefix(channel)) {
		err = errors.Join(err, t.Bucket(jobsBucket).Delete(joined(channel, key)))
	}
	for _, key := range keysUnder(t.Bucket(peopleBucket), nil) {
		if strings.HasSuffix(key, "\x00"+channel) {
			err = errors.Join(err, t.Bucket(peopleBucket).Delete([]byte(key)))
		}
	}
	return err
}

func (t txn) dropMessages(channel string, messages []store.Message) (err error) {
	for _, m := range messages {
		err = errors.Join(err, t.remove(channel, messagesBucket, seqKey(m.Seq)), t.remove(channel, embeddingsBucket, seqKey(m.Seq)))
		for _, id := range m.IDs() {
			err = errors.Join(err, t.remove(channel, idsBucket, []byte(id)))
		}
	}
	return err
}

// dropDrawn removes the summaries and facts that the plan takes. What is left of
// a summary's messages is due to be summarised again.
func (t txn) dropDrawn(session *store.Session, plan *erasure.Plan) (changed bool, _ error) {
	channel := session.Channel
	summaries, err := t.summaries(channel, 0)
	if err != nil {
		return false, err
	}
	facts, err := between[store.Fact](t, channel, factsBucket, 0, store.End)
	if err != nil {
		return false, err
	}
	for _, s := range summaries {
		if plan.Takes(s) {
			changed = true
			err = errors.Join(err, t.remove(channel, summariesBucket, seqKey(s.Last)), t.putJob(store.Job{Place: session.Place, First: s.First, Last: s.Last}))
		}
	}
	for _, f := range facts {
		if plan.TakesFact(f) {
			changed = true
			err = errors.Join(err, t.remove(channel, factsBucket, seqKey(f.ID)))
		}
	}
	return changed, err
}

func (s *boltStore) Edit(ctx context.Context, channel, id, text string) (bool, error) {
	var m store.Message
	find := func(t txn) (err error) {
		m, err = t.message(channel, id)
		return err
	}
	changes := func() bool { return m.ID == id && m.Text != text }
	if err := s.view(ctx, find); err != nil || !changes() {
		return false, err
	}
	_, err := s.updateChannel(ctx, store.Place{Channel: channel}, func(t txn, session *store.Session) error {
		if err := find(t); err != nil || !changes() {
			return cmp.Or(err, store.ErrStale)
		}
		m.Text = text
		_, err := t.dropDrawn(session, &erasure.Plan{Cause: erasure.Cause{Channel: channel, Seqs: []int64{m.Seq}}})
		return errors.Join(err, t.remove(channel, embeddingsBucket, seqKey(m.Seq)), t.putMessage(session, m), t.revise(session))
	})
	if errors.Is(err, store.ErrStale) {
		return false, nil
	}
	return err == nil, err
}
