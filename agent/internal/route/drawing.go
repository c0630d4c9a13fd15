package route

import (
	"slices"

	"omen/agent/internal/report"
	"omen/agent/internal/toolcall"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/i18n"
)

// This file plans a drawing. A picture costs money, so only a request that rules can tell gets one.

var (
	selfieOf = i18n.Text{EN: "A selfie of %s %s", JA: "%[2]s%[1]sの自撮り"}
	anything = i18n.Text{EN: "A cheerful little drawing of anything", JA: "何か楽しい絵"}
)

// drawingPlan returns the plan for a message that asks for a picture.
func (r *router) drawingPlan() (_ Plan, isAsked bool) {
	if !r.CanDraw {
		return Plan{}, false
	}
	wish, isAsked := readWish(r.message.Text, r.Speaker, r.Cast.Personas)
	// In a story, people draw swords, curtains and all manner of things.
	if !isAsked || r.IsStory && !wish.namesPicture {
		return Plan{}, false
	}
	description := r.descriptionOf(wish)
	if description == "" {
		return Plan{}, false
	}
	artist := r.artistFor(wish)
	if artist == nil {
		// One of the owner's skills may draw, and the model must choose that.
		return Plan{Impossible: true}.decided(talk, report.ByRules), len(r.custom) == 0
	}
	var calls []llm.Call
	if artist != r.Speaker {
		calls = append(calls, switchTo(artist))
	}
	calls = append(calls, call(toolcall.DrawPicture, arguments{Description: description}))
	return planOf(calls...).decided(drawPicture, report.ByRules), true
}

// descriptionOf returns "" if the wish points back at nothing.
func (r *router) descriptionOf(w wish) string {
	before := r.message.Before
	switch {
	case w.isSelfie:
		return clippedLine(selfieOf.In(w.lang, r.Speaker.Name.In(w.lang), w.subject))
	case w.isRepeat:
		return before.lastArgumentsOf(toolcall.DrawPicture).Description
	case w.pointsBack && r.message.RepliesElsewhere:
		return ""
	case w.pointsBack:
		return clippedLine(before.Reply)
	case w.subject == "":
		return anything.In(w.lang)
	}
	return w.subject
}

// artistFor returns the speaker, or else the first character who can draw in its place, or nil.
// Nobody takes another's selfie.
func (r *router) artistFor(w wish) *persona.Persona {
	draws := func(p *persona.Persona) bool {
		return slices.Contains(p.Skills, toolcall.DrawPicture) && skill.IsDrawing(r.Cast, p, toolcall.DrawPicture)
	}
	if draws(r.Speaker) {
		return r.Speaker
	}
	i := slices.IndexFunc(r.Cast.Personas, draws)
	if i < 0 || w.isSelfie || !r.offers(skill.ChangeChatMode) || r.mayBeErrand() {
		return nil
	}
	return r.Cast.Personas[i]
}

// AsksForPicture reports whether a message plainly asks the speaker for a picture.
func AsksForPicture(message string, speaker *persona.Persona, cast []*persona.Persona) bool {
	_, isAsked := readWish(message, speaker, cast)
	return isAsked
}
