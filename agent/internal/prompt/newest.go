package prompt

import (
	"slices"
	"strings"

	"omen/agent/internal/mark"
	"omen/agent/internal/report"
	"omen/agent/llm"
	"omen/internal/i18n"
)

var (
	cueOpen = i18n.Text{
		EN: "(Nobody has written for a while. Start a conversation in a sentence or two: tell of your day, or ask after something that you remember from here.)",
		JA: "（しばらく誰も話していません。今日あったことを話すか、ここで前に聞いた話の続きを尋ねるかして、一、二文で話しかけてください。）",
	}
	// cueCalled keeps a small model that reads "get me Masaru" from greeting Masaru.
	cueCalled = i18n.Text{
		EN: "(They have called for you, and you have just come. Answer them as yourself.)",
		JA: "（あなたは呼ばれて、いま来た。返事は必ず「お待たせ」から始めて、いつもの口調で続けてください。）",
	}
	cueOwnWords = i18n.Text{EN: "(Answer in words that you have not used before.)", JA: "（前に言ったせりふは使わず、新しい言葉で答える。）"}
	cueThink    = i18n.Text{
		EN: "(First write one short sentence of what you privately think, as <thought>…</thought>. Then write what you say.)",
		JA: "（まず心の中で思ったことを短い一文で <thought>…</thought> に書き、そのあとにせりふを書いてください。）",
	}
)

// newestMessages returns the note, the fresh messages and this turn's skill rounds, in at most
// the given tokens. first is the Seq at which the window starts.
func (b *builder) newestMessages(names *mark.Cast, tokens int, first int64) []llm.Message {
	room := b.room
	rounds := b.roundMessages(tokens)
	roundTokens := room.Size(llm.Request{Messages: rounds})
	b.recordRounds(rounds, roundTokens)
	free := tokens - roundTokens
	spoken := b.spokenMessages(names, free/2)
	if spoken != nil {
		free -= room.Size(llm.Request{Messages: spoken})
	}
	pictures := b.fitPictures(free * 2 / 3)
	free -= b.pictureTokens(pictures)

	texts := make([]string, len(b.Fresh))
	wanted := 0
	for i, m := range b.Fresh {
		texts[i] = strings.TrimSpace(m.Text + "\n" + m.Files)
		free -= room.Tokens(b.attributed(m, "\n", names))
		wanted += room.Tokens(texts[i])
	}
	cue := b.cue(names)
	free -= room.Tokens(cue)

	// A long message takes room from the note, but leaves it a third.
	note := b.writeNoteOrBriefing(noteSpace{
		names:   names,
		tokens:  min(tokens/2, max(free-wanted-16, free/3)),
		first:   first,
		isBlind: b.Pictures != nil && pictures == nil,
	})
	if note == "" && pictures != nil {
		note = "…" // Pictures need a text to go with.
	}

	messages := []llm.Message{{Text: note, Images: pictures}}
	for i, text := range room.Share(texts, free-room.Tokens(note)) {
		b.recordText(b.newestPart(b.Fresh[i]), texts[i], text)
		messages = append(messages, llm.Message{Text: b.attributed(b.Fresh[i], text, names)})
	}
	messages = append(messages, spoken...)
	if b.IsLean { // The outcomes stay in later prompts, so they go before the cue, which does not.
		messages = append(messages, rounds...)
		rounds = nil
	}
	if cue != "" {
		messages = append(messages, llm.Message{Text: cue})
	}
	return append(messages, rounds...)
}

// noteSpace is what a note or a briefing has to work with.
type noteSpace struct {
	names  *mark.Cast
	tokens int
	// first is the Seq at which the window starts.
	first int64
	// isBlind is set if there are pictures, and the model is shown none.
	isBlind bool
}

func (b *builder) writeNoteOrBriefing(space noteSpace) string {
	if b.IsLean {
		return b.writeBriefing(space)
	}
	return b.writeNote(space)
}

// fitPictures returns as many of the pictures as take fewer than the given tokens, and records them all.
func (b *builder) fitPictures(tokens int) (pictures []llm.Image) {
	for n := 1; n <= len(b.Pictures) && b.room.Sees(); n++ {
		if b.pictureTokens(b.Pictures[:n]) < tokens {
			pictures = b.Pictures[:n]
		}
	}
	for i := range b.Pictures {
		b.recordIf(i < len(pictures), report.Part{Kind: report.Picture}, b.pictureTokens(b.Pictures[i:i+1]))
	}
	return pictures
}

func (b *builder) pictureTokens(pictures []llm.Image) int {
	return b.room.Size(llm.Request{Messages: []llm.Message{{Text: "…", Images: pictures}}})
}

// roundMessages returns this turn's skill calls, in at most half of the given tokens.
func (b *builder) roundMessages(tokens int) []llm.Message {
	if b.IsLean {
		return []llm.Message{{Text: b.standingCue}, {Text: b.room.Clip(b.leanOutcomes(), tokens/2)}}
	}
	var messages []llm.Message
	for _, round := range b.Rounds {
		m := StepMessage(round.Step)
		m.Text = b.room.Clip(m.Text, tokens/4/len(b.Rounds))
		if round.By != b.Persona && m.Text != "" {
			m.Text = round.By.Name.In(b.lang) + ": " + m.Text
		}
		messages = append(messages, m)
	}
	return b.room.FitResults(messages, tokens/2)
}

// cue is the last thing that the model reads. Past replies are shown without
// their thoughts, so asking any earlier would soon be outweighed by example.
func (b *builder) cue(names *mark.Cast) string {
	rolls := b.rollCue(names)
	authorsNote := b.authorsNoteCue()
	parts := []string{b.sceneCue()}
	if b.Reminder != nil {
		parts = append(parts, b.reminderCue())
	} else if b.Continues {
		parts = append(parts, b.continueCue())
	} else if len(b.Fresh) == 0 {
		parts = append(parts, cueOpen.In(b.lang))
	} else if b.IsLean && b.Answer != nil {
		parts = append(parts, b.answerCue(names))
	} else if b.IsLean && b.hasJustBeenCalled() {
		parts = append(parts, cueCalled.In(b.lang))
	}
	if !b.cueHasReminder {
		reminder := b.FreshMacros().Fill(b.Persona.Reminder.In(b.lang))
		parts = append(parts, b.room.Clip(reminder, b.room.Context/16))
	}
	if b.Hint != "" {
		parts = append(parts, b.hintCue())
	}
	if b.HasCopied {
		parts = append(parts, cueOwnWords.In(b.lang))
	}
	if b.Persona.Think && !b.room.Emptied { // An empty reply may have been nothing but the thought.
		parts = append(parts, cueThink.In(b.lang))
	}
	rest := paragraphs(parts...)
	b.recordText(report.Part{Kind: report.Cue}, rolls+rest, rolls+rest)
	return paragraphs(rolls, authorsNote, rest)
}

// hasJustBeenCalled reports whether the turn has switched to the speaker, and done nothing else.
func (b *builder) hasJustBeenCalled() bool {
	isByAnother := func(round Round) bool { return round.By != b.Persona }
	return !b.IsStory() && !b.HasUsedSkill() && slices.ContainsFunc(b.Rounds, isByAnother)
}
