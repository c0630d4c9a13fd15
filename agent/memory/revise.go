package memory

import (
	"context"
	"slices"

	"omen/internal/lexicon"
	"omen/store"
)

// This file keeps an index true when stored text is erased or rewritten.

// maxRewind is how many messages back a change may lie before the index is built afresh.
const maxRewind = 2000

// Revise takes out of a channel's index, at once, whatever the store has just erased or rewritten.
func (m *Memory) Revise(ctx context.Context, id string) {
	m.mu.Lock()
	c := m.channels[id]
	m.mu.Unlock()
	if c == nil {
		return
	}
	session, err := m.store.Session(ctx, store.Place{Channel: id})
	if err != nil || !c.mu.TryLock() { // A search may hold the lock for as long as an index takes to build.
		m.Drop(id)
		return
	}
	defer c.mu.Unlock()
	if c.index == nil || c.revision != session.Revision && !c.rewind(session) {
		m.Drop(id)
	}
}

// rewind takes out the messages from the session's latest revision on, so that those which are
// left are indexed again. It reports false, and does nothing, if the change reaches too far.
func (c *channel) rewind(session store.Session) bool {
	from := session.RevisedFrom
	if session.Revision != c.revision+1 || from == 0 || c.last-from > maxRewind || c.removed > maxRewind+len(c.docs)/4 {
		return false
	}
	for number := len(c.docs) - 1; number >= 0; number-- {
		d := &c.docs[number]
		if d.kind > Replied || d.deleted {
			continue
		}
		if d.seq < from {
			break
		}
		c.remove(number)
		delete(c.echoes, number)
	}
	c.last = min(c.last, from-1)
	c.revision = session.Revision
	return true
}

// remove leaves nothing of a doc but its number.
func (x *index) remove(number int) {
	d := &x.docs[number]
	for written, kind := range lexicon.Tokens(lexicon.Normalize(d.text)) {
		id := x.token(written, kind).id
		if id < 0 {
			continue
		}
		if i, found := slices.BinarySearchFunc(x.postings[id], number, func(p posting, n int) int { return p.doc() - n }); found {
			x.postings[id] = slices.Delete(x.postings[id], i, i+1)
		}
	}
	for written, kind := range lexicon.Tokens(lexicon.Normalize(d.text)) {
		x.dropIfUnused(written, kind)
	}
	x.vectors.remove(number)
	x.sittingLengths[d.sitting] -= float32(d.length)
	x.totalLength -= int(d.length)
	x.removed++
	*d = doc{seq: d.seq, sitting: d.sitting, speaker: d.speaker, kind: d.kind, deleted: true}
}

// dropIfUnused takes a word or pair that no doc has out of the dictionary.
func (x *index) dropIfUnused(written string, kind lexicon.Kind) {
	term := written
	if kind == lexicon.Word {
		term = lexicon.Stem(written)
		delete(x.words, written) // It is only a shortcut to the term.
	}
	id, known := x.lookup(term)
	if !known || len(x.postings[id]) > 0 {
		return
	}
	delete(x.terms, term)
	if key, isPair := packed(term); isPair {
		delete(x.pairs, key)
	} else if len(term) >= familyPrefix {
		prefix := term[:familyPrefix]
		x.families[prefix] = slices.DeleteFunc(x.families[prefix], func(r relative) bool { return r.id == id })
		if len(x.families[prefix]) == 0 {
			delete(x.families, prefix)
		}
	}
}
