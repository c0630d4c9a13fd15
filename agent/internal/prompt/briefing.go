package prompt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"omen/agent/internal/report"
	"omen/agent/memory"
	"omen/internal/i18n"
)

// Item is one thing that a character may be told.
type Item struct {
	// Topic says what it is about. Of each topic the latest item holds.
	Topic string
	// State, if set, is compared in place of Text to tell whether the item is news.
	State string
	Text  string
	// Source is the remembered line that it retells, if any.
	Source *memory.Line
	// Part is how a report lists it.
	Part report.Part
}

// Briefing is what a character is told before one message.
type Briefing []Item

// Text returns the briefing as the model reads it. Members' lines start with their
// names, so none can pass for one.
func (b Briefing) Text(lang string) string {
	texts := make([]string, len(b))
	for i, item := range b {
		texts[i] = item.Text
	}
	return bracket(lang, texts...)
}

// bracket sets sentences apart from what people say. It skips empty ones.
func bracket(lang string, sentences ...string) string {
	sentences = slices.DeleteFunc(slices.Clone(sentences), func(s string) bool { return s == "" })
	switch {
	case len(sentences) == 0:
		return ""
	case lang == i18n.Japanese:
		return "（" + strings.Join(sentences, "") + "）"
	}
	return "(" + strings.Join(sentences, " ") + ")"
}

// toldItems has the latest item of each topic that a prompt holds.
type toldItems map[string]Item

// toldBetween returns what was told before the messages from first up to, but not including, end.
func (b Briefings) toldBetween(first, end int64) toldItems {
	told := toldItems{}
	for _, seq := range slices.Sorted(maps.Keys(b)) {
		if seq < first || seq >= end {
			continue
		}
		for _, item := range b[seq] {
			told[item.Topic] = item
		}
	}
	return told
}

// news returns the first of the items that have not been told and that fit in the
// given tokens, and counts them as told.
func (b *builder) news(told toldItems, items []Item, tokens int) Briefing {
	var untold Briefing
	for _, item := range items {
		before, known := told[item.Topic]
		if known && cmp.Or(before.State, before.Text) == cmp.Or(item.State, item.Text) {
			continue
		}
		if item.Text == "" {
			continue
		}
		cost := b.room.Tokens(item.Text)
		b.recordIf(cost <= tokens, item.Part, cost)
		if cost <= tokens {
			tokens -= cost
			untold = append(untold, item)
			told[item.Topic] = item
		}
	}
	return untold
}
