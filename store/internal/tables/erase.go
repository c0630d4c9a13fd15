package tables

import (
	"context"
	"slices"
	"time"

	"omen/store"
	"omen/store/internal/erasure"
)

// maxErasedIDs is how many erased ids a session keeps. Discord replays only the
// events of a short disconnection.
const maxErasedIDs = 32

func (s *Store) ChannelsOf(ctx context.Context, person string) ([]string, error) {
	return read(ctx, s, func(t *txn) []string { return t.keys(channelsByPerson, person) })
}

func (s *Store) Erase(ctx context.Context, id string, e store.Erasure) (changed []string, _ error) {
	e.All = e.All || e.Session
	// Most deleted messages were never stored, and should cost no write.
	concerned, err := read(ctx, s, func(t *txn) bool {
		c := t.channelByID(id)
		return c.exists() && (t.firstAffectedSeq(c, e) != store.End || t.parkedToErase(id, e) != nil)
	})
	if err != nil || !concerned {
		return nil, err
	}
	err = s.update(ctx, func(t *txn) {
		changed = nil
		for queue := []erasure.Plan{{Cause: erasure.Cause{Channel: id, Erasure: e}}}; len(queue) > 0; queue = queue[1:] {
			plan := &queue[0]
			c := t.channelByID(plan.Channel)
			if !c.exists() || !t.erase(c, plan) {
				continue
			}
			if !slices.Contains(changed, plan.Channel) {
				changed = append(changed, plan.Channel)
			}
			for _, other := range t.sessionsOf(t.keys(channelsByServer, c.ServerKey())) {
				if slices.Contains(other.Borrows, plan.Channel) {
					queue = append(queue, erasure.Plan{Cause: erasure.Cause{Channel: other.Channel}, Elsewhere: plan.Cause})
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return changed, nil
}

// firstAffectedSeq returns the Seq from which to look, or End if the erasure
// cannot concern the channel.
func (t *txn) firstAffectedSeq(c *channel, e store.Erasure) int64 {
	old := !c.Oldest.IsZero() && c.Oldest.Before(e.Before)
	if e.All || old || e.Person != "" && t.has(channelsByPerson, e.Person, []byte(c.Channel)) {
		return 0
	}
	first := int64(store.End)
	for _, id := range e.IDs {
		for _, table := range []Table{ids, echoed} {
			if seq := t.seqOf(table, c.Channel, id); seq > 0 {
				first = min(first, seq)
			}
		}
	}
	if e.From > 0 {
		first = min(first, e.From)
	}
	return first
}

func (t *txn) parkedToErase(channel string, e store.Erasure) (named []store.Message) {
	for _, m := range list[store.Message](t, parked, Span{Owner: channel}) {
		if e.All || m.Author == e.Person || slices.Contains(e.IDs, m.ID) || m.Time.Before(e.Before) {
			named = append(named, m)
		}
	}
	return named
}

// erase carries out a plan in one channel, and reports whether it changed what a
// turn may have read.
func (t *txn) erase(c *channel, plan *erasure.Plan) (changed bool) {
	first := t.firstAffectedSeq(c, plan.Erasure)
	if plan.Elsewhere.Channel != "" {
		first = 0
	} else if plan.All {
		first = c.Last - maxErasedIDs // The rest need not be read.
	}
	erased := plan.Messages(list[store.Message](t, messages, between(c.Channel, first, store.End)))
	waiting := t.parkedToErase(c.Channel, plan.Erasure)
	for _, m := range slices.Concat(erased, waiting) {
		c.Erased = append(c.Erased, m.IDs()...)
	}
	c.Erased = c.Erased[max(len(c.Erased)-maxErasedIDs, 0):]
	for _, m := range waiting {
		t.remove(parked, c.Channel, []byte(m.ID))
		t.scrub()
	}

	if plan.All {
		changed = true
		t.dropChannel(c)
	} else {
		changed = t.dropDerived(c, plan) || len(erased) > 0
		t.dropMessages(c.Channel, erased)
	}
	if plan.Person != "" {
		t.remove(channelsByPerson, plan.Person, []byte(c.Channel))
		t.remove(peopleByChannel, c.Channel, []byte(plan.Person))
	}
	if plan.Before.After(c.Oldest) && !c.Oldest.IsZero() {
		c.Oldest = plan.Before
	}
	if changed {
		if plan.All || t.isConversationGone(c) {
			c.emptyWindow()
		}
		c.Epoch++
		t.revise(c)
	}
	if plan.Session {
		t.clear(c.Channel, sessions, openConversations, speakFirstChannels)
		t.dropJobOf(store.Job{Place: c.Place, Kind: store.OpeningJob}.Subject())
		t.remove(channelsByServer, c.ServerKey(), []byte(c.Channel))
	} else {
		t.save(c)
	}
	return changed
}

// isConversationGone reports whether the open conversation has no message left.
func (t *txn) isConversationGone(c *channel) bool {
	if c.Conversation == 0 {
		return false
	}
	last := t.rows(messages, Span{Owner: c.Channel, Last: 1})
	return last == nil || keySeq(last[0].Key) < c.Conversation
}

// revise notes that stored text has been removed or replaced.
func (t *txn) revise(c *channel) {
	c.Revision++
	t.scrub()
}

func (t *txn) dropChannel(c *channel) {
	c.Oldest = time.Time{}
	c.Active = time.Time{}
	c.Borrows = nil
	for _, person := range t.keys(peopleByChannel, c.Channel) {
		t.remove(channelsByPerson, person, []byte(c.Channel))
	}
	t.clear(c.Channel, jobs)
	for _, table := range dataTables {
		if table.Shape == OfChannel {
			t.clear(c.Channel, table)
		}
	}
}

func (t *txn) dropMessages(channel string, erased []store.Message) {
	for _, m := range erased {
		t.remove(messages, channel, seqKey(m.Seq))
		t.remove(embeddings, channel, seqKey(m.Seq))
		for _, id := range m.IDs() {
			t.remove(ids, channel, []byte(id))
		}
	}
}

// dropper removes the records of one kind that a plan takes, and reports whether there were any.
type dropper func(t *txn, c *channel, plan *erasure.Plan) (dropped bool)

// droppers has a dropper for each kind of record that retells messages. The file that keeps
// such a record adds its own.
var droppers []dropper

// dropDerived removes all that was drawn from the plan's messages.
func (t *txn) dropDerived(c *channel, plan *erasure.Plan) (changed bool) {
	for _, drop := range droppers {
		changed = drop(t, c, plan) || changed
	}
	return changed
}

func (s *Store) Edit(ctx context.Context, channelID, id, text string) (changed bool, _ error) {
	outdated := func(t *txn) (store.Message, bool) {
		m := t.message(channelID, id)
		if m.Seq == 0 {
			m = get[store.Message](t, parked, channelID, []byte(id))
		}
		return m, m.ID == id && m.Text != text
	}
	concerned, err := read(ctx, s, func(t *txn) bool {
		_, isOutdated := outdated(t)
		return isOutdated
	})
	if err != nil || !concerned {
		return false, err
	}
	err = s.updateIfExists(ctx, channelID, func(t *txn, c *channel) {
		var m store.Message
		m, changed = outdated(t)
		if !changed {
			return
		}
		m.Text = text
		if m.Seq == 0 {
			t.put(parked, channelID, []byte(id), m)
		} else {
			t.dropDerived(c, &erasure.Plan{Cause: erasure.Cause{Channel: channelID, Seqs: []int64{m.Seq}}})
			t.remove(embeddings, channelID, seqKey(m.Seq))
			t.putMessage(c, m)
		}
		t.revise(c)
	})
	return changed && err == nil, err
}
