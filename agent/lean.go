package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/mark"
	lean "omen/agent/internal/prompt"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/store"
)

// This file hands a turn's inputs to the lean prompt, which stands in for the note
// and the tool calls in routed mode.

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

// leanState is what only the lean prompt uses.
type leanState struct {
	lean bool
	// windowAsides has those of the window's messages. A build adds that of the fresh ones.
	windowAsides lean.Asides
	// memoryVersion changes whenever something that an aside may retell is erased.
	memoryVersion string
	// standingCue follows every message, and cueHasReminder spares the last cue the reminder.
	standingCue    string
	cueHasReminder bool
	// impossible is set if a fresh message asks for what no skill here can do.
	impossible bool
	// copiedSample is set once the model has answered with a sample dialogue's reply.
	copiedSample bool
}

// restrain limits the length of a reply, and its temperature if it is to state a result.
func (p *prompt) restrain(room llm.Room, req *llm.Request) {
	const statingTemperature = 0.4
	if req.MaxTokens == 0 && !p.isStory() && !room.Emptied { // It may have spent them all on reasoning.
		req.MaxTokens = leanReply
	}
	if p.hasUsedSkill() && (req.Temperature == nil || *req.Temperature > statingTemperature) {
		req.Temperature = new(statingTemperature)
	}
}

// recountLean renders a past message exactly as the model read or wrote it.
func (p *prompt) recountLean(room llm.Room, m store.Message, cast *mark.Cast) []llm.Message {
	lang := p.session.Lang
	if m.Persona != p.persona.ID {
		return append([]llm.Message{{Text: p.windowAsides[m.Seq].Text(lang)}}, p.recount(room, m, cast)...)
	}
	if m.Said() == "" {
		return nil
	}
	return []llm.Message{{Text: p.standingCue}, {Text: lean.Outcomes(room, lang, m.Steps)}, {FromModel: true, Text: m.Said()}}
}

// leanOutcomes tells the speaker what the turn's skills did.
func (p *prompt) leanOutcomes(room llm.Room) string {
	steps := make([]store.Step, len(p.steps))
	for i, step := range p.steps {
		steps[i] = step.Step
	}
	told := lean.Outcomes(room, p.session.Lang, steps)
	if p.impossible && told == "" {
		return lean.Bracket(p.session.Lang, lean.Impossible.In(p.session.Lang))
	}
	return told
}

// writeAside returns what the speaker has yet to be told, in at most the given tokens.
// first is the Seq at which the window starts.
func (p *prompt) writeAside(room llm.Room, cast *mark.Cast, tokens int, first int64, blind bool) string {
	lang := p.session.Lang
	seq := int64(store.End)
	if len(p.fresh) > 0 {
		seq = p.fresh[0].Seq
	}
	told := p.windowAsides.Between(first, seq)
	var aside lean.Aside
	add := func(items []lean.Item, most int) {
		aside = append(aside, told.News(room, items, min(most, tokens-room.Tokens(aside.Text(lang))))...)
	}
	add(p.situation(blind), tokens)
	add(p.loreItems(room, tokens/2), tokens)
	add(p.factItems(cast), leanFacts)
	add(p.recalledItems(cast, first), leanRecall)
	if p.isStranger() {
		add(lean.Stranger(lang, p.fresh[0].Text, cast.Of(p.fresh[0])), tokens)
	}
	if p.windowAsides != nil && len(p.fresh) > 0 {
		p.windowAsides[seq] = aside
	}

	// What others wrote is not kept, as its erasure leaves no trace in the store.
	add(p.othersItems(cast), leanOthers+room.Context/16)
	p.shown = slices.Clone(p.inSystem)
	for _, item := range told {
		if item.Source != nil {
			p.shown = append(p.shown, *item.Source)
		}
	}
	return aside.Text(lang)
}

// isStranger reports whether one member has written, of whom the prompt has nothing else.
func (p *prompt) isStranger() bool {
	if len(p.fresh) != 1 || p.isStory() || len(p.summaries) > 0 {
		return false
	}
	author := p.fresh[0].Author
	isOfAuthor := func(line memory.Line) bool { return line.Who == author }
	return !slices.ContainsFunc(p.window, func(m store.Message) bool { return m.Author == author }) &&
		!slices.ContainsFunc(p.recalled.Facts, isOfAuthor) && !slices.ContainsFunc(p.recalled.Lines, isOfAuthor)
}

func (p *prompt) situation(blind bool) []lean.Item {
	lang := p.session.Lang
	var items []lean.Item
	var asked string
	for _, m := range p.fresh {
		asked += m.Text + "\n"
	}
	if !p.isStory() {
		items = lean.Setting(lang, asked, p.now.In(p.zone), p.lastActive, p.home)
	}
	if p.life != nil {
		items = append(items, lean.Living(lang, p.life, p.now)...)
	}
	// These concern the one message, so they are news each time.
	once := func(topic, text string) {
		items = append(items, lean.Item{Topic: topic, State: p.now.String(), Text: text})
	}
	if p.lang == i18n.Japanese && lang != p.lang {
		once("language", noteLanguage)
	}
	if blind && !p.canLook {
		once("picture", noteBlind.In(lang))
	}
	if p.advice != "" {
		items = append(items, lean.Item{Topic: "advice", Text: noteAdvice.In(lang, p.advice)})
	}
	return items
}

func (p *prompt) loreItems(room llm.Room, tokens int) (items []lean.Item) {
	texts, _ := p.fitLore(room, p.lore.triggered, p.freshMacros(), tokens)
	for _, text := range texts {
		items = append(items, lean.Item{Topic: "lore " + text, Text: loreHeading.In(p.session.Lang) + " " + text})
	}
	return items
}

// factItems has what is known of the people who wrote, and then of the speaker.
func (p *prompt) factItems(cast *mark.Cast) []lean.Item {
	var ofPeople, ofSelf []lean.Item
	for _, fact := range p.recalled.Facts {
		wrote := slices.IndexFunc(p.fresh, func(m store.Message) bool { return m.Author == fact.Who && !m.Fiction })
		if wrote >= 0 {
			ofPeople = append(ofPeople, lean.Remembered(p.session.Lang, fact, cast.Of(p.fresh[wrote]), ""))
		} else if fact.Who == store.PersonaEntity(p.persona.ID) {
			ofSelf = append(ofSelf, lean.Remembered(p.session.Lang, fact, "", ""))
		}
	}
	return append(ofPeople, ofSelf...)
}

// recalledItems has only the best matches. Lesser ones would be news at every turn.
func (p *prompt) recalledItems(cast *mark.Cast, first int64) (items []lean.Item) {
	const best = 3
	lines := p.recalledOutside(first)
	for _, line := range lines[:min(len(lines), best)] {
		day := line.Time.In(p.zone).Format(time.DateOnly)
		if p.isStory() || day == p.now.In(p.zone).Format(time.DateOnly) {
			day = ""
		}
		name := ""
		if line.Kind != memory.Summarised {
			name = cast.Name(line.Who, line.Speaker)
		}
		items = append(items, lean.Remembered(p.session.Lang, line, name, day))
	}
	return items
}

// othersItems has the messages that are replied to, and the last of the channel's talk.
func (p *prompt) othersItems(cast *mark.Cast) (items []lean.Item) {
	const quoted, overheard = 300, 3
	lang := p.session.Lang
	for _, q := range p.quotes {
		text := noteQuote.In(lang, cast.Name(q.by.Author, q.by.Name), cast.Name(q.Who, q.Speaker), mark.Line(clip.To(q.Text, quoted)))
		items = append(items, lean.Item{Topic: "quote " + q.by.ID, Text: text, Source: &q.Line})
	}
	lines := p.bystanders()
	for _, o := range lines[max(len(lines)-overheard, 0):] {
		line := unstored(p.session.Channel, o.Message)
		text := lean.Overheard.In(lang, cast.Name(o.Author, o.Name), mark.Line(clip.To(o.Text, quoted/2)))
		items = append(items, lean.Item{Topic: "overheard " + o.ID, Text: text, Source: &line})
	}
	return items
}

// versionOfMemory changes with any erasure in the sessions, and with the choice of them.
func versionOfMemory(sessions []store.Session, s state) string {
	versions := []string{reach(s.session, s.server), cmp.Or(s.session.Style, "chat")}
	for _, session := range sessions {
		versions = append(versions, fmt.Sprint(session.Channel, "@", session.Revision))
	}
	slices.Sort(versions)
	return strings.Join(versions, " ")
}
