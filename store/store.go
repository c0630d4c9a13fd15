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
	// ErrStale refuses a write that was prepared before an erasure.
	ErrStale = errors.New("the channel's memory was erased meanwhile")
	// ErrInUse means that another process holds the store.
	ErrInUse = errors.New("the store is in use by another Omen process")
)

// Store keeps sessions and their memory. Each method is one transaction and is
// safe for concurrent use. A change function may run more than once.
type Store interface {
	// Session returns the place's session, or the one that it would start with.
	Session(ctx context.Context, place Place) (Session, error)
	// UpdateSession applies change to the place's session and stores it.
	UpdateSession(ctx context.Context, place Place, change func(*Session)) (Session, error)
	// Server returns a server's defaults, which are empty until set.
	Server(ctx context.Context, id string) (Server, error)
	UpdateServer(ctx context.Context, id string, change func(*Server)) (Server, error)

	// Hear stores members' messages and returns those that it had not seen. If
	// no conversation is open, they open one in the given language.
	Hear(ctx context.Context, place Place, lang string, messages []Message) (Session, []Message, error)
	// SaveReply stores a persona's reply and returns its Seq. A reply with no
	// Seq is new; any other replaces its earlier state.
	SaveReply(ctx context.Context, channel string, epoch int64, reply Message) (int64, error)
	// Messages returns those with first <= Seq <= last, oldest first.
	Messages(ctx context.Context, channel string, first, last int64) ([]Message, error)

	// Fold makes the summary of the messages up to last due. They stay in the
	// window until it is written.
	Fold(ctx context.Context, channel string, last int64) error
	// EndConversation empties the window and makes its summary due, unless
	// someone has spoken after quietSince. It reports whether one ended.
	EndConversation(ctx context.Context, channel string, quietSince time.Time) (bool, error)
	// QuietChannels lists the open conversations in which nobody has spoken
	// after the given time.
	QuietChannels(ctx context.Context, since time.Time) ([]string, error)

	// DueJobs lists the jobs that are due, each channel's oldest first.
	DueJobs(ctx context.Context, now time.Time) ([]Job, error)
	// PostponeJob counts a failed attempt and sets the time of the next.
	PostponeJob(ctx context.Context, job Job, until time.Time) error
	// FinishJob stores a job's summary. Messages of the job that the summary
	// does not reach stay due.
	FinishJob(ctx context.Context, job Job, summary Summary) error
	// Summaries returns a channel's latest summaries, oldest first. A limit of
	// zero returns all.
	Summaries(ctx context.Context, channel string, limit int) ([]Summary, error)

	// Erase removes a channel's conversation and memory, keeps its persona and
	// settings, and raises its epoch.
	Erase(ctx context.Context, channel string) error

	Close() error
}
