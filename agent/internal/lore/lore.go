// Package lore has the lore that a server shares: it reads World Info files, bounds what
// is stored, and keeps the stored books ready for turns to search.
package lore

import (
	"encoding/json"
	"strings"

	"omen/agent/internal/intake"
	"omen/agent/internal/lorebook"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/store"
)

// Content is a book as it is stored.
type Content struct {
	Entries   []Entry `json:"entries"`
	Depth     int     `json:"depth,omitempty"`
	Recursive bool    `json:"recursive,omitempty"`
	// Budget is the most tokens that the book may take in a prompt, unless it is zero.
	Budget int `json:"budget,omitempty"`
}

// Entry is one entry of a stored book.
type Entry struct {
	// Title is for lists, and never reaches a prompt.
	Title string `json:"title,omitempty"`
	Text  string `json:"text"`
	lorebook.Trigger
	lorebook.Rules
}

// DefaultOrder is the order and the priority of an entry that gives none, as in SillyTavern.
const DefaultOrder = 100

// longName stands for any name while keys are measured.
var longName = strings.Repeat("名", 20)

// Encode returns the bytes to store, their size, and the keys that are regular expressions
// which Go cannot read. It refuses keys past the limits with an intake.Fault.
func (c Content) Encode() (data json.RawMessage, size store.LoreSize, unreadable []string, _ error) {
	var cost lorebook.KeyCost
	fill := func(key string) string {
		if !lorebook.MayHaveMacro(key) {
			return key
		}
		// Such a key is compiled at every turn, so it is charged as a regular expression is.
		cost.PatternSize += len(key)
		if cost.PatternSize > lorebook.MaxPatternSize {
			return key // Add is about to refuse it.
		}
		return persona.Macros{Char: longName, User: longName}.Fill(key)
	}
	for _, entry := range c.Entries {
		if err := cost.Add(entry.Trigger, fill); err != nil {
			return nil, size, nil, err
		}
	}
	data, err := json.Marshal(c)
	size = store.LoreSize{Entries: len(c.Entries), Keys: cost.Keys, Patterns: cost.PatternSize, Bytes: len(data)}
	return data, size, cost.Unreadable, err
}

// recursionBytes is about a thousand tokens. The lore that so much lore refers to fills most prompts.
const recursionBytes = 4 << 10

func (c Content) compile() *lorebook.Book {
	book := &lorebook.Book{Entries: make([]lorebook.Entry, len(c.Entries)), Depth: c.Depth, Recursive: c.Recursive, RecursionBytes: recursionBytes}
	for i, entry := range c.Entries {
		book.Entries[i] = lorebook.CompileShared(entry.Trigger, entry.Rules, entry.Text)
	}
	return book
}

// A scope is the books that have the same channel and the same persona. The limits on a scope
// bound the work of a turn, and those on a server bound its RAM.
const (
	maxScopeEntries = 10_000
	maxScopeBytes   = 8 << 20
	// serverScopes is how many full scopes a server may have.
	serverScopes = 4
	maxBooks     = 1000
)

var (
	scopeFull = i18n.Text{
		EN: "the lore of one channel, one character or the whole server may have %d entries, %d keys, %d characters of regular expressions, and %d MiB in all",
		JA: "1つのチャンネル、1人のキャラクター、サーバー全体のロアは、それぞれ項目%d件、キー%d個、正規表現%d文字、合計 %d MiB までです",
	}
	serverFull = i18n.Text{
		EN: "all of a server's lore together may have %d entries, %d keys, %d characters of regular expressions, and %d MiB",
		JA: "1サーバーのロアは、すべて合わせて項目%d件、キー%d個、正規表現%d文字、%d MiB までです",
	}
	tooManyBooks = i18n.Text{EN: "a server may have %d books and added entries", JA: "1サーバーのロアブックと追加した項目は、合わせて%d件までです"}
)

// CheckRoom returns an intake.Fault if a book does not fit beside a server's stored books.
// The book that it replaces does not count.
func CheckRoom(book store.Lorebook, stored []store.Lorebook) error {
	inScope, inServer := book.Size, book.Size
	count := 1
	for _, other := range stored {
		if other.ID == book.ID {
			continue
		}
		count++
		inServer = sum(inServer, other.Size)
		if other.Channel == book.Channel && other.Persona == book.Persona {
			inScope = sum(inScope, other.Size)
		}
	}
	if count > maxBooks {
		return intake.Faultf(tooManyBooks, maxBooks)
	}
	if err := checkSize(inScope, 1, scopeFull); err != nil {
		return err
	}
	return checkSize(inServer, serverScopes, serverFull)
}

func checkSize(size store.LoreSize, scopes int, full i18n.Text) error {
	most := store.LoreSize{
		Entries:  scopes * maxScopeEntries,
		Keys:     scopes * lorebook.MaxKeys,
		Patterns: scopes * lorebook.MaxPatternSize,
		Bytes:    scopes * maxScopeBytes,
	}
	if size.Entries > most.Entries || size.Keys > most.Keys || size.Patterns > most.Patterns || size.Bytes > most.Bytes {
		return intake.Faultf(full, most.Entries, most.Keys, most.Patterns, most.Bytes>>20)
	}
	return nil
}

func sum(a, b store.LoreSize) store.LoreSize {
	return store.LoreSize{Entries: a.Entries + b.Entries, Keys: a.Keys + b.Keys, Patterns: a.Patterns + b.Patterns, Bytes: a.Bytes + b.Bytes}
}

// AppliesIn reports whether a book of a place's server is known there, to any persona.
func AppliesIn(book store.Lorebook, place store.Place) bool {
	return book.Channel == "" || book.Channel == place.Channel || book.Channel == place.Parent
}

// Breadth ranks books from the narrowest scope to the whole server.
func Breadth(book store.Lorebook) (rank int) {
	if book.Channel == "" {
		rank += 2
	}
	if book.Persona == "" {
		rank++
	}
	return rank
}
