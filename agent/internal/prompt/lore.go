package prompt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"omen/agent/internal/lore"
	"omen/agent/internal/lorebook"
	"omen/agent/internal/mark"
	"omen/agent/internal/report"
	"omen/agent/memory"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/store"
)

var loreHeading = i18n.Text{EN: "What you know:", JA: "あなたが知っていること："}

// Lore has the entries that a turn has called up for one persona, the most important first.
type Lore struct {
	Of *persona.Persona
	// Constant entries go in the system message, and Triggered ones beside the newest message.
	Constant  []LoreEntry
	Triggered []LoreEntry
}

// LoreEntry is an entry, and the shared book that it is from. Book is nil for the persona's own lore.
type LoreEntry struct {
	lorebook.Hit
	Book *lore.Shelved
}

// loreSpending has the tokens that each book has taken, and under nil those of the persona's own lore.
type loreSpending map[*lore.Shelved]int

// lorePiece is an entry as a prompt has it.
type lorePiece struct {
	LoreEntry
	text string
}

// loreSection also returns the entries that a member wrote, as lines.
func (b *builder) loreSection(entries []LoreEntry, macros persona.Macros, tokens int, spent loreSpending) (text string, shown []memory.Line) {
	var texts []string
	for _, piece := range b.fitLore(b.fillLore(entries, macros), tokens, spent) {
		texts = append(texts, piece.text)
		b.record(lorePart(piece.LoreEntry), b.room.Tokens(piece.text))
		if line := b.lineOf(piece); line != nil {
			shown = append(shown, *line)
		}
	}
	return section(loreHeading.In(b.lang), texts), shown
}

// mostLoreTried bounds the work of a message that triggers a great part of a large book.
const mostLoreTried = 1000

// fillLore gives each text once, as a card and a shared book often have the same entries.
func (b *builder) fillLore(entries []LoreEntry, macros persona.Macros) (pieces []lorePiece) {
	isTaken := map[string]bool{"": true}
	for i, entry := range entries {
		if entry.Book != nil && i >= mostLoreTried {
			b.recordGroup(report.Lore, report.Cut, 1, 0) // Measuring it would be the work that is to be spared.
			continue
		}
		text := strings.TrimSpace(macros.Fill(entry.Text.In(b.lang)))
		if entry.Book != nil { // This comes last, as macros could put markup together.
			text = mark.Text(text)
		}
		if !isTaken[text] {
			isTaken[text] = true
			pieces = append(pieces, lorePiece{entry, text})
		}
	}
	return pieces
}

// fitLore takes the pieces that fit both the tokens and what is left of their books' budgets,
// and returns them in order. It adds what they take to spent.
func (b *builder) fitLore(pieces []lorePiece, tokens int, spent loreSpending) (taken []lorePiece) {
	tokens -= b.room.Tokens(loreHeading.In(b.lang)) + 2
	for _, piece := range pieces {
		budget := b.Persona.LoreBudget
		if piece.Book != nil {
			budget = piece.Book.Budget
		}
		cost := b.room.Tokens(piece.text) + 1
		if cost <= tokens && (budget == 0 || spent[piece.Book]+cost <= budget) {
			taken = append(taken, piece)
			tokens -= cost
			spent[piece.Book] += cost
			continue
		}
		b.recordIf(false, lorePart(piece.LoreEntry), cost)
		if budget == 0 && piece.Book == nil { // With a budget, the author expects some to be left out.
			b.warn("the persona's lore does not all fit the model's context")
		}
	}
	slices.SortStableFunc(taken, func(a, b lorePiece) int { return cmp.Compare(a.Order, b.Order) })
	return taken
}

// loreItems returns the triggered lore for the lean prompt. What has been told already counts
// against no room here, so that it cannot keep new lore out.
func (b *builder) loreItems(told toldItems, tokens int) (items []Item) {
	topicOf := func(piece lorePiece) string { return "lore " + piece.text }
	isTold := func(piece lorePiece) bool { return told[topicOf(piece)].Text != "" }
	untold := slices.DeleteFunc(b.fillLore(b.Lore.Triggered, b.FreshMacros()), isTold)
	for _, piece := range b.fitLore(untold, tokens, b.spentOnConstantLore()) {
		text := loreHeading.In(b.lang) + " " + piece.text
		items = append(items, Item{Topic: topicOf(piece), Text: text, Source: b.lineOf(piece), Part: lorePart(piece.LoreEntry)})
	}
	return items
}

// spentOnConstantLore returns a copy, as the newest messages may be written several times.
func (b *builder) spentOnConstantLore() loreSpending { return maps.Clone(b.loreSpent) }

// loreSource starts the id of the origin of a line of lore.
const loreSource = "lore:"

// lineOf returns nil unless a member wrote the entry. A reply that retells the line is then
// forgotten with that member.
func (b *builder) lineOf(piece lorePiece) *memory.Line {
	book := piece.Book
	if book == nil || book.Author == "" {
		return nil
	}
	source := store.Origin{Channel: cmp.Or(book.Channel, b.Session.Channel), Person: book.Author, ID: loreSource + book.ID}
	return &memory.Line{Who: book.Author, Text: piece.text, Source: source}
}

// IsLore reports whether a line of a Report is an entry of shared lore.
func IsLore(line memory.Line) bool { return strings.HasPrefix(line.Source.ID, loreSource) }
