package lore

import (
	"omen/agent/internal/intake"
	"omen/agent/internal/lorebook"
	"omen/internal/i18n"
	"omen/store"
)

// This file bounds the lore that a server stores.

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
	return store.LoreSize{
		Entries:  a.Entries + b.Entries,
		Keys:     a.Keys + b.Keys,
		Patterns: a.Patterns + b.Patterns,
		Bytes:    a.Bytes + b.Bytes,
	}
}
