package store

import (
	"context"
	"encoding/json"
)

// Lorebooks keeps the lore that a server shares. Both of Omen's stores have these methods.
// With a Store that lacks them, there is no shared lore.
//
// Every change gives Server.Lore a new value. Erasing a whole channel takes the channel's
// books, and erasing a person there takes those of which they are the Author. A book also
// goes with its persona, and with its server.
type Lorebooks interface {
	// Lorebooks lists a server's books.
	Lorebooks(ctx context.Context, server string) ([]Lorebook, error)
	// LorebooksBy lists the books of which a person is the Author, in every server.
	LorebooksBy(ctx context.Context, person string) ([]Lorebook, error)
	// LorebookContents returns the content of each book, or nil for a book that is gone.
	LorebookContents(ctx context.Context, server string, ids []string) ([]json.RawMessage, error)
	// SaveLorebook stores a book of the place's server, in place of any with the same ID. admit
	// is given the server's books, and may refuse with an error. It may run more than once.
	SaveLorebook(ctx context.Context, place Place, book Lorebook, content json.RawMessage, admit func([]Lorebook) error) error
	// DropLorebook removes a book, if it is there.
	DropLorebook(ctx context.Context, server, id string) error
}

// Lorebook describes an imported file of lore, or one entry that a member wrote.
type Lorebook struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Server is a ServerKey. The store sets it.
	Server string `json:"server"`
	// Channel, if set, is that of the place where the book was saved. The book then applies only
	// there and in its threads.
	Channel string `json:"channel,omitempty"`
	// Persona, if set, is the id of the only persona who knows the book.
	Persona string `json:"persona,omitempty"`
	// Author is the member with whom the book is forgotten, if any.
	Author   string   `json:"author,omitempty"`
	Imported bool     `json:"imported,omitempty"`
	Size     LoreSize `json:"size"`
	// Version is the Server.Lore that the saving of the book gave. The store sets it.
	Version int64 `json:"version"`
}

// LoreSize has the measures of lore on which there are limits.
type LoreSize struct {
	Entries int `json:"entries"`
	Keys    int `json:"keys"`
	// Patterns is the size of the regular expressions, in characters.
	Patterns int `json:"patterns,omitempty"`
	Bytes    int `json:"bytes"`
}
