package prompt

import (
	"slices"
	"time"

	"omen/agent/internal/mark"
	"omen/agent/internal/report"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/store"
)

// This file chooses what the lean prompt tells, in place of the note and the tool calls.

// These are in tokens. A local model reads some tens of them in a second.
const (
	leanSummaries = 200
	// leanFacts is for the first message of a person in the window, and leanRecall for any.
	leanFacts  = 120
	leanRecall = 70
	leanOthers = 100
	// leanReply stops a small model that repeats itself, where a persona sets no limit.
	leanReply = 400
)

// leanLines is how many recalled lines are told at once.
const leanLines = 3

// restrain limits the length and the repetitions of a reply, and its temperature if it is to state a result or a memory.
func (b *builder) restrain(req *llm.Request) {
	const statingTemperature = 0.4
	if req.MaxTokens == 0 && !b.IsStory() && !b.room.Emptied { // After an empty reply there is no limit, as reasoning may have used it up.
		req.MaxTokens = leanReply
	}
	// In a long story, a small model comes to say one phrase in every speech.
	req.AvoidsRepeats = b.IsStory() && !b.HasUsedSkill()
	isStating := b.HasUsedSkill() || b.answersFromMemory()
	if isStating && (req.Temperature == nil || *req.Temperature > statingTemperature) {
		req.Temperature = new(statingTemperature)
	}
}

// answersFromMemory reports whether the message asks about its author or about the group.
func (b *builder) answersFromMemory() bool { return b.Answer != nil || b.askedOfRoom() != nil }

// renderLean returns a past message exactly as the model read or wrote it.
func (b *builder) renderLean(m store.Message, names *mark.Cast) []llm.Message {
	if m.Persona != b.Persona.ID {
		return append([]llm.Message{{Text: b.Briefings[m.Seq].Text(b.lang)}}, b.render(m, names)...)
	}
	if m.Said() == "" {
		return nil
	}
	return []llm.Message{{Text: b.standingCue}, {Text: outcomes(b.room, b.lang, m.Steps)}, {FromModel: true, Text: m.Said()}}
}

// leanOutcomes tells the speaker what the turn's skills did.
func (b *builder) leanOutcomes() string {
	steps := make([]store.Step, len(b.Rounds))
	for i, round := range b.Rounds {
		steps[i] = round.Step
	}
	told := outcomes(b.room, b.lang, steps)
	if deed := b.CannotDo.In(b.lang); deed != "" && told == "" && !b.IsStory() {
		return bracket(b.lang, tellLimit.In(b.lang, deed))
	}
	if b.AsksTheImpossible && told == "" {
		return bracket(b.lang, tellImpossible.In(b.lang))
	}
	return told
}

// writeBriefing returns what the speaker has yet to be told.
func (b *builder) writeBriefing(space noteSpace) string {
	told := b.Briefings.toldBetween(space.first, b.seqAt(len(b.Window)))
	var briefing Briefing
	add := func(items []Item, most int) {
		free := space.tokens - b.room.Tokens(briefing.Text(b.lang))
		briefing = append(briefing, b.news(told, items, min(most, free))...)
	}
	add(ofKind(report.Setting, b.roomItems()), space.tokens/4)
	add(b.situationItems(space.isBlind), space.tokens)
	add(b.ticItems(), space.tokens)
	add(b.playerItems(space.names, space.tokens/2), space.tokens)
	add(b.loreItems(told, space.tokens/2), space.tokens)
	if b.Answer != nil {
		add(b.answerItems(space.names), space.tokens)
	} else {
		add(b.factItems(space.names), leanFacts)
		add(b.recalledItems(told, space.names, space.first), leanRecall)
	}
	add(b.roomFactItems(space.names), leanRoomFacts)
	if b.isStranger() {
		add(ofKind(report.Cue, strangerItems(b.lang, b.Fresh[0].Text, space.names.Of(b.Fresh[0]))), space.tokens)
	}
	b.report.Briefing = slices.Clone(briefing)

	// What others wrote is not kept, as its erasure leaves no trace in the store.
	add(b.othersItems(space.names), leanOthers+b.room.Context/16)
	add(b.reactionItems(space.names, leanReactions), space.tokens)
	b.recordToldEarlier(told, briefing)
	b.report.Shown = slices.Clone(b.inSystem)
	b.showReactedPosts()
	for _, item := range told {
		if item.Source != nil {
			b.report.Shown = append(b.report.Shown, *item.Source)
		}
	}
	return briefing.Text(b.lang)
}

// isStranger reports whether one member has written, of whom the prompt has nothing else.
func (b *builder) isStranger() bool {
	if len(b.Fresh) != 1 || b.IsStory() || len(b.Summaries) > 0 || b.answersFromMemory() {
		return false
	}
	author := b.Fresh[0].Author
	isOfAuthor := func(line memory.Line) bool { return line.Who == author }
	hasSpoken := slices.ContainsFunc(b.Window, func(m store.Message) bool { return m.Author == author })
	isRemembered := slices.ContainsFunc(b.Recalled.Facts, isOfAuthor) || slices.ContainsFunc(b.Recalled.Lines, isOfAuthor)
	return !hasSpoken && !isRemembered
}

func (b *builder) situationItems(isBlind bool) []Item {
	var items []Item
	if !b.IsStory() {
		items = ofKind(report.Setting, settingItems(b.lang, b.FreshText(), b.Now.In(b.Zone), b.LastActive, b.Home))
	}
	if b.Life != nil {
		items = append(items, ofKind(report.Life, lifeItems(b.lang, b.Life, b.Now))...)
	}
	// These concern the one message, so their State makes them news each time.
	if b.needsLanguageNote() {
		items = append(items, Item{Topic: "language", State: b.Now.String(), Text: noteLanguage, Part: report.Part{Kind: report.Cue}})
	}
	if isBlind && !b.HasVisionModel {
		items = append(items, Item{Topic: "picture", State: b.Now.String(), Text: noteBlind.In(b.lang), Part: report.Part{Kind: report.Cue}})
	}
	if b.Advice != "" {
		items = append(items, Item{Topic: "advice", Text: noteAdvice.In(b.lang, b.Advice), Part: report.Part{Kind: report.Advice}})
	}
	return items
}

// factItems has what is known of the people who wrote, and then of the speaker. Once a person has
// spoken in the window, it has only the few facts that bear on the message.
func (b *builder) factItems(names *mark.Cast) []Item {
	var ofPeople, ofSelf []Item
	for _, fact := range b.Recalled.Facts {
		wrote := slices.IndexFunc(b.Fresh, func(m store.Message) bool { return m.Author == fact.Who && !m.Fiction })
		hasSpoken := slices.ContainsFunc(b.Window, func(m store.Message) bool { return m.Entity() == fact.Who })
		matters := fact.Relevance != 0 || fact.IsPinned()
		if hasSpoken && (!matters || len(ofPeople)+len(ofSelf) >= leanLines) {
			continue
		}
		if wrote >= 0 {
			ofPeople = append(ofPeople, rememberedItem(b.lang, fact, factPart(fact), names.Of(b.Fresh[wrote]), ""))
		} else if fact.Who == store.PersonaEntity(b.Persona.ID) {
			ofSelf = append(ofSelf, rememberedItem(b.lang, fact, factPart(fact), "", ""))
		}
	}
	return append(ofPeople, ofSelf...)
}

// recalledItems has only the best matches. Lesser matches would be news at every turn.
func (b *builder) recalledItems(told toldItems, names *mark.Cast, first int64) (items []Item) {
	lines := b.recalledOutside(first)
	best := min(len(lines), leanLines)
	for _, line := range b.withoutRoomTalk(lines[:best]) {
		day := line.Time.In(b.Zone).Format(time.DateOnly)
		if b.IsStory() || day == b.Now.In(b.Zone).Format(time.DateOnly) {
			day = ""
		}
		name := ""
		if line.Kind != memory.Summarised {
			name = names.Name(line.Who, line.Speaker)
		}
		items = append(items, rememberedItem(b.lang, line, recalledPart(line), name, day))
	}
	for _, line := range lines[best:] {
		if _, isTold := told[memoryTopic(line)]; !isTold {
			b.recordText(recalledPart(line), line.Text, "")
		}
	}
	return items
}

// othersItems has the messages that are replied to, and the last of the channel's talk.
func (b *builder) othersItems(names *mark.Cast) (items []Item) {
	const quotedLength, lastLines = 300, 3
	for _, q := range b.Quotes {
		text := q.describe(b.lang, names, quote(b.lang, q.Text, quotedLength))
		part := clippedAt(quotedLength, q.Text, linePart(report.Quote, "", q.Line))
		items = append(items, Item{Topic: "quote " + q.By.ID, Text: text, Source: &q.Line, Part: part})
	}
	lines := b.Bystanders()
	for _, overheard := range lines[max(len(lines)-lastLines, 0):] {
		line := UnstoredLine(b.Session.Channel, overheard.Message)
		text := overheardSaid.In(b.lang, names.Name(overheard.Author, overheard.Name), quote(b.lang, overheard.Text, quotedLength/2))
		part := clippedAt(quotedLength/2, line.Text, overheardPart(line))
		items = append(items, Item{Topic: "overheard " + overheard.ID, Text: text, Source: &line, Part: part})
	}
	return items
}
