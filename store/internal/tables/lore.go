package tables

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"omen/store"
	"omen/store/internal/erasure"
)

// The server's lock guards these tables. It is taken after any channel's.
var (
	lorebooks         = records("lorebooks", Keyed, 2)         // server, id: store.Lorebook
	loreContents      = records("lore_contents", Keyed, 2)     // server, id: the book's entries
	lorebooksByPerson = index("lorebooks_by_person", Keyed, 2) // person, lorebookKey
)

func lorebookKey(book store.Lorebook) string { return book.Server + "\x00" + book.ID }

func dropLore(t *txn, c *channel, plan *erasure.Plan) (dropped bool) {
	if !plan.All && plan.Person == "" {
		return false
	}
	return t.dropLorebooks(c.ServerKey(), func(book store.Lorebook) bool {
		return book.Channel == c.Channel && (plan.All || book.Author == plan.Person)
	})
}

func (t *txn) lorebooks(server string) []store.Lorebook {
	return list[store.Lorebook](t, lorebooks, Span{Owner: server})
}

// dropLorebooks removes those of a server's books that are named, and reports whether there were any.
func (t *txn) dropLorebooks(server string, isNamed func(store.Lorebook) bool) (dropped bool) {
	t.lock("server " + server)
	for _, book := range t.lorebooks(server) {
		if isNamed(book) {
			dropped = true
			t.removeLorebook(book)
		}
	}
	if dropped {
		t.reviseLore(server)
	}
	return dropped
}

func (t *txn) removeLorebook(book store.Lorebook) {
	t.remove(lorebooks, book.Server, []byte(book.ID))
	t.remove(loreContents, book.Server, []byte(book.ID))
	if book.Author != "" {
		t.remove(lorebooksByPerson, book.Author, []byte(lorebookKey(book)))
	}
	t.scrub()
}

// reviseLore raises a server's lore version. It goes by the clock, so
// that a server that was erased never has an old version again.
func (t *txn) reviseLore(server string) (version int64) {
	return t.updateServer(server, func(s *store.Server) { s.Lore = max(s.Lore+1, time.Now().UnixNano()) }).Lore
}

func (s *Store) Lorebooks(ctx context.Context, server string) ([]store.Lorebook, error) {
	return read(ctx, s, func(t *txn) []store.Lorebook { return t.lorebooks(server) })
}

func (s *Store) LorebooksBy(ctx context.Context, person string) ([]store.Lorebook, error) {
	return read(ctx, s, func(t *txn) (books []store.Lorebook) {
		for _, key := range t.keys(lorebooksByPerson, person) {
			server, id, _ := strings.Cut(key, "\x00")
			books = append(books, get[store.Lorebook](t, lorebooks, server, []byte(id)))
		}
		return books
	})
}

func (s *Store) LorebookContents(ctx context.Context, server string, ids []string) ([]json.RawMessage, error) {
	return read(ctx, s, func(t *txn) (contents []json.RawMessage) {
		for _, id := range ids {
			contents = append(contents, get[json.RawMessage](t, loreContents, server, []byte(id)))
		}
		return contents
	})
}

func (s *Store) SaveLorebook(ctx context.Context, place store.Place, book store.Lorebook, content json.RawMessage, admit func([]store.Lorebook) error) error {
	book.Server = place.ServerKey()
	return s.update(ctx, func(t *txn) {
		if book.Channel != "" { // The session and the index lead an erasure to the book.
			t.save(t.channel(place))
			t.indexPerson(book.Author, place.Channel)
		}
		book.Version = t.reviseLore(book.Server)
		stored := t.lorebooks(book.Server)
		t.do(func() error { return admit(stored) })
		for _, old := range stored {
			if old.ID == book.ID {
				t.removeLorebook(old)
			}
		}
		t.put(lorebooks, book.Server, []byte(book.ID), book)
		t.put(loreContents, book.Server, []byte(book.ID), content)
		if book.Author != "" {
			t.mark(lorebooksByPerson, book.Author, lorebookKey(book))
		}
	})
}

func (s *Store) DropLorebook(ctx context.Context, server, id string) error {
	return s.update(ctx, func(t *txn) {
		t.dropLorebooks(server, func(book store.Lorebook) bool { return book.ID == id })
	})
}
