package tables

import (
	"context"
	"maps"
	"slices"

	"omen/store"
)

func (s *Store) ContinueStory(ctx context.Context, place store.Place, lang string, told []store.Message, inWindow int) (added int, _ error) {
	_, err := s.updateChannel(ctx, place, func(t *txn, c *channel) {
		if c.Pending != 0 {
			t.fail(store.ErrPending)
		}
		fresh := t.afterLastKnown(c, told)
		added = len(fresh)
		if added == 0 {
			return
		}
		c.openConversation(lang)
		c.Unheeded = false
		seqs := map[string]int64{}
		authors := map[string]bool{}
		for _, m := range fresh {
			c.assignSeq(&m)
			seqs[m.ID] = m.Seq
			authors[m.Author] = true
			t.put(messages, c.Channel, seqKey(m.Seq), m)
		}
		t.indexImported(c.Channel, seqs, authors)
		if added > inWindow {
			t.fold(c, c.Last-int64(inWindow))
			c.Cut = c.Folded
		}
	})
	if err != nil {
		return 0, err
	}
	return added, nil
}

// afterLastKnown passes over unknown messages among the known, as they could only be stored out of order.
func (t *txn) afterLastKnown(c *channel, told []store.Message) []store.Message {
	known := t.knownIDs(c.Channel)
	for i, m := range slices.Backward(told) {
		if known[m.ID] {
			return told[i+1:]
		}
	}
	return told
}

func (t *txn) knownIDs(channel string) map[string]bool {
	known := map[string]bool{}
	for _, id := range t.keys(ids, channel) {
		known[id] = true
	}
	return known
}

// indexImported takes the Seq of each new message by its id, and their authors.
func (t *txn) indexImported(channel string, seqs map[string]int64, authors map[string]bool) {
	// bbolt inserts sorted keys much faster.
	for _, id := range slices.Sorted(maps.Keys(seqs)) {
		t.putRaw(ids, channel, []byte(id), seqKey(seqs[id]))
	}
	for author := range authors {
		t.indexPerson(author, channel)
	}
}
