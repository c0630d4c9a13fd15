package lore

import (
	"encoding/json"
	"slices"

	"omen/agent/internal/intake"
	"omen/agent/internal/lorebook"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/i18n"
)

// This file turns the entries of a file into Content.

const (
	// MaxName is the greatest length of a book's name or an entry's title, in characters.
	MaxName = 80
	// maxListed bounds an entry's groups, and the characters of its filter.
	maxListed = 50
)

var (
	noEntries     = i18n.Text{EN: "the lorebook has no entries", JA: "ロアブックに項目がありません"}
	noUsableEntry = i18n.Text{
		EN: "none of the lorebook's %d entries can be used: each is disabled, or has no `content` or no keys",
		JA: "ロアブックの%d件の項目は、どれも使えません。無効になっているか、`content` またはキーがありません",
	}
	tooManyListed = i18n.Text{EN: "an entry names more than %d groups or characters", JA: "グループまたはキャラクターの指定が%d個を超える項目があります"}
	tooMuchText   = i18n.Text{EN: "the lorebook has more than %d MiB of text", JA: "ロアブックの本文が %d MiB を超えています"}
)

// Book is the result of reading a file.
type Book struct {
	// Name is empty if the file gives none.
	Name string
	Content
	Omissions Omissions
}

// Read reads SillyTavern's World Info, a lorebook_v3 or a bare character_book. Its error is
// an intake.Fault.
func Read(file []byte) (*Book, error) {
	found, err := findBook(file)
	if err != nil {
		return nil, err
	}
	// World Info leaves recursion to SillyTavern's own settings, where it is on by default.
	isWorldInfo := found.Entries[0] == '{'
	isRecursive := isWorldInfo
	if found.Recursive != nil {
		isRecursive = bool(*found.Recursive)
	}
	book := &Book{Name: nameIn(found.Name), Content: Content{
		Depth:     lorebook.Count(found.Depth),
		Budget:    lorebook.Count(found.Budget),
		Recursive: isRecursive,
	}}
	items := lorebook.ListedOrNumbered(found.Entries)
	var spent spending
	for _, item := range items {
		if err := book.readEntry(item, &spent); err != nil {
			return nil, err
		}
	}
	switch {
	case len(items) == 0:
		return nil, intake.Faultf(noEntries)
	case len(book.Entries) == 0:
		return nil, intake.Faultf(noUsableEntry, len(items))
	}
	return book, nil
}

// spending is what the entries so far have used of the limits.
type spending struct{ keys, bytes int }

func (b *Book) readEntry(item json.RawMessage, spent *spending) error {
	var e lorebook.EntryJSON
	json.Unmarshal(item, &e) // A field of the wrong type is left empty.
	if !e.IsEnabled() {
		b.Omissions.skip(disabled)
		return nil
	}
	spent.keys += len(e.AllKeys())
	spent.bytes += len(e.Content)
	switch {
	case spent.keys > lorebook.MaxKeys:
		return intake.Faultf(lorebook.TooManyKeys, lorebook.MaxKeys)
	case spent.bytes > maxScopeBytes:
		return intake.Faultf(tooMuchText, maxScopeBytes>>20)
	}

	s := settingsOf(item)
	entry := Entry{Title: s.title(), Text: e.Text(), Trigger: e.Trigger(), Rules: s.rules()}
	decorators := e.Decorators()
	isForced := slices.Contains(decorators, activate)
	isSuppressed := !isForced && slices.Contains(decorators, dontActivate)
	entry.Constant = entry.Constant || isForced
	if !s.has("order") && !s.has("insertionorder") {
		entry.Order = DefaultOrder
	}
	if !s.has("priority") { // SillyTavern then keeps the higher order when room is short.
		entry.Priority = entry.Order
	}

	switch {
	case len(entry.Groups) > maxListed || len(entry.Characters) > maxListed:
		return intake.Faultf(tooManyListed, maxListed)
	case e.Probability() <= 0 || isSuppressed:
		b.Omissions.skip(disabled)
	case entry.Text == "":
		b.Omissions.skip(empty)
	case entry.Keys == nil && !entry.Constant:
		b.Omissions.skip(keyless)
	default:
		b.Entries = append(b.Entries, entry)
		b.Omissions.ignoreUnused(entry, s, decorators)
	}
	return nil
}

// These are the two decorators that SillyTavern obeys.
const (
	activate     = "@@activate"
	dontActivate = "@@dont_activate"
)

// nameIn returns a JSON string as a name, or "" for any other value.
func nameIn(value json.RawMessage) string {
	var text string
	json.Unmarshal(value, &text)
	return CleanName(text)
}

// CleanName returns a name on one line, and no longer than MaxName.
func CleanName(name string) string {
	name = name[:min(len(name), 100*MaxName)] // A huge name is not worth tidying whole.
	return clip.To(persona.OneLine(name), MaxName)
}
