package store

import (
	"context"
	"encoding/json"
)

// MaxReports is how many reports a channel keeps. A new report pushes out the oldest.
const MaxReports = 20

// Reports keeps an account of how each recent reply came about. Both of Omen's stores have these
// methods. With a Store that lacks them, no reply has a report.
//
// A report must hold no one's words, only Pointers to them. It belongs to one take of a reply,
// and is erased with that take.
type Reports interface {
	// SaveReportedReply is SaveReply, and in the same write gives the reply's chosen take a report.
	SaveReportedReply(ctx context.Context, channel string, epoch int64, reply Message, report json.RawMessage) (Message, error)
	// Report returns a reply, and the report of its chosen take or nil. The reply's Seq is zero if it is gone.
	Report(ctx context.Context, channel string, seq int64) (Reported, json.RawMessage, error)
	// RecentlyReported lists the newest replies that have a report, the newest first. They are those
	// of one server, or with "" those of all servers. It never lists a DM.
	RecentlyReported(ctx context.Context, server string, limit int) ([]Reported, error)
	// Follow returns the record of each pointer.
	Follow(ctx context.Context, pointers []Pointer) ([]Pointed, error)
}

// Reported is a reply, and where it was said.
type Reported struct {
	Place Place
	Reply Message
}

// Pointer names a message, a summary or a fact as it was when a prompt was built. One of the
// three numbers is set.
type Pointer struct {
	Channel string `json:"channel,omitempty"`
	// Message is a Seq, Summary is the Last of a summary, and Fact is an ID.
	Message int64 `json:"message,omitempty"`
	Summary int64 `json:"summary,omitempty"`
	Fact    int64 `json:"fact,omitempty"`
	// Revision is the channel's as the record was read.
	Revision int64 `json:"revision,omitempty"`
	// Unix, unless it is zero, is the record's Time in seconds. A channel that has been deleted
	// and begun again gives out its numbers anew.
	Unix int64 `json:"unix,omitempty"`
}

// Pointed is the record of a Pointer. All its fields are nil if the record has been erased or replaced.
type Pointed struct {
	Message *Message
	Summary *Summary
	Fact    *Fact
}
