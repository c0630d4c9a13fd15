package inbox

import (
	"context"
	"time"

	"omen/agent/internal/chat"
	"omen/store"
)

// Item is one thing that waits in a channel's queue. It is one of three things:
//   - a message that wants an answer;
//   - a chore, which must not overlap the answering of messages;
//   - neither, which has the channel's stored but unanswered messages taken up.
type Item struct {
	Place    chat.Place
	Audience chat.Audience

	Message chat.Message
	// Time is when the message arrived.
	Time time.Time
	// Parked is set once the message is in the store, and so would outlast a crash.
	Parked bool
	// Unpaid marks a message that was let in free, to share its author's next turn.
	Unpaid bool
	// Deferred marks a message that has been put back behind another turn.
	Deferred bool

	// Retry is set on an item with no message, if a member has asked for a new reply.
	Retry *Retry

	Chore func(context.Context) error
	// Done is closed after the chore.
	Done chan struct{}
}

// Retry is a member's wish to have the last reply written again.
type Retry struct {
	// By has the id and the roles of the member who asked.
	By chat.Message
	// Hint says how the reply should go, and is never stored.
	Hint string
}

// IsChore reports whether the item is a chore.
func (i Item) IsChore() bool { return i.Chore != nil }

// HasMessage reports whether the item is a message.
func (i Item) HasMessage() bool { return i.Message.ID != "" }

// Record returns the item's message as it is stored.
func (i Item) Record() store.Message {
	m := i.Message
	record := store.Message{ID: m.ID, Author: m.Author, Speaker: m.Name, Text: m.Text, Time: i.Time, Fiction: m.Masked, To: m.To, IsCue: m.IsCue}
	if m.Quote != nil {
		record.Quotes = m.Quote.ID
	}
	m.Voice.AddTo(&record)
	return record
}
