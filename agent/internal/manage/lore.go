package manage

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"omen/agent/internal/chat"
	"omen/agent/internal/lore"
	"omen/agent/internal/lorebook"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/spelling"
	"omen/store"
)

// maxLoreText is the greatest length of an added entry, in characters.
const maxLoreText = 4000

var (
	noLoreText    = i18n.Text{EN: "the entry has no text", JA: "本文がありません"}
	longLoreText  = i18n.Text{EN: "an entry may have %d characters", JA: "1件の本文は%d文字までです"}
	unreadableKey = i18n.Text{EN: "the key %s is not a regular expression that Go can read", JA: "キー %s は、Go では読めない正規表現です"}
	loreNameTaken = i18n.Text{
		EN: "there is already an entry named **%s**. Give that as `name` to replace it, or another name to keep both",
		JA: "**%s** という項目がもうあります。置き換えるには同じ名前を、両方残すには別の名前を `name` に指定してください",
	}
)

// Lore keeps the shared lore of the server of a chat.State. It refuses bad input with a persona.Fault.
type Lore struct {
	Store store.Lorebooks
}

// LoreScope says who knows some lore. The zero scope is every persona, in the state's channel.
type LoreScope struct {
	WholeServer bool
	// Persona is an id, or empty for every persona.
	Persona string
}

// SavedLore is the outcome of saving a book or an entry.
type SavedLore struct {
	store.Lorebook
	// Replaced is set if it took the place of lore of the same name and scope.
	Replaced bool
	// Budget is as in lore.Content.
	Budget    int
	Omissions lore.Omissions
}

// LoreFile is an uploaded lorebook.
type LoreFile struct {
	// Name is what the member calls the book. Without one, the book is named after its file.
	Name     string
	FileName string
	Data     []byte
}

// copyNumber matches what a browser adds to the name of a file that it downloads again.
var copyNumber = lazyregexp.New(`[ _]?\(\d+\)$`)

// Import stores a lorebook. In a server it belongs to the server, as a character does, and
// only in a DM is it forgotten with the member.
func (m Lore) Import(ctx context.Context, s chat.State, scope LoreScope, member string, file LoreFile) (SavedLore, error) {
	read, err := lore.Read(file.Data)
	if err != nil {
		return SavedLore{}, err
	}
	stem := copyNumber.ReplaceAllString(strings.TrimSuffix(file.FileName, path.Ext(file.FileName)), "")
	book := newLorebook(s, scope, cmp.Or(lore.CleanName(file.Name), lore.CleanName(stem), read.Name, "World Info"), true)
	if s.Session.Server == "" {
		book.Author = member
	}
	content, size, unreadable, err := read.Encode()
	if err != nil {
		return SavedLore{}, err
	}
	book.Size = size
	read.Omissions.NoteUnreadableKeys(unreadable)
	replaced, err := m.save(ctx, s, book, content, true)
	return SavedLore{Lorebook: book, Replaced: replaced, Budget: read.Budget, Omissions: read.Omissions}, err
}

// LoreEntry is an entry as a member types it.
type LoreEntry struct {
	// Name may be empty. Only an entry that is given its name replaces another.
	Name string
	// Keys are separated by commas. An entry without any is constant.
	Keys string
	Text string
}

// typedKey matches a regular expression, which may have commas in it, or else all up to a comma.
var typedKey = lazyregexp.New(`\s*(/(?:\\.|[^/\\])+/[gimsuy]*|[^,，、]+)\s*(?:[,，、]|$)`)

// Add stores one entry that a member has written.
func (m Lore) Add(ctx context.Context, s chat.State, scope LoreScope, member string, typed LoreEntry) (SavedLore, error) {
	entry := lore.Entry{Text: persona.Tidy(typed.Text), Trigger: lorebook.Trigger{Order: lore.DefaultOrder, Priority: lore.DefaultOrder}}
	switch {
	case entry.Text == "":
		return SavedLore{}, fault(noLoreText)
	case utf8.RuneCountInString(entry.Text) > maxLoreText:
		return SavedLore{}, fault(longLoreText, maxLoreText)
	}
	for _, match := range typedKey.FindAllStringSubmatch(typed.Keys, -1) {
		if key := persona.OneLine(match[1]); key != "" {
			entry.Keys = append(entry.Keys, key)
		}
	}
	entry.Constant = entry.Keys == nil
	content, size, unreadable, err := lore.Content{Entries: []lore.Entry{entry}}.Encode()
	if err != nil {
		return SavedLore{}, err
	}
	if unreadable != nil {
		return SavedLore{}, fault(unreadableKey, lore.CleanName(unreadable[0]))
	}

	given := lore.CleanName(typed.Name)
	book := newLorebook(s, scope, cmp.Or(given, defaultName(entry)), false)
	book.Author = member
	book.Size = size
	replaced, err := m.save(ctx, s, book, content, given != "")
	return SavedLore{Lorebook: book, Replaced: replaced}, err
}

func defaultName(entry lore.Entry) string {
	const openingLength = 30
	if entry.Constant {
		return clip.To(lore.CleanName(entry.Text), openingLength)
	}
	return lore.CleanName(entry.Keys[0])
}

// newLorebook makes the id from the scope and the name, so that saving again replaces. An
// added entry never replaces an imported book.
func newLorebook(s chat.State, scope LoreScope, name string, imported bool) store.Lorebook {
	book := store.Lorebook{Name: name, Persona: scope.Persona, Imported: imported}
	if !scope.WholeServer || s.Session.Server == "" {
		book.Channel = s.Session.Channel
	}
	identity := fmt.Appendf(nil, "%q %q %q %t", book.Channel, book.Persona, foldName(name), imported)
	book.ID = fmt.Sprintf("%.8x", sha256.Sum256(identity))
	return book
}

// foldName takes an underscore for a space, as Discord writes one for the other in a file's name.
func foldName(name string) string { return cmp.Or(spelling.Fold(name), name) }

func (m Lore) save(ctx context.Context, s chat.State, book store.Lorebook, content []byte, mayReplace bool) (replaced bool, _ error) {
	err := m.Store.SaveLorebook(ctx, s.Session.Place, book, content, func(stored []store.Lorebook) error {
		replaced = slices.ContainsFunc(stored, func(other store.Lorebook) bool { return other.ID == book.ID })
		if replaced && !mayReplace {
			return fault(loreNameTaken, book.Name)
		}
		return lore.CheckRoom(book, stored)
	})
	return replaced, err
}

// List returns the lore that any persona knows in the state's channel, the narrowest scope first.
func (m Lore) List(ctx context.Context, s chat.State) ([]store.Lorebook, error) {
	return m.listIn(ctx, s.Session.Place)
}

func (m Lore) listIn(ctx context.Context, place store.Place) ([]store.Lorebook, error) {
	books, err := m.Store.Lorebooks(ctx, place.ServerKey())
	books = slices.DeleteFunc(books, func(book store.Lorebook) bool { return !lore.AppliesIn(book, place) })
	slices.SortFunc(books, func(a, b store.Lorebook) int {
		return cmp.Or(lore.Breadth(a)-lore.Breadth(b), cmp.Compare(a.Persona, b.Persona), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return books, err
}

// Find returns the books of List that have a name or an id.
func (m Lore) Find(ctx context.Context, s chat.State, name string) ([]store.Lorebook, error) {
	books, err := m.List(ctx, s)
	folded := foldName(lore.CleanName(name))
	return slices.DeleteFunc(books, func(book store.Lorebook) bool { return book.ID != name && foldName(book.Name) != folded }), err
}

// WrittenBy returns the lore that would be forgotten with a member, in every server.
func (m Lore) WrittenBy(ctx context.Context, member string) ([]store.Lorebook, error) {
	return m.Store.LorebooksBy(ctx, member)
}

// Entries returns a book's entries.
func (m Lore) Entries(ctx context.Context, book store.Lorebook) ([]lore.Entry, error) {
	contents, err := lore.ContentsOf(ctx, m.Store, book.Server, book.ID)
	if err != nil {
		return nil, err
	}
	return contents[0].Entries, nil
}

// ArchivedLore is a book with its entries.
type ArchivedLore struct {
	store.Lorebook
	Content lore.Content `json:"content"`
}

// archive returns the books that apply in a place, in full.
func (m Lore) archive(ctx context.Context, place store.Place) ([]ArchivedLore, error) {
	books, err := m.listIn(ctx, place)
	if err != nil {
		return nil, err
	}
	var archived []ArchivedLore
	for _, book := range books {
		contents, err := lore.ContentsOf(ctx, m.Store, book.Server, book.ID)
		if err != nil {
			return nil, err
		}
		archived = append(archived, ArchivedLore{book, contents[0]})
	}
	return archived, nil
}

// Delete removes a book or an added entry.
func (m Lore) Delete(ctx context.Context, book store.Lorebook) error {
	return m.Store.DropLorebook(ctx, book.Server, book.ID)
}
