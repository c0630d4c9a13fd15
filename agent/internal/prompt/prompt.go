// Package prompt turns a turn's inputs into a request for the model. It reads no store
// and no clock.
//
// The start of a request must stay the same from turn to turn, or a local model reads it
// all again. So the system message depends only on the persona, the summaries and the size
// of the context, and whatever is of the moment goes beside the newest messages.
//
// There are two wordings. The full prompt has one note, which is replaced at every turn.
// The lean prompt is for small models, which read slowly and recite what they are shown at
// length. It tells each thing once, in a short briefing that stays in later prompts.
package prompt

import (
	"slices"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/mend"
	"omen/agent/internal/report"
	"omen/agent/life"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/store"
)

// Input is all that a request is built from.
type Input struct {
	chat.State
	// MemberLang is the language of the newest message. The prompt is in the session's language.
	MemberLang string
	Now        time.Time
	// LastActive is the time of the last message before the fresh ones.
	LastActive time.Time
	// Home is where the characters live, if that is set.
	Home string

	Summaries []store.Summary
	// Window has the conversation so far, and Fresh the messages that are to be answered.
	Window []store.Message
	Fresh  []store.Message
	// Spoken has the speeches that others of a scene, or the speaker, have made since the fresh messages.
	Spoken []store.Message
	// AuthorsNote is empty outside a story.
	AuthorsNote store.AuthorsNote
	// Rounds are this turn's rounds of skill calls so far. In a scene they are the speaker's alone.
	Rounds []Round

	Tools []llm.Tool
	// NoCalls has the model answer in words, though it is shown the tools.
	NoCalls bool

	Lore      Lore
	Recalled  memory.Recollection
	Quotes    []Quote
	Overheard []chat.OverheardLine
	Room      chat.Room
	Reactions []Reaction
	// Pictures are those of the fresh messages, and of what they quote.
	Pictures []llm.Image
	// HasVisionModel is set if another model can describe the pictures.
	HasVisionModel bool
	// Life is nil if the speaker has no life here.
	Life   *life.Life
	Advice string
	// Reminder, if set, is what the speaker has come to say. There are no messages then.
	Reminder *store.Reminder
	// Hint is a member's wish for a reply that is written again.
	Hint string
	// Continues has the speaker go on with the last reply of the window. There are no fresh messages then.
	Continues bool

	// IsLean selects the lean prompt, which alone uses the fields below.
	IsLean bool
	// Briefings has what was told before the window's messages.
	Briefings Briefings
	// AsksTheImpossible is set if a fresh message asks for what no skill here can do.
	AsksTheImpossible bool
	// CannotDo is a deed that a fresh message asks for, as LimitAskedFor gives it.
	CannotDo i18n.Text
	// Answer is set if the one fresh message asks what its author has told before.
	Answer *Answer
	// HasCopied is set once the model has given a reply that IsCopy.
	HasCopied bool
}

// Round is one round of skill calls, and the persona who made it.
type Round struct {
	By *persona.Persona
	store.Step
}

// Quote is a message that a fresh message replies to.
type Quote struct {
	By chat.Message
	memory.Line
}

// Report says what went into a request.
type Report struct {
	// Parts has all that the builder considered, and what became of each.
	Parts []report.Part
	// Shown has all that the request shows from outside the conversation.
	Shown []memory.Line
	// Briefing is what the lean prompt tells before the fresh messages, to be kept for later prompts.
	Briefing Briefing
	// TruncationWarning, if set, says which of the persona's texts did not fit the Context.
	TruncationWarning string
	Context           int
	// FoldThrough, if set, is the Seq up to which the window should be summarised.
	FoldThrough int64
}

// Build returns the request that fits a model's room. The same input gives the same
// request, unless the persona's texts use macros that draw at random.
func Build(room llm.Room, in *Input) (llm.Request, Report) {
	b := &builder{Input: in, room: room, lang: in.Session.Lang, report: Report{Context: room.Context}}
	req := llm.Request{
		Temperature: in.Persona.Temperature,
		MaxTokens:   in.Persona.MaxTokens,
		Lang:        b.lang,
		Speaker:     in.Persona.Name.In(b.lang),
		Thought:     in.Persona.Think,
		Tools:       slices.Clone(in.Tools),
	}
	if in.IsLean {
		b.restrain(&req)
	}
	limit := b.writeSystem(&req)
	req.NoCalls = in.NoCalls
	b.writeTalk(&req, limit)
	b.reportScene()
	if in.HasScene() {
		shown := slices.Concat(req.Others, in.playerNames())
		scene := mend.Scene{Speaker: in.Persona, Cast: in.SceneCast(), Shown: shown, BorrowsTics: in.IsLean}
		req.Trim = mend.NewOwnPart(scene).Trim
	}
	b.report.Shown = append(b.report.Shown, b.loreInSystem...)
	return req, b.report
}

// builder holds what one part of a request needs to know of the parts before it.
type builder struct {
	*Input
	room   llm.Room
	lang   string
	report Report

	// inSystem has the summaries that fitted in the system message.
	inSystem []memory.Line
	// loreSpent is how many tokens the constant lore took.
	loreSpent loreSpending
	// loreInSystem has the constant lore that members wrote.
	loreInSystem []memory.Line
	// recallRoom is how many tokens recalled lines may take.
	recallRoom int
	// standingCue follows every message of a lean prompt, and may hold the persona's reminder.
	standingCue    string
	cueHasReminder bool
}

// warn keeps the first warning, which is the gravest.
func (b *builder) warn(warning string) {
	if b.report.TruncationWarning == "" {
		b.report.TruncationWarning = warning
	}
}

// HasUsedSkill reports whether the turn has called any skill but a switch or a reaction.
func (in *Input) HasUsedSkill() bool {
	isSkill := func(call store.Call) bool { return call.Name != skill.ChangeChatMode && !chat.IsReaction(call) }
	return slices.ContainsFunc(in.Rounds, func(round Round) bool { return slices.ContainsFunc(round.Calls, isSkill) })
}

// Newest returns the last of the fresh messages. There must be one.
func (in *Input) Newest() store.Message { return in.Fresh[len(in.Fresh)-1] }

// FreshText returns the fresh messages' texts, a line each.
func (in *Input) FreshText() (text string) {
	for _, m := range in.Fresh {
		text += m.Text + "\n"
	}
	return text
}

// Bystanders returns the overheard lines that were not meant for the bot.
func (in *Input) Bystanders() []chat.OverheardLine {
	return slices.DeleteFunc(slices.Clone(in.Overheard), func(line chat.OverheardLine) bool { return line.ToBot })
}
