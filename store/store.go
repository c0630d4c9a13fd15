// Package store defines what Omen keeps, and the interface that keeps it.
package store

import (
	"context"
	"errors"
	"math"
	"time"
)

// End stands for the newest message in a range of sequence numbers.
const End = math.MaxInt64

var (
	// ErrStale refuses a write that was prepared before an erasure or correction.
	ErrStale = errors.New("the channel's memory changed meanwhile")
	// ErrInUse means that another process holds the store.
	ErrInUse = errors.New("the store is in use by another Omen process")
)

// ErrKey means that the store is encrypted with another key than the one given.
var ErrKey = errors.New("the store is encrypted, and this is not its key")

// Store keeps sessions and their memory. Each method is one transaction and is
// safe for concurrent use. A change function may run more than once.
type Store interface {
	// Session returns the place's session, or the one that it would start with.
	Session(ctx context.Context, place Place) (Session, error)
	// UpdateSession applies change to the place's session and stores it.
	UpdateSession(ctx context.Context, place Place, change func(*Session)) (Session, error)
	// Sessions returns those of a server's channels. A DM's server is ServerKey.
	Sessions(ctx context.Context, server string) ([]Session, error)
	// Servers returns each server that has a session or defaults, by id.
	Servers(ctx context.Context) (map[string]Server, error)
	// Server returns a server's defaults, which are empty until set.
	Server(ctx context.Context, id string) (Server, error)
	// UpdateServer removes a record that change leaves empty.
	UpdateServer(ctx context.Context, id string, change func(*Server)) (Server, error)
	// DropServer removes a server's defaults, lives and personas.
	DropServer(ctx context.Context, id string) error
	// SpeakingFirst returns the sessions in which a persona may speak first.
	SpeakingFirst(ctx context.Context) ([]Session, error)

	// Life returns a persona's in a server, which is empty until stored.
	Life(ctx context.Context, server, persona string) (Life, error)
	UpdateLife(ctx context.Context, server, persona string, change func(*Life)) error

	// Hear stores members' messages and returns those that it had not seen. If
	// no conversation is open, they open one in the given language.
	Hear(ctx context.Context, place Place, lang string, messages []Message) (Session, []Message, error)
	// SaveReply stores a persona's reply and returns it numbered, unless the Epoch
	// has moved on. A reply with no Seq is new; any other replaces its earlier state.
	SaveReply(ctx context.Context, channel string, epoch int64, reply Message) (Message, error)
	// Import adds past messages that it has not seen, outside the window and with
	// no summary due, and returns how many. Those with the same Conversation form
	// one. An open conversation ends first. A known id with another text is an error.
	Import(ctx context.Context, channel string, messages []Message) (int, error)
	// Edit replaces the text of a member's message, and drops what was drawn from
	// the old text but for replies. It reports whether anything changed.
	Edit(ctx context.Context, channel, id, text string) (bool, error)
	// Message returns the one that people saw under this id. Its Seq is zero if
	// there is none.
	Message(ctx context.Context, channel, id string) (Message, error)
	// Messages returns those with first <= Seq <= last, oldest first.
	Messages(ctx context.Context, channel string, first, last int64) ([]Message, error)

	// Fold makes the summary of the messages up to last due. They stay in the
	// window until it is written.
	Fold(ctx context.Context, channel string, last int64) error
	// EndConversation empties the window and makes its summary due.
	EndConversation(ctx context.Context, channel string) error
	// QuietChannels lists the open conversations in which nobody has spoken
	// after the given time.
	QuietChannels(ctx context.Context, since time.Time) ([]string, error)

	// DueJobs lists the jobs that are due, each channel's oldest first.
	DueJobs(ctx context.Context, now time.Time) ([]Job, error)
	// PostponeJob counts a failed attempt and sets the time of the next.
	PostponeJob(ctx context.Context, job Job, until time.Time) error
	// FinishJob stores a job's summary and facts, unless the channel's Revision
	// has moved on. Messages of the job that the summary does not reach stay due.
	FinishJob(ctx context.Context, job Job, revision int64, summary Summary, facts FactChanges) error
	// Summaries returns a channel's latest summaries, oldest first. A limit of
	// zero returns all.
	Summaries(ctx context.Context, channel string, limit int) ([]Summary, error)

	// Facts returns a channel's facts, expired ones too, in the order of their ids.
	Facts(ctx context.Context, channel string) ([]Fact, error)
	// Correct applies a person's changes, unless the Revision has moved on.
	Correct(ctx context.Context, place Place, revision int64, correction Correction) error

	// Embeddings returns those of the messages with first <= Seq <= last.
	Embeddings(ctx context.Context, channel string, first, last int64) ([]Embedding, error)
	// SaveEmbeddings stores them, unless the Revision has moved on.
	SaveEmbeddings(ctx context.Context, channel string, revision int64, embeddings []Embedding) error

	// ChannelsOf lists the channels that may hold something of a person's.
	ChannelsOf(ctx context.Context, person string) ([]string, error)
	// Erase removes what the erasure names from a channel, and all that was drawn
	// from it there or in the server's other channels. It raises the epoch of each
	// channel that it changed, and returns those.
	Erase(ctx context.Context, channel string, erasure Erasure) ([]string, error)

	Close() error
}
