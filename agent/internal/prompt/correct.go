package prompt

import (
	"slices"
	"strings"

	"omen/agent/internal/mark"
	"omen/agent/internal/mend"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

// This file decides, by what the prompt has asked for, how package mend is to treat the reply.

// Corrected returns a reply without the slips that a small model is known to make.
func (in *Input) Corrected(reply string) string {
	if !in.IsLean {
		return reply
	}
	if in.IsStory() {
		return in.Persona.Respelt(mend.WithoutRemarks(reply))
	}
	reply = mend.WithoutBriefings(reply)
	reply = mend.WithoutLoop(reply)
	reply = mend.WithoutOwnName(reply, in.Persona.Name.EN, in.Persona.Name.JA)
	reply = in.Persona.Respelt(reply)
	switch {
	case in.HasUsedSkill(): // A skill may well give the same result twice, so refrains stay.
		return agreeingWith(in.onlyNote(), reply)
	case len(in.Fresh) == 0, in.AsksTheImpossible: // A refusal is given the same first words each time.
		return reply
	case in.Answer != nil && in.Answer.Outcome == Overview: // Any sentence may be part of an answer that was given before.
		return in.lookUp().Mended(reply, nil)
	case in.Answer != nil:
		return in.lookUp().Mended(reply, in.earlierLines())
	}
	return mend.WithoutRefrains(reply, in.Newest().Text, in.earlierLines())
}

// agreeingWith returns a reply that agrees with the note of a round of janken or of a reminder.
func agreeingWith(note, reply string) string {
	if round := jankenNote.FindStringSubmatch(note); round != nil {
		return mend.WithHand(reply, handNames[round[1]])
	}
	if strings.HasPrefix(note, "⏰") {
		return mend.WithoutOtherTimes(reply, note)
	}
	return reply
}

// onlyNote returns the note of the turn's call, or "" unless there has been exactly one.
func (in *Input) onlyNote() string {
	if len(in.Rounds) != 1 || len(in.Rounds[0].Step.Calls) != 1 {
		return ""
	}
	return in.Rounds[0].Step.Calls[0].Note
}

func (in *Input) lookUp() mend.LookUp {
	question := in.Newest()
	lookUp := mend.LookUp{
		Member:       mark.Name(question.Speaker),
		Question:     question.Text,
		IsOfRelation: in.Answer.IsOfRelation,
		Answer:       in.Answer.Quoted(),
		IsClause:     in.Answer.Clause != "",
		IsHint:       in.Answer.Outcome == Hinted,
		Tic:          mend.IntendedTic(in.Persona, i18n.Japanese),
	}
	for _, line := range in.Answer.Lines {
		lookUp.Lines = append(lookUp.Lines, line.Text)
	}
	return lookUp
}

// IsCopy reports whether a small model's reply is one of the persona's samples, or in a scene
// says over what has just been said. Left in, that has the whole cast say it for ever.
func (in *Input) IsCopy(reply string) bool {
	return in.IsLean && (in.isSample(reply) || in.HasScene() && mend.Echoes(reply, in.recentSpeeches()))
}

func (in *Input) recentSpeeches() []string {
	const lastMessages = 6
	var speeches []string
	earlier := slices.Concat(in.Window, in.Spoken)
	for _, m := range earlier[max(len(earlier)-lastMessages, 0):] {
		if m.IsReply() {
			speeches = append(speeches, m.Said())
		}
	}
	return speeches
}

func (in *Input) isSample(reply string) bool {
	said := spelling.Fold(reply)
	return said != "" && slices.ContainsFunc(in.Persona.Dialogues, func(d persona.Dialogue) bool {
		return said == spelling.Fold(d.Reply.In(in.Session.Lang))
	})
}

// earlierLines returns what the model has lately read as its own words: its last
// replies, and the persona's samples.
func (in *Input) earlierLines() []string {
	const lastMessages = 12
	var lines []string
	for _, m := range in.Window[max(len(in.Window)-lastMessages, 0):] {
		if m.IsReply() {
			lines = append(lines, m.Text)
		}
	}
	for _, dialogue := range in.Persona.Dialogues {
		lines = append(lines, dialogue.Reply.EN, dialogue.Reply.JA)
	}
	return lines
}
