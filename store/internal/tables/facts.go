package tables

import (
	"context"

	"omen/store"
	"omen/store/internal/erasure"
)

func dropFacts(t *txn, c *channel, plan *erasure.Plan) (dropped bool) {
	for _, f := range list[store.Fact](t, facts, Span{Owner: c.Channel}) {
		if plan.ErasesFact(f) {
			dropped = true
			t.remove(facts, c.Channel, seqKey(f.ID))
		}
	}
	return dropped
}

func (s *Store) Facts(ctx context.Context, channel string) ([]store.Fact, error) {
	return read(ctx, s, func(t *txn) []store.Fact { return list[store.Fact](t, facts, Span{Owner: channel}) })
}

func (t *txn) changeFacts(c *channel, changes store.FactChanges) {
	for _, id := range changes.Drop {
		t.remove(facts, c.Channel, seqKey(id))
	}
	for _, fact := range changes.Add {
		c.Learnt++
		fact.ID = c.Learnt
		c.updateOldest(fact.Time)
		t.put(facts, c.Channel, seqKey(fact.ID), fact)
		t.indexOrigins(c, fact.Echoes, fact.Last)
		for _, person := range fact.People {
			t.indexPerson(person, c.Channel)
		}
	}
}

// updateAtRevision refuses a change that was prepared at another revision.
func (s *Store) updateAtRevision(ctx context.Context, place store.Place, revision int64, change func(*txn, *channel)) error {
	_, err := s.updateChannel(ctx, place, func(t *txn, c *channel) {
		if c.Revision != revision {
			t.fail(store.ErrStale)
		}
		change(t, c)
	})
	return err
}

func (s *Store) Correct(ctx context.Context, place store.Place, revision int64, correction store.Correction) error {
	return s.updateAtRevision(ctx, place, revision, func(t *txn, c *channel) {
		t.changeFacts(c, correction.Facts)
		for _, summary := range correction.Summaries {
			summary.Revised = c.nextRevision()
			t.putSummary(c, summary)
		}
		t.changeMessages(c, correction.Corrected, func(m *store.Message) { m.Corrected = true })
		t.changeMessages(c, correction.Withheld, func(m *store.Message) { m.Withheld = true })
		t.revise(c)
	})
}

func (t *txn) changeMessages(c *channel, seqs []int64, change func(*store.Message)) {
	for _, seq := range seqs {
		if m := get[store.Message](t, messages, c.Channel, seqKey(seq)); m.Seq != 0 {
			change(&m)
			t.putMessage(c, m)
		}
	}
}

func (s *Store) Embeddings(ctx context.Context, channel string, first, last int64) ([]store.Embedding, error) {
	return read(ctx, s, func(t *txn) []store.Embedding {
		return list[store.Embedding](t, embeddings, between(channel, first, last))
	})
}

func (s *Store) SaveEmbeddings(ctx context.Context, id string, revision int64, all []store.Embedding) error {
	return s.updateAtRevision(ctx, store.Place{Channel: id}, revision, func(t *txn, c *channel) {
		if !c.exists() {
			t.fail(store.ErrStale)
		}
		for _, e := range all {
			t.put(embeddings, id, seqKey(e.Seq), e)
		}
	})
}
