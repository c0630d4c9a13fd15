// Package tables is the store, written once over ordered tables of bytes. A
// backend gives only transactions, so all of them forget and encrypt alike.
package tables

import "context"

// Table holds rows, each known by an owner and a key.
type Table struct {
	Name  string
	Shape Shape
	// Sealed marks a table whose values are records. The rest are indexes of ids.
	Sealed bool
	// Format is the first format of the store that has the table.
	Format int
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

// Each comment gives the owner and key, and then the value. A table may also be declared
// in the file of the methods that use it.
var (
	meta     = Table{Name: "meta", Shape: Single, Format: 1} // name: a backend's setting, the proof of a key, or the mark of an unfinished copy
	servers  = records("servers", Single, 1)                 // server: store.Server
	sessions = records("sessions", Single, 1)                // channel: store.Session
	usage    = records("usage", Single, 1)                   // server: store.Usage
	jobs     = records("jobs", Keyed, 1)                     // channel, last Seq: store.Job, for a summary
	parked   = records("parked", Keyed, 1)                   // channel, message id: store.Message
	lives    = records("lives", Keyed, 1)                    // server, persona: store.Life
	personas = records("personas", Keyed, 1)                 // server, persona: its card
	avatars  = records("avatars", Keyed, 1)                  // server, persona: its picture

	openConversations  = index("open", Single, 1)     // channel: see openRow
	speakFirstChannels = index("speaking", Single, 1) // channel in which a persona may speak first
	channelsByServer   = index("members", Keyed, 1)   // server, channel
	channelsByPerson   = index("people", Keyed, 1)    // person, channel

	messages        = records("messages", OfChannel, 1)   // Seq: store.Message
	summaries       = records("summaries", OfChannel, 1)  // last Seq: store.Summary
	facts           = records("facts", OfChannel, 1)      // id: store.Fact
	embeddings      = records("embeddings", OfChannel, 1) // Seq: store.Embedding
	ids             = index("ids", OfChannel, 1)          // message or post id: Seq
	echoed          = index("echoed", OfChannel, 1)       // id of an unstored message: Seq of the first reply to echo it
	peopleByChannel = index("visitors", OfChannel, 1)     // person: the reverse of channelsByPerson
)

// IsCacheable reports whether a table's rows are few, change often and hold no one's words,
// so that a backend may keep copies of them in RAM.
func (t Table) IsCacheable() bool {
	return t == sessions || t == usage || t == lives || t == jobsBySubject
}

// dataTables has every table but meta. Copying, encrypting and migrating all go by it.
var dataTables []Table

// records declares a table of sealed records. format is the first format of the store that has it.
func records(name string, shape Shape, format int) Table {
	return declare(Table{Name: name, Shape: shape, Sealed: true, Format: format})
}

// index declares a table that holds only ids, and so is not sealed.
func index(name string, shape Shape, format int) Table {
	return declare(Table{Name: name, Shape: shape, Format: format})
}

func declare(t Table) Table {
	dataTables = append(dataTables, t)
	return t
}

// ByFormat returns the tables that each format brings in, from format 1 on. Its length
// is the current format.
func ByFormat() (formats [][]Table) {
	for _, t := range append([]Table{meta}, dataTables...) {
		for len(formats) < t.Format {
			formats = append(formats, nil)
		}
		formats[t.Format-1] = append(formats[t.Format-1], t)
	}
	return formats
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
