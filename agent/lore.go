package agent

import (
	"cmp"
	"slices"
	"strings"

	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/i18n"
)

var loreHeading = i18n.Text{EN: "What you know:", JA: "あなたが知っていること："}

// lore is what a turn has called up of its persona's.
type lore struct {
	of                  *persona.Persona
	constant, triggered []*persona.Lore
	// spent is how many tokens the constant entries took.
	spent int
}

// callUpLore draws once for each persona in a turn, as some entries go by chance.
func (p *prompt) callUpLore() {
	if p.lore.of == p.persona {
		return
	}
	p.lore = lore{of: p.persona}
	if len(p.persona.Lore) == 0 {
		return
	}
	var messages []string
	for _, m := range slices.Backward(slices.Concat(p.window, p.fresh)) {
		messages = append(messages, m.Said())
	}
	p.lore.constant, p.lore.triggered = p.persona.LoreFor(messages, p.session.Lang)
}

// writeLore takes the entries that fit both the room and what is left of the
// persona's budget, and writes them in their order.
func (p *prompt) writeLore(room llm.Room, entries []*persona.Lore, macros persona.Macros, tokens int) (text string, spent int) {
	lang := p.session.Lang
	if tokens -= room.Tokens(loreHeading.In(lang)) + 2; p.persona.LoreBudget > 0 {
		tokens = min(tokens, p.persona.LoreBudget-p.lore.spent)
	}
	type piece struct {
		order int
		text  string
	}
	var taken []piece
	for _, entry := range entries {
		text := macros.Fill(entry.Text.In(lang))
		if cost := room.Tokens(text) + 1; spent+cost <= tokens {
			taken, spent = append(taken, piece{entry.Order, text}), spent+cost
		} else if p.persona.LoreBudget == 0 {
			p.squeeze = cmp.Or(p.squeeze, "the persona's lore does not all fit the model's context")
		}
	}
	slices.SortStableFunc(taken, func(a, b piece) int { return cmp.Compare(a.order, b.order) })
	var lines []string
	for _, piece := range taken {
		lines = append(lines, strings.TrimSpace(piece.text))
	}
	return section(loreHeading.In(lang), lines), spent
}
