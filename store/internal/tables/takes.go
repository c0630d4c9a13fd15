package tables

import (
	"slices"

	"omen/store"
	"omen/store/internal/erasure"
)

// The takes that are not chosen are kept in their reply's record, so whatever erases the reply
// erases them. This file erases them while the reply stays.

func dropReachedTakes(t *txn, c *channel, plan *erasure.Plan) (dropped bool) {
	return t.dropOtherTakes(c, plan.ErasesOtherTakes)
}

// settleTakes erases the takes that are not chosen, as the talk has moved on.
func (t *txn) settleTakes(c *channel) {
	t.dropOtherTakes(c, func(store.Message) bool { return true })
}

// settleTakesUnlessRetried is settleTakes for a new reply. It spares a reply that is being
// written again, which must stay whole in case that fails.
func (t *txn) settleTakesUnlessRetried(c *channel) {
	t.dropOtherTakes(c, func(reply store.Message) bool { return c.Pending == 0 || reply.Seq < c.Pending })
}

func (t *txn) dropOtherTakes(c *channel, isConcerned func(reply store.Message) bool) (dropped bool) {
	if c.TakesFrom == 0 {
		return false
	}
	replies := list[store.Message](t, messages, between(c.Channel, c.TakesFrom, store.End))
	c.TakesFrom = 0
	for _, reply := range replies {
		switch {
		case len(reply.OtherTakes) == 0:
		case isConcerned(reply):
			dropped = true
			t.put(messages, c.Channel, seqKey(reply.Seq), reply.WithoutOtherTakes())
			for _, take := range reply.OtherTakes {
				t.dropReports(c, take.Report)
			}
			t.scrub()
		case c.TakesFrom == 0:
			c.TakesFrom = reply.Seq
		}
	}
	return dropped
}

// noteTakes lets the takes of a message be found again, and their buttons.
func (c *channel) noteTakes(m store.Message) {
	if len(m.OtherTakes) == 0 {
		return
	}
	if c.TakesFrom == 0 || m.Seq < c.TakesFrom {
		c.TakesFrom = m.Seq
	}
	if len(m.Posts) > 0 {
		c.Buttons = store.ButtonPost{ID: m.Posts[len(m.Posts)-1], Via: m.Via}
	}
}

// applyRewrite reports whether there is a rewrite.
func (t *txn) applyRewrite(c *channel, rewrite *store.Rewrite) bool {
	if rewrite == nil {
		return false
	}
	reply := rewrite.Reply
	stored := get[store.Message](t, messages, c.Channel, seqKey(reply.Seq))
	if c.Epoch != rewrite.Epoch || !stored.IsReply() {
		t.fail(store.ErrStale)
	}
	for _, id := range stored.Posts {
		if !slices.Contains(reply.Posts, id) {
			t.remove(ids, c.Channel, []byte(id))
		}
	}
	reply.Revised = c.nextRevision()
	t.putMessage(c, reply)
	t.remove(embeddings, c.Channel, seqKey(reply.Seq))
	return true
}
