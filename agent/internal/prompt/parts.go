package prompt

import (
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"omen/agent/internal/report"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/store"
)

// This file records what became of each part that the builder considered. Nothing here bears on the request.

// record adds a part to the report. A part with no Outcome counts as whole.
func (b *builder) record(part report.Part, tokens int) {
	part.Outcome = cmp.Or(part.Outcome, report.Whole)
	part.Tokens = tokens
	b.report.Parts = append(b.report.Parts, part)
}

// recordIf records a part as cut unless it is taken.
func (b *builder) recordIf(isTaken bool, part report.Part, tokens int) {
	if !isTaken {
		part.Outcome = report.Cut
	}
	b.record(part, tokens)
}

// recordText records a part as whole, shortened or cut, by how much of the wanted text the prompt has taken.
func (b *builder) recordText(part report.Part, wanted, taken string) {
	switch {
	case wanted == "":
	case taken == "":
		b.recordIf(false, part, b.room.Tokens(wanted))
	default:
		b.record(shortenedIf(taken != wanted, part), b.room.Tokens(taken))
	}
}

// recordGroup records some things of one kind as one part, unless there are none.
func (b *builder) recordGroup(kind report.Kind, outcome report.Outcome, count, tokens int) {
	if count > 0 {
		b.record(report.Part{Kind: kind, Outcome: outcome, Count: count}, tokens)
	}
}

func shortenedIf(isShortened bool, part report.Part) report.Part {
	if isShortened {
		part.Outcome = report.Shortened
	}
	return part
}

// clippedAt marks a part as shortened if its text has more than so many characters.
func clippedAt(length int, text string, part report.Part) report.Part {
	return shortenedIf(utf8.RuneCountInString(text) > length, part)
}

// linePart points to the record of a line, if it is stored. The turn adds the channel's Revision.
func linePart(kind report.Kind, cause report.Cause, line memory.Line) report.Part {
	pointer := store.Pointer{Channel: line.Source.Channel}
	switch {
	case line.Kind == memory.Known:
		pointer.Fact = line.Seq
	case line.Kind == memory.Summarised:
		pointer.Summary = line.Seq
	case line.Source.First != 0:
		pointer.Message = line.Source.First
	default:
		return report.Part{Kind: kind, Cause: cause}
	}
	if !line.Time.IsZero() {
		pointer.Unix = line.Time.Unix()
	}
	return report.Part{Kind: kind, Cause: cause, Source: report.Source{Pointer: pointer}}
}

func factPart(fact memory.Line) report.Part      { return linePart(report.Fact, report.Present, fact) }
func roomFactPart(fact memory.Line) report.Part  { return linePart(report.RoomFact, "", fact) }
func overheardPart(line memory.Line) report.Part { return linePart(report.Overheard, "", line) }

// recalledPart is for a line that a search has found.
func recalledPart(line memory.Line) report.Part {
	kind := report.Line
	switch line.Kind {
	case memory.Summarised:
		kind = report.Summary
	case memory.Known:
		kind = report.Fact
	}
	return linePart(kind, report.Searched, line)
}

func (b *builder) newestPart(m store.Message) report.Part {
	pointer := store.Pointer{Channel: b.Session.Channel, Message: m.Seq}
	return report.Part{Kind: report.Newest, Source: report.Source{Pointer: pointer}}
}

func (b *builder) promptPart() report.Part {
	return report.Part{Kind: report.PersonaPrompt, Source: report.Source{Digest: report.DigestOf(b.Persona.Prompt)}}
}

// rulesPart has a Source only if the persona has rules of its own.
func (b *builder) rulesPart() report.Part {
	part := report.Part{Kind: report.Rules}
	if b.Persona.Rules.In(b.lang) != "" {
		part.Source.Digest = report.DigestOf(b.Persona.Rules)
	}
	return part
}

func lorePart(entry LoreEntry) report.Part {
	part := report.Part{Kind: report.Lore, Cause: report.Constant}
	if !entry.Constant {
		part.Cause = report.Triggered
	} else if entry.Chance > 0 {
		part.Cause = report.Drawn
	}
	if entry.Book == nil {
		part.Source.Digest = report.DigestOf(entry.Text)
	} else {
		part.Source = report.Source{Book: entry.Book.Version, Entry: entry.Index}
	}
	return part
}

// recordDialogues records the sample dialogues, of which the lean prompt has some as turns.
func (b *builder) recordDialogues(turns []llm.Message, tokens int) {
	kept := len(turns) / messagesOfDialogue
	b.recordGroup(report.Examples, report.Whole, kept, tokens)
	for _, dialogue := range b.Persona.Dialogues[kept:] {
		b.recordText(report.Part{Kind: report.Examples}, dialogue.User.In(b.lang)+dialogue.Reply.In(b.lang), "")
	}
}

// recordRounds records this turn's skill calls, which the prompt has as the given messages.
func (b *builder) recordRounds(messages []llm.Message, tokens int) {
	var results []string
	for _, round := range b.Rounds {
		for _, call := range round.Calls {
			results = append(results, call.Result)
		}
	}
	if results == nil { // The lean prompt has its standing cue here.
		if b.IsLean {
			b.record(report.Part{Kind: report.Cue}, tokens)
		}
		return
	}
	var shown []string
	for _, m := range messages {
		for _, call := range m.Calls {
			shown = append(shown, call.Result)
		}
	}
	isShortened := !slices.Equal(shown, results)
	if b.IsLean {
		isShortened = slices.ContainsFunc(results, func(result string) bool { return b.room.Tokens(result) > outcomeRoom(b.room, len(results)) })
	}
	b.record(shortenedIf(isShortened, report.Part{Kind: report.Results, Count: len(results)}), tokens)
}

// recordToldEarlier records what the lean prompt holds from earlier briefings. told includes the new briefing.
func (b *builder) recordToldEarlier(told toldItems, news Briefing) {
	for _, topic := range slices.Sorted(maps.Keys(told)) {
		if !slices.ContainsFunc(news, func(item Item) bool { return item.Topic == topic }) {
			part := told[topic].Part
			part.Outcome = report.ToldEarlier
			b.record(part, b.room.Tokens(told[topic].Text))
		}
	}
}

// recordWindow must come last. The window holds the earlier briefings, which are not to be counted twice.
func (b *builder) recordWindow(w window, start int) {
	tokens := w.tokensFrom[start]
	for _, part := range b.report.Parts {
		if part.Outcome == report.ToldEarlier {
			tokens -= part.Tokens
		}
	}
	b.recordGroup(report.Window, report.Whole, len(w.stored)-start, max(tokens, 0))
	b.recordGroup(report.Window, report.Cut, start, w.tokensFrom[0]-w.tokensFrom[start])
}

// ofKind sets the kind under which a report lists some items.
func ofKind(kind report.Kind, items []Item) []Item {
	for i := range items {
		items[i].Part.Kind = kind
	}
	return items
}
