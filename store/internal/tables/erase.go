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

// lookBack is how many messages before a deleted one are read, to tell its own words from
// those that were in the talk already.
const lookBack = 200

func (s *Store) ChannelsOf(ctx context.Context, person string) ([]string, error) {
	return read(ctx, s, func(t *txn) []string { return t.keys(channelsByPerson, person) })
}

func (s *Store) Erase(ctx context.Context, id string, e store.Erasure) (changed []string, _ error) {
	e.All = e.All || e.Session
	// Most deleted messages were never stored, and should cost no write.
	concerned, err := read(ctx, s, func(t *txn) bool { return t.isConcerned(t.channelByID(id), e) })
	if err != nil || !concerned {
		return nil, err
	}
	err = s.update(ctx, func(t *txn) {
		changed = nil
		// The queue gains each channel that has drawn on the memory of a changed one.
		queue := []erasure.Plan{{Cause: erasure.Cause{Channel: id, Erasure: e}}}
		for ; len(queue) > 0; queue = queue[1:] {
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
					queue = append(queue, plan.In(other.Channel))
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return changed, nil
}

// isConcerned reports whether an erasure may change anything in a channel.
func (t *txn) isConcerned(c *channel, e store.Erasure) bool {
	if !c.exists() {
		return false
	}
	return t.firstAffectedSeq(c, e) != store.End ||
		t.parkedToErase(c.Channel, e) != nil ||
		t.parkedToEdit(c.Channel, e.Edit).ID != ""
}

// firstAffectedSeq returns the Seq from which to look, or End if the erasure
// cannot concern the channel.
func (t *txn) firstAffectedSeq(c *channel, e store.Erasure) int64 {
	old := !c.Oldest.IsZero() && c.Oldest.Before(e.Before)
	if e.All || old || e.Person != "" && t.has(channelsByPerson, e.Person, []byte(c.Channel)) {
		return 0
	}
	first := int64(store.End)
	for _, id := range e.MessageIDs() {
		if e.Edit != nil && id == e.Edit.ID && isUnchanged(t.message(c.Channel, id), *e.Edit) {
			continue
		}
		for _, table := range []Table{ids, echoed} {
			if seq := t.seqOf(table, c.Channel, id); seq > 0 {
				first = min(first, max(seq-lookBack, 1))
			}
		}
	}
	if e.Rewrite != nil {
		first = min(first, max(e.Rewrite.Reply.Seq-lookBack, 1))
	}
	for _, seq := range append([]int64{e.From}, e.Replies...) {
		if seq > 0 {
			first = min(first, seq)
		}
	}
	return first
}

// isUnchanged reports whether a stored message needs no edit. A reply never does.
func isUnchanged(m store.Message, edit store.Edit) bool {
	edited := edit.Applied(m)
	return m.Seq != 0 && (m.IsReply() || edited.Text == m.Text && edited.Files == m.Files)
}

// parkedToEdit returns the zero message if the edit changes no parked message.
func (t *txn) parkedToEdit(channel string, edit *store.Edit) store.Message {
	if edit == nil {
		return store.Message{}
	}
	if m := get[store.Message](t, parked, channel, []byte(edit.ID)); m.Text != edit.Text {
		return m
	}
	return store.Message{}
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
	read := t.messagesAtStake(c, plan)
	erased, blanks := c.spareTurn(plan, plan.Messages(read), read)
	c.noteErased(slices.Concat(erased, t.eraseParked(c, plan.Erasure)))

	wasEdited := t.applyEdit(c, plan.Edit)
	wasRewritten := t.applyRewrite(c, plan.Rewrite)
	if t.err != nil {
		return false
	}
	hasLostDerived := plan.All
	if plan.All {
		dropReminders(t, c, plan) // They have rows outside the channel's own tables.
		dropLore(t, c, plan)
		t.dropReports(c, slices.Clone(c.Reports)...)
		t.dropChannel(c)
	} else {
		hasLostDerived = t.dropDerived(c, plan)
		t.dropMessages(c.Channel, erased)
		t.reindexDrawings(c.Channel, erased, read)
		t.dropReportsOf(c, slices.Concat(erased, blanks), read)
	}
	for _, blank := range blanks {
		t.putMessage(c, blank)
		t.remove(embeddings, c.Channel, seqKey(blank.Seq))
	}
	hasLostMessages := len(erased)+len(blanks) > 0
	changed = hasLostMessages || hasLostDerived || wasEdited || wasRewritten

	if plan.Person != "" {
		t.remove(channelsByPerson, plan.Person, []byte(c.Channel))
		t.remove(peopleByChannel, c.Channel, []byte(plan.Person))
	}
	if plan.Before.After(c.Oldest) && !c.Oldest.IsZero() {
		c.Oldest = plan.Before
	}
	if changed {
		t.revise(c)
		if !hasLostDerived {
			c.RevisedFrom = plan.Seqs[0]
		}
		if hasLostMessages || plan.Edit == nil {
			c.Epoch++
		}
		t.trimWindow(c, plan.All)
	}
	if plan.Session {
		t.dropSession(c)
	} else {
		t.save(c)
	}
	return changed
}

// trimWindow fits the window to what an erasure has left. A turn that has lost all its
// messages stays pending, as it may have posts to take back.
func (t *txn) trimWindow(c *channel, isAllErased bool) {
	switch {
	case !c.hasTurnUnderWay() && (isAllErased || t.isConversationGone(c)):
		c.emptyWindow()
	case isAllErased:
		c.Cut = c.Pending - 1
		c.Folded = c.Cut
	}
}

func (t *txn) dropSession(c *channel) {
	t.clear(c.Channel, sessions, openConversations, speakFirstChannels)
	t.dropJobOf(store.Job{Place: c.Place, Kind: store.OpeningJob}.Subject())
	t.remove(channelsByServer, c.ServerKey(), []byte(c.Channel))
}

// messagesAtStake returns the messages that a plan must see.
func (t *txn) messagesAtStake(c *channel, plan *erasure.Plan) []store.Message {
	first := t.firstAffectedSeq(c, plan.Erasure)
	if plan.Elsewhere.Channel != "" {
		first = t.seqBefore(c, plan.Since)
	} else if plan.All {
		first = c.Last - maxErasedIDs // The rest need not be read.
	}
	if c.Pending != 0 && first != store.End {
		first = min(first, c.Pending)
	}
	return list[store.Message](t, messages, between(c.Channel, first, store.End))
}

// seqBefore returns a Seq before which every reply is older than the given time. It goes by
// posted replies, as imported messages stand in no order of time.
func (t *txn) seqBefore(c *channel, since time.Time) int64 {
	for n := int64(lookBack); n < c.Last && !since.IsZero(); n *= 8 {
		latest := list[store.Message](t, messages, between(c.Channel, c.Last-n, store.End))
		if slices.ContainsFunc(latest, func(m store.Message) bool { return m.Posts != nil && m.Time.Before(since) }) {
			return c.Last - n
		}
	}
	return 0
}

func (c *channel) hasTurnUnderWay() bool { return c.Pending != 0 && c.Turn != "" }

// spareTurn parts the erased messages into those to remove, and the replies to the turn under
// way, which are only blanked. If one of the turn's own posts is deleted, the turn is over.
func (c *channel) spareTurn(plan *erasure.Plan, taken, read []store.Message) (erased, blanks []store.Message) {
	isDeletedPostOfTurn := func(m store.Message) bool { return m.Turn == c.Turn && plan.Deletes(m) }
	if c.hasTurnUnderWay() && slices.ContainsFunc(taken, isDeletedPostOfTurn) {
		c.Pending = 0
	}
	awaitsNoAnswer := func(m store.Message) bool { return m.IsReply() || m.IsRoll() || m.Seq < c.Pending }
	asked := slices.DeleteFunc(slices.Clone(read), awaitsNoAnswer)
	isSpared := func(m store.Message) bool {
		isDiscarded := plan.Session || plan.Deletes(m) || slices.Contains(plan.Replies, m.Seq)
		return c.hasTurnUnderWay() && m.IsReply() && m.Seq >= c.Pending && !isDiscarded
	}
	erased = slices.DeleteFunc(slices.Clone(taken), isSpared)
	if slices.ContainsFunc(asked, plan.Edits) { // The turn's replies are to the old text.
		taken = withUnfinished(taken, read)
	}
	for _, m := range taken {
		if isSpared(m) {
			blanks = append(blanks, plan.Blank(m, asked))
		}
	}
	return erased, blanks
}

// withUnfinished returns all that was read, except the finished speeches of a scene that are not
// taken anyway. Those are not written again, so they keep their words as any earlier reply does.
func withUnfinished(taken, read []store.Message) (all []store.Message) {
	for i, m := range read {
		isFinished := m.Text != "" && i+1 < len(read) && read[i+1].IsReply() && read[i+1].Turn == m.Turn
		if !isFinished || slices.ContainsFunc(taken, func(other store.Message) bool { return other.Seq == m.Seq }) {
			all = append(all, m)
		}
	}
	return all
}

func (c *channel) noteErased(erased []store.Message) {
	for _, m := range erased {
		c.Erased = append(c.Erased, m.IDs()...)
	}
	c.Erased = c.Erased[max(len(c.Erased)-maxErasedIDs, 0):]
}

// eraseParked removes and returns the parked messages that an erasure names, and edits any that it edits.
func (t *txn) eraseParked(c *channel, e store.Erasure) []store.Message {
	if m := t.parkedToEdit(c.Channel, e.Edit); m.ID != "" {
		t.put(parked, c.Channel, []byte(m.ID), e.Edit.Applied(m))
		t.scrub()
	}
	named := t.parkedToErase(c.Channel, e)
	for _, m := range named {
		t.remove(parked, c.Channel, []byte(m.ID))
		t.scrub()
	}
	return named
}

// applyEdit reports whether there is an edit, and it has changed a stored message.
func (t *txn) applyEdit(c *channel, edit *store.Edit) bool {
	if edit == nil {
		return false
	}
	m := t.message(c.Channel, edit.ID)
	if m.Seq == 0 || isUnchanged(m, *edit) {
		return false
	}
	m = edit.Applied(m)
	m.Withheld = false // The new text has not been refused.
	m.Revised = c.nextRevision()
	t.putMessage(c, m)
	t.remove(embeddings, c.Channel, seqKey(m.Seq))
	return true
}

// isConversationGone reports whether the open conversation has no message left.
func (t *txn) isConversationGone(c *channel) bool {
	if c.Conversation == 0 {
		return false
	}
	last := t.rows(messages, Span{Owner: c.Channel, Last: 1})
	return last == nil || keySeq(last[0].Key) < c.Conversation
}

// nextRevision is the Revision that a write will have once it calls revise.
func (c *channel) nextRevision() int64 { return c.Revision + 1 }

// revise notes that stored text has been removed or replaced.
func (t *txn) revise(c *channel) {
	c.Revision++
	c.RevisedFrom = 0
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

// droppers has a dropper for each kind of record that holds or retells someone's words.
var droppers = []dropper{
	dropAudioPosts,
	dropAuthorsNote,
	dropFacts,
	dropLore,
	dropPlayers,
	dropReminders,
	dropSummaries,
	dropReachedTakes,
}

// dropDerived removes all that was drawn from the plan's messages.
func (t *txn) dropDerived(c *channel, plan *erasure.Plan) (changed bool) {
	for _, drop := range droppers {
		changed = drop(t, c, plan) || changed
	}
	return changed
}

func (s *Store) Edit(ctx context.Context, channel, id, text string) (bool, error) {
	edit := &store.Edit{ID: id, Text: text}
	isParked, err := read(ctx, s, func(t *txn) bool { return t.parkedToEdit(channel, edit).ID != "" })
	if err != nil {
		return false, err
	}
	changed, err := s.Erase(ctx, channel, store.Erasure{Edit: edit})
	return err == nil && (isParked || changed != nil), err
}
