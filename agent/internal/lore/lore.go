// Package lore has the lore that a server shares: it reads World Info files, bounds what
// is stored, and keeps the stored books ready for turns to search.
package lore

import (
	"encoding/json"
	"strings"

	"omen/agent/internal/lorebook"
	"omen/agent/persona"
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
	book := &lorebook.Book{
		Entries:        make([]lorebook.Entry, len(c.Entries)),
		Depth:          c.Depth,
		Recursive:      c.Recursive,
		RecursionBytes: recursionBytes,
	}
	for i, entry := range c.Entries {
		book.Entries[i] = lorebook.CompileShared(entry.Trigger, entry.Rules, entry.Text)
	}
	return book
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
