package lore

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/lorebook"
	"omen/store"
)

const (
	// keptFor is how long a server's unused books stay in RAM.
	keptFor = 10 * time.Minute
	// maxKeptBytes bounds the books in RAM. It is more than one server can have.
	maxKeptBytes = 128 << 20
)

// Source is the part of store.Lorebooks that reads a server's books.
type Source interface {
	Lorebooks(ctx context.Context, server string) ([]store.Lorebook, error)
	LorebookContents(ctx context.Context, server string, ids []string) ([]json.RawMessage, error)
}

// Library keeps the books that turns have needed, compiled. Each turn reads its server's
// version of the lore with the channel's state, so no process uses a book that another has
// changed. It is safe for concurrent use.
type Library struct {
	Store Source
	Now   func() time.Time

	mu      sync.Mutex
	shelves map[string]*shelf
}

// shelf has one server's books.
type shelf struct {
	// used and bytes are guarded by the Library's lock.
	used  time.Time
	bytes int

	// mu is held while books are read, so that channels do not each compile the same book.
	mu      sync.Mutex
	version int64
	books   []*Shelved
}

// Shelved is a stored book that is ready to be searched.
type Shelved struct {
	store.Lorebook
	// Budget is as in Content.
	Budget int
	// Compiled is nil until a turn has needed the book.
	Compiled *lorebook.Book
}

// For returns the books that the persona who speaks knows in a place, the narrowest scope first.
func (l *Library) For(ctx context.Context, s chat.State) ([]*Shelved, error) {
	if s.Server.Lore == 0 {
		return nil, nil
	}
	server := s.Session.ServerKey()
	shelf := l.shelfOf(server)
	shelf.mu.Lock()
	defer shelf.mu.Unlock()
	if shelf.version < s.Server.Lore {
		stored, err := l.Store.Lorebooks(ctx, server)
		if err != nil {
			return nil, err
		}
		shelf.restock(stored, s.Server.Lore)
	}
	var known []*Shelved
	for _, book := range shelf.books {
		if AppliesIn(book.Lorebook, s.Session.Place) && (book.Persona == "" || book.Persona == s.Persona.ID) {
			known = append(known, book)
		}
	}
	err := l.compile(ctx, server, known)
	l.resize(shelf, shelf.ram())
	return known, err
}

func (l *Library) shelfOf(server string) *shelf {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shelves == nil {
		l.shelves = map[string]*shelf{}
	}
	if l.shelves[server] == nil {
		l.shelves[server] = &shelf{}
	}
	l.shelves[server].used = l.Now()
	return l.shelves[server]
}

// restock keeps the compiled books that have not changed.
func (s *shelf) restock(stored []store.Lorebook, version int64) {
	old := map[store.Lorebook]*Shelved{}
	for _, book := range s.books {
		old[book.Lorebook] = book
	}
	s.books = nil
	for _, book := range stored {
		s.books = append(s.books, cmp.Or(old[book], &Shelved{Lorebook: book}))
	}
	slices.SortFunc(s.books, func(a, b *Shelved) int {
		return cmp.Or(Breadth(a.Lorebook)-Breadth(b.Lorebook), cmp.Compare(a.Version, b.Version))
	})
	s.version = version
}

// compile reads those of the books that have not been needed before.
func (l *Library) compile(ctx context.Context, server string, books []*Shelved) error {
	var missing []*Shelved
	var ids []string
	for _, book := range books {
		if book.Compiled == nil {
			missing = append(missing, book)
			ids = append(ids, book.ID)
		}
	}
	if missing == nil {
		return nil
	}
	contents, err := ContentsOf(ctx, l.Store, server, ids...)
	for i, content := range contents {
		missing[i].Budget = content.Budget
		missing[i].Compiled = content.compile()
	}
	return err
}

// ContentsOf reads stored books. A book that has just been deleted has no entries.
func ContentsOf(ctx context.Context, s Source, server string, ids ...string) ([]Content, error) {
	stored, err := s.LorebookContents(ctx, server, ids)
	if err != nil {
		return nil, err
	}
	contents := make([]Content, len(ids))
	for i, data := range stored {
		if data == nil {
			continue
		}
		if err := json.Unmarshal(data, &contents[i]); err != nil {
			return nil, fmt.Errorf("read the lorebook %s: %w", ids[i], err)
		}
	}
	return contents, nil
}

// ramOf estimates the bytes that a compiled book holds.
func ramOf(size store.LoreSize) int {
	const perEntry, perKey, perPatternCharacter = 350, 250, 200
	return size.Bytes + size.Entries*perEntry + size.Keys*perKey + size.Patterns*perPatternCharacter
}

// ram estimates the bytes that a shelf holds. The shelf's lock must be held.
func (s *shelf) ram() int {
	const perListedBook = 500
	bytes := len(s.books) * perListedBook
	for _, book := range s.books {
		if book.Compiled != nil {
			bytes += ramOf(book.Size)
		}
	}
	return bytes
}

// resize records the size of a shelf, and makes room if the shelf has grown.
func (l *Library) resize(s *shelf, bytes int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	hasGrown := bytes > s.bytes
	s.bytes = bytes
	if hasGrown {
		l.evict()
	}
}

// evict frees the shelves that have gone unused the longest, until the rest fit. The
// Library's lock must be held.
func (l *Library) evict() {
	latestFirst := func(a, b string) int { return l.shelves[b].used.Compare(l.shelves[a].used) }
	total := 0
	for _, server := range slices.SortedFunc(maps.Keys(l.shelves), latestFirst) {
		total += l.shelves[server].bytes
		if total > maxKeptBytes {
			delete(l.shelves, server)
		}
	}
}

// DropUnused frees the books of servers that have been quiet for a while.
func (l *Library) DropUnused() {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.Now()
	maps.DeleteFunc(l.shelves, func(_ string, s *shelf) bool { return now.Sub(s.used) > keptFor })
}
