package manage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"omen/agent/internal/chat"
	"omen/agent/memory"
	"omen/store"
)

// These refuse a change to what is remembered.
var (
	ErrMemoryOff     = errors.New("memory is off in the channel")
	ErrTooManyPinned = errors.New("the subject has as many written facts as it may")
	ErrBadLength     = errors.New("the text is empty or too long")
)

// Memories lets people read and correct a channel's facts and summaries. A change that
// was prepared on an outdated chat.State fails with store.ErrStale.
type Memories struct {
	Store  store.Store
	Memory *memory.Memory
	Now    func() time.Time
}

// Entry is a fact or a summary.
type Entry struct {
	// Ref names the entry within its channel. It is empty for a fact that is not yet stored.
	Ref  string
	Text string
	Time time.Time
	// Fact is zero for a summary.
	Fact    store.Fact
	summary store.Summary
}

// NewFact returns the entry under which a fact about a person can be added.
func NewFact(person, name string) Entry { return Entry{Fact: store.Fact{About: person, Name: name}} }

// IsFact reports whether the entry is a fact, as against a summary.
func (e Entry) IsFact() bool { return e.Fact.About != "" }

// IsOfRoom reports whether the entry is a fact about the room.
func (e Entry) IsOfRoom() bool { return e.Fact.About == store.RoomEntity }

// BelongsTo reports whether the entry is a fact about a person, or what that person said of the room.
func (e Entry) BelongsTo(person string) bool {
	return e.Fact.About == person || e.IsOfRoom() && slices.Contains(e.Fact.People, person)
}

// MaxLength returns how many characters the entry's text may have.
func (e Entry) MaxLength() int {
	if e.IsFact() {
		return memory.MaxFactLength
	}
	return memory.MaxSummaryLength
}

// List returns the current facts about each subject in turn, and then the summaries, newest first.
func (m Memories) List(ctx context.Context, channel string, subjects ...string) ([]Entry, error) {
	entries, err := m.ListAll(ctx, channel)
	var facts []Entry
	for _, subject := range subjects {
		for _, entry := range entries {
			if entry.IsFact() && entry.Fact.About == subject {
				facts = append(facts, entry)
			}
		}
	}
	return append(facts, slices.DeleteFunc(entries, Entry.IsFact)...), err
}

// ListAll is List for every subject, with the facts in the order in which they were learnt.
func (m Memories) ListAll(ctx context.Context, channel string) (entries []Entry, _ error) {
	facts, err := m.Store.Facts(ctx, channel)
	if err != nil {
		return nil, err
	}
	summaries, err := m.Store.Summaries(ctx, channel, 0)
	if err != nil {
		return nil, err
	}
	for _, fact := range memory.Current(facts, m.Now()) {
		entries = append(entries, Entry{Ref: fmt.Sprint("f", fact.ID), Text: fact.Text, Time: fact.Time, Fact: fact})
	}
	for _, summary := range slices.Backward(summaries) {
		entries = append(entries, Entry{Ref: fmt.Sprint("s", summary.Last), Text: summary.Text, Time: summary.Time, summary: summary})
	}
	return entries, nil
}

// CheckWritable returns the reason why Write would refuse any text for an entry, or nil.
func (m Memories) CheckWritable(ctx context.Context, s chat.State, e Entry) error {
	if e.Ref == "" && s.MemoryReach() == chat.MemoryOff {
		return ErrMemoryOff
	}
	if !e.IsFact() || e.Fact.Pinned {
		return nil
	}
	facts, err := m.Store.Facts(ctx, s.Session.Channel)
	pinned := slices.DeleteFunc(memory.Current(facts, m.Now()), func(f store.Fact) bool { return !f.Pinned || f.About != e.Fact.About })
	if len(pinned) >= memory.MaxPinned {
		return ErrTooManyPinned
	}
	return err
}

// Write gives an entry a text that a person has written. No model replaces such a fact.
func (m Memories) Write(ctx context.Context, s chat.State, e Entry, text, author string) error {
	if err := m.CheckWritable(ctx, s, e); err != nil {
		return err
	}
	text = strings.Join(strings.Fields(text), " ")
	if text == "" || utf8.RuneCountInString(text) > e.MaxLength() {
		return ErrBadLength
	}
	correction, err := m.removalOf(ctx, s.Session.Channel, e)
	if err != nil {
		return err
	}
	if e.IsFact() {
		written := store.Fact{About: e.Fact.About, Name: e.Fact.Name, Text: text, Time: m.Now().In(s.Zone), People: []string{author}, Pinned: true}
		if e.IsOfRoom() { // A correction may keep words of the message, so it is erased with that too.
			written.First = e.Fact.First
			written.Last = e.Fact.Last
		}
		correction.Facts.Add = []store.Fact{written}
	} else {
		correction.Summaries[0].Text = text
	}
	return m.apply(ctx, s.Session, correction)
}

// Delete removes an entry.
func (m Memories) Delete(ctx context.Context, s chat.State, e Entry) error {
	correction, err := m.removalOf(ctx, s.Session.Channel, e)
	if err != nil {
		return err
	}
	return m.apply(ctx, s.Session, correction)
}

// removalOf returns the correction that removes an entry, and for a fact whatever repeats it.
func (m Memories) removalOf(ctx context.Context, channel string, e Entry) (store.Correction, error) {
	if !e.IsFact() {
		e.summary.Text = ""
		return store.Correction{Summaries: []store.Summary{e.summary}}, nil
	}
	if e.Fact.ID == 0 {
		return store.Correction{}, nil
	}
	messages, err := m.Store.Messages(ctx, channel, 0, store.End)
	if err != nil {
		return store.Correction{}, err
	}
	summaries, err := m.Store.Summaries(ctx, channel, 0)
	return memory.Retract(e.Fact, messages, summaries), err
}

func (m Memories) apply(ctx context.Context, session store.Session, correction store.Correction) error {
	err := m.Store.Correct(ctx, session.Place, session.Revision, correction)
	if err == nil {
		m.Memory.Drop(session.Channel)
	}
	return err
}
