// Package store defines what Omen keeps, and the interface that keeps it.
package store

import (
	"context"
	"errors"
	"math"
	"time"

	"omen/internal/i18n"
)

// End stands for the newest message in a range of sequence numbers.
const End = math.MaxInt64

var (
	// ErrStale refuses a write that was prepared before an erasure or correction.
	ErrStale = errors.New("the channel's memory changed meanwhile")
	// ErrInUse means that another process holds the store.
	ErrInUse = i18n.Errorf(i18n.Text{
		EN: "the store is in use by another Omen process",
		JA: "データストアは、ほかの Omen が使用中です",
	})
	// ErrFull refuses a persona past a server's limit.
	ErrFull = errors.New("the server has as many personas as it may")
	// ErrNotEmpty refuses a copy into a store that holds something.
	ErrNotEmpty = i18n.Errorf(i18n.Text{EN: "the target is not empty", JA: "コピー先が空ではありません"})
)

// ErrKey means that the store is encrypted with another key than the one given.
var ErrKey = i18n.Errorf(i18n.Text{
	EN: "the store is encrypted, and this is not its key",
	JA: "データストアは、別のキーで暗号化されています",
})

// Store keeps sessions and their memory. Each method is one transaction and is
// safe for concurrent use. A change function may run more than once.
type Store interface {
	// Session returns the place's session, or the one that it would start with.
	Session(ctx context.Context, place Place) (Session, error)
	// UpdateSession applies change to the place's session and stores it.
	UpdateSession(ctx context.Context, place Place, change func(*Session)) (Session, error)
	// Sessions returns the sessions of a server's channels. It takes a ServerKey.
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

	// Life returns the state of a persona's life in one server. It is empty until stored.
	Life(ctx context.Context, server, persona string) (Life, error)
	// UpdateLife applies change to a persona's life and stores it.
	UpdateLife(ctx context.Context, server, persona string, change func(*Life)) error

	// Personas returns a server's own personas, in the order of their ids.
	Personas(ctx context.Context, server string) ([]Persona, error)
	// Avatar returns nil for a persona that has none.
	Avatar(ctx context.Context, server, persona string) ([]byte, error)
	// SavePersona adds or replaces a persona, or removes it if it has no Card. It refuses
	// to add one to a server that has most already. A nil avatar keeps the old avatar.
	SavePersona(ctx context.Context, server string, persona Persona, avatar []byte, most int) error

	// Spend adds to the day's usage of a server and of the whole bot. Only the
	// latest day is kept.
	Spend(ctx context.Context, server string, usage Usage) error
	// Spent returns a day's usage of a server and of the whole bot.
	Spent(ctx context.Context, server, day string) (here, everywhere Usage, err error)

	// Hear stores the members' messages that it has not seen, which are then Pending.
	// If no conversation is open, they open one in the given language.
	Hear(ctx context.Context, place Place, lang string, messages []Message) (Session, error)
	// Answered notes that no message is Pending.
	Answered(ctx context.Context, channel string) error
	// Park keeps messages that wait for their turn, until Hear takes them.
	Park(ctx context.Context, place Place, messages []Message) error
	// Parked returns the parked messages, oldest first.
	Parked(ctx context.Context, channel string) ([]Message, error)
	// Unanswered returns the sessions that have Pending or parked messages.
	Unanswered(ctx context.Context) ([]Session, error)
	// SaveReply stores a persona's reply and returns it numbered, unless the Epoch
	// has moved on. A reply with no Seq is new; any other replaces its earlier state.
	SaveReply(ctx context.Context, channel string, epoch int64, reply Message) (Message, error)
	// Import adds past messages that it has not seen, outside the window and with
	// no summary due, and returns how many. Messages with the same Conversation form
	// one conversation. An open conversation ends first. A known id with another text is an error.
	Import(ctx context.Context, channel string, messages []Message) (int, error)
	// Edit replaces the text of a member's message, and erases what was made from the old
	// text, as Erasure.Edit does. It reports whether anything changed.
	Edit(ctx context.Context, channel, id, text string) (bool, error)
	// Message returns the message that people saw under this id. Its Seq is zero if
	// there is none.
	Message(ctx context.Context, channel, id string) (Message, error)
	// Messages returns the messages with first <= Seq <= last, oldest first.
	Messages(ctx context.Context, channel string, first, last int64) ([]Message, error)

	// Fold queues a summary of the messages up to last. They stay in the window until
	// the summary is written.
	Fold(ctx context.Context, channel string, last int64) error
	// EndConversation empties the window and makes its summary due.
	EndConversation(ctx context.Context, channel string) error
	// QuietChannels lists the open conversations in which nobody has spoken
	// after the given time.
	QuietChannels(ctx context.Context, since time.Time) ([]Place, error)

	// DueJobs lists the summaries that are due, each channel's oldest first.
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

	// Embeddings returns the embeddings of the messages with first <= Seq <= last.
	Embeddings(ctx context.Context, channel string, first, last int64) ([]Embedding, error)
	// SaveEmbeddings stores embeddings, unless the Revision has moved on.
	SaveEmbeddings(ctx context.Context, channel string, revision int64, embeddings []Embedding) error

	// ChannelsOf lists the channels that may hold something of a person's.
	ChannelsOf(ctx context.Context, person string) ([]string, error)
	// Erase removes what the erasure names from a channel, and all that was drawn
	// from it there or in the server's other channels. It returns the channels that it
	// changed, and raises the epoch of each, unless it only edited a message there.
	Erase(ctx context.Context, channel string, erasure Erasure) ([]string, error)

	// CopyTo copies everything, as of one moment, into an empty store that has the
	// same key, and reads it back to verify it.
	CopyTo(ctx context.Context, target Store, progress func(table string, rows int)) error
	// Whole returns an error if a copy into this store was interrupted.
	Whole(ctx context.Context) error

	Close() error
}
