// Package tables is the store, written once over ordered tables of bytes. A
// backend gives only transactions, so all of them forget and encrypt alike.
package tables

import "context"

// Table holds rows, each known by an owner and a key.
type Table struct {
	Name  string
	Shape Shape
	// Sealed marks one whose values are records. The rest are indexes of ids.
	Sealed bool
}

// Shape tells a backend how a table's rows are spread.
type Shape int

// The shapes.
const (
	// Single has one row for an owner, under no key.
	Single Shape = iota
	// Keyed has a few rows for an owner.
	Keyed
	// OfChannel has a channel for its owner, and may have very many rows.
	OfChannel
)

// Each comment gives the owner and key, and then the value.
var (
	meta     = Table{"meta", Single, false}    // name: the backend's own, or the proof of a key
	servers  = Table{"servers", Single, true}  // server: store.Server
	sessions = Table{"sessions", Single, true} // channel: store.Session
	usage    = Table{"usage", Single, true}    // server: store.Usage
	jobs     = Table{"jobs", Keyed, true}      // see jobKey: store.Job
	parked   = Table{"parked", Keyed, true}    // channel, message id: store.Message
	lives    = Table{"lives", Keyed, true}     // server, persona: store.Life
	personas = Table{"personas", Keyed, true}  // server, persona: its card
	avatars  = Table{"avatars", Keyed, true}   // server, persona: its picture

	open     = Table{"open", Single, false}     // channel: see openRow
	speaking = Table{"speaking", Single, false} // channel in which a persona may speak first
	members  = Table{"members", Keyed, false}   // server, channel
	people   = Table{"people", Keyed, false}    // person, channel

	messages   = Table{"messages", OfChannel, true}   // Seq: store.Message
	summaries  = Table{"summaries", OfChannel, true}  // last Seq: store.Summary
	facts      = Table{"facts", OfChannel, true}      // id: store.Fact
	embeddings = Table{"embeddings", OfChannel, true} // Seq: store.Embedding
	ids        = Table{"ids", OfChannel, false}       // message or post id: Seq
	echoed     = Table{"echoed", OfChannel, false}    // id of an unstored message: Seq of the first reply to echo it
	visitors   = Table{"visitors", OfChannel, false}  // person: the reverse of people
)

// IsSmall reports whether a table's rows are few, change often and hold no one's words,
// so that a backend may keep copies of them in RAM.
func (t Table) IsSmall() bool { return t == sessions || t == usage || t == lives }

// contents lists every table but meta.
var contents = []Table{
	servers, sessions, usage, jobs, parked, lives, personas, avatars, open, speaking, members, people,
	messages, summaries, facts, embeddings, ids, echoed, visitors,
}

// Backend runs transactions. It may run a function again after a passing fault, even
// if its commit went through unseen. To save round trips, Read and Update may also
// try a function on rows that they have guessed. Only the last run counts.
type Backend interface {
	// View sees one state of the tables throughout, and streams the rows that it scans.
	View(ctx context.Context, read func(Tx) error) error
	// Read is View for a function that has no effects, and whose rows all fit in RAM.
	Read(ctx context.Context, read func(Tx) error) error
	// Update returns once its writes are on disk.
	Update(ctx context.Context, write func(Tx) error) error
	Close() error
}

// Tx is a transaction. The bytes that it gives are good until it ends.
type Tx interface {
	// Lock keeps other updates that take the same name waiting until this one ends.
	Lock(name string) error
	// Get returns nil for a row that is not there.
	Get(t Table, owner string, key []byte) ([]byte, error)
	Put(t Table, row Row) error
	Delete(t Table, owner string, key []byte) error
	// Clear deletes all of an owner's rows.
	Clear(t Table, owner string) error
	// Scan visits rows in the order of owner and key. visit must not use the Tx.
	Scan(t Table, span Span, visit func(Row) error) error
	// Scrub asks that deleted bytes leave the disk.
	Scrub() error
}

// Row is one row of a table. Its Value is never empty.
type Row struct {
	Owner      string
	Key, Value []byte
}

// Span selects rows. The zero Span is the whole table, and the other fields need
// an Owner.
type Span struct {
	Owner string
	// From and To, if set, are the least and greatest keys.
	From, To []byte
	// Last, if set, takes only so many rows of an OfChannel table's end, backwards.
	Last int
}
