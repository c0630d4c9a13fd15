package agent

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"omen/agent/internal/mark"
	lean "omen/agent/internal/prompt"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

// This file puts a persona's own texts into a prompt.

var original = regexp.MustCompile(`(?i)\{\{original\}\}`)

func (p *prompt) rules(macros persona.Macros) string {
	usual := chatRules.In(macros.Lang)
	if p.isStory() {
		usual = storyRules.In(macros.Lang)
	}
	return cmp.Or(macros.Fill(original.ReplaceAllLiteralString(p.persona.Rules.In(macros.Lang), usual)), usual)
}

// steadyMacros do not change from turn to turn: {{user}} has a name while only one
// person has spoken, and the clock stands at the window's start.
func (p *prompt) steadyMacros() persona.Macros {
	macros, speakers := p.persona.Macros(p.session.Lang), map[string]bool{}
	for i, m := range slices.Concat(p.window, p.fresh) {
		if i == 0 && !p.isStory() {
			macros.Now = m.Time.In(p.zone)
		}
		if !m.IsReply() {
			speakers[m.Speaker] = true
		}
	}
	if names := slices.Collect(maps.Keys(speakers)); len(names) == 1 {
		macros.User = mark.Name(names[0])
	}
	return macros
}

// freshMacros are for what stands beside the newest message.
func (p *prompt) freshMacros() persona.Macros {
	macros := p.persona.Macros(p.session.Lang)
	if macros.Fresh = true; len(p.fresh) > 0 {
		macros.User = mark.Name(p.fresh[len(p.fresh)-1].Speaker)
	}
	if !p.isStory() {
		macros.Now, macros.Idle = p.now.In(p.zone), p.now.Sub(cmp.Or(p.lastActive, p.now))
	}
	return macros
}

func examplesOf(p *persona.Persona, macros persona.Macros) (examples []string) {
	for _, example := range p.Examples {
		if line := "- " + macros.Fill(example.In(macros.Lang)); !slices.Contains(examples, line) {
			examples = append(examples, line)
		}
	}
	return examples
}

// corrected puts right the slips that a small model is known to make. Left in
// the conversation, one would be copied in every later reply.
func (p *prompt) corrected(text string) string {
	if !p.lean {
		return text
	}
	if !p.isStory() {
		text = lean.WithoutLoop(lean.WithoutAsides(text))
	}
	text = p.persona.Respelt(text)
	// A skill may well give the same result twice.
	if !p.isStory() && !p.hasUsedSkill() && len(p.fresh) > 0 {
		text = lean.WithoutRefrains(text, p.fresh[len(p.fresh)-1].Text, p.earlierLines())
	}
	return text
}

// isSample reports whether a small model's reply is one of the persona's samples, word for word.
func (p *prompt) isSample(reply string) bool {
	said := spelling.Fold(reply)
	return p.lean && said != "" && slices.ContainsFunc(p.persona.Dialogues, func(d persona.Dialogue) bool {
		return said == spelling.Fold(d.Reply.In(p.session.Lang))
	})
}

// earlierLines returns what the model has lately read as its own words: its last
// replies, and the persona's samples.
func (p *prompt) earlierLines() []string {
	const lastMessages = 12
	var lines []string
	for _, m := range p.window[max(len(p.window)-lastMessages, 0):] {
		if m.IsReply() {
			lines = append(lines, m.Text)
		}
	}
	for _, dialogue := range p.persona.Dialogues {
		lines = append(lines, dialogue.Reply.EN, dialogue.Reply.JA)
	}
	return lines
}

var sampleDialogue = i18n.Text{EN: "- To “%s”: %s", JA: "- 「%s」に対して：%s"}

// dialoguesOf writes sample dialogues as examples. As turns with no calls in them,
// they would teach a model that has tools to do without.
func dialoguesOf(p *persona.Persona, macros persona.Macros) (examples []string) {
	for _, dialogue := range p.Dialogues {
		lang := macros.Lang
		examples = append(examples, sampleDialogue.In(lang, macros.Fill(dialogue.User.In(lang)), macros.Fill(dialogue.Reply.In(lang))))
	}
	return examples
}

var (
	cueOpen = i18n.Text{
		EN: "(Nobody has written for a while. Start a conversation in a sentence or two: tell of your day, or ask after something that you remember from here.)",
		JA: "（しばらく誰も話していません。今日あったことを話すか、ここで前に聞いた話の続きを尋ねるかして、一、二文で話しかけてください。）",
	}
	cueOwnWords = i18n.Text{EN: "(Answer in words that you have not used before.)", JA: "（前に言ったせりふは使わず、新しい言葉で答える。）"}
	cueThink    = i18n.Text{
		EN: "(First write one short sentence of what you privately think, as <thought>…</thought>. Then write what you say.)",
		JA: "（まず心の中で思ったことを短い一文で <thought>…</thought> に書き、そのあとにせりふを書いてください。）",
	}
)

// cue is the last thing that the model reads. Past replies are shown without
// their thoughts, so asking any earlier would soon be outweighed by example.
func (p *prompt) cue(room llm.Room) (cue string) {
	if len(p.fresh) == 0 {
		cue = cueOpen.In(p.session.Lang)
	}
	if !p.lean || !p.cueHasReminder {
		cue = paragraphs(cue, room.Clip(p.freshMacros().Fill(p.persona.Reminder.In(p.session.Lang)), room.Context/16))
	}
	if p.copiedSample {
		cue = paragraphs(cue, cueOwnWords.In(p.session.Lang))
	}
	if p.persona.Think && !room.Emptied { // it may have had nothing but the thought
		cue = paragraphs(cue, cueThink.In(p.session.Lang))
	}
	return cue
}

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

func (p *prompt) writeLore(room llm.Room, entries []*persona.Lore, macros persona.Macros, tokens int) (text string, spent int) {
	texts, spent := p.fitLore(room, entries, macros, tokens)
	return section(loreHeading.In(p.session.Lang), texts), spent
}

// fitLore takes the entries that fit both the room and what is left of the
// persona's budget, and returns their texts in order.
func (p *prompt) fitLore(room llm.Room, entries []*persona.Lore, macros persona.Macros, tokens int) (texts []string, spent int) {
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
	for _, piece := range taken {
		texts = append(texts, strings.TrimSpace(piece.text))
	}
	return texts, spent
}
