package prompt

import (
	"cmp"
	"slices"
	"strings"

	"omen/agent/persona"
	"omen/internal/i18n"
)

var loreHeading = i18n.Text{EN: "What you know:", JA: "あなたが知っていること："}

// Lore has the entries of a persona's lore that a turn has called up.
type Lore struct {
	Of *persona.Persona
	// Constant entries go in the system message, and Triggered ones beside the newest message.
	Constant  []*persona.Lore
	Triggered []*persona.Lore
}

func (b *builder) loreSection(entries []*persona.Lore, macros persona.Macros, tokens int) (text string, spent int) {
	texts, spent := b.fitLore(entries, macros, tokens)
	return section(loreHeading.In(b.lang), texts), spent
}

// fitLore takes the entries that fit both the tokens and what is left of the persona's
// lore budget, and returns their texts in order.
func (b *builder) fitLore(entries []*persona.Lore, macros persona.Macros, tokens int) (texts []string, spent int) {
	tokens -= b.room.Tokens(loreHeading.In(b.lang)) + 2
	if b.Persona.LoreBudget > 0 {
		tokens = min(tokens, b.Persona.LoreBudget-b.loreSpent)
	}
	type piece struct {
		order int
		text  string
	}
	var taken []piece
	for _, entry := range entries {
		text := macros.Fill(entry.Text.In(b.lang))
		cost := b.room.Tokens(text) + 1
		switch {
		case spent+cost <= tokens:
			taken = append(taken, piece{entry.Order, text})
			spent += cost
		case b.Persona.LoreBudget == 0: // With a budget, the author expects some to be left out.
			b.warn("the persona's lore does not all fit the model's context")
		}
	}
	slices.SortStableFunc(taken, func(a, b piece) int { return cmp.Compare(a.order, b.order) })
	for _, piece := range taken {
		texts = append(texts, strings.TrimSpace(piece.text))
	}
	return texts, spent
}
