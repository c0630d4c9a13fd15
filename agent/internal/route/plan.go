package route

import (
	"context"
	"slices"

	"omen/agent/internal/toolcall"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
)

// plan turns a move into calls.
func (r *router) plan(ctx context.Context, m move) (Plan, error) {
	switch m.kind {
	case talk:
		return Plan{}, nil
	case summon:
		return r.planSwitch(ctx, m)
	case custom:
		own, _ := findSkill(r.custom, m.skill)
		return r.planCustom(ctx, own)
	}

	performer := r.performerOf(m.kind)
	if performer == nil {
		return Plan{Impossible: slices.Contains([]kind{fortune, weather, search, read, remind}, m.kind)}, nil
	}
	var calls []llm.Call
	if performer != r.Speaker {
		calls = append(calls, switchTo(performer))
	}
	if m.kind == play { // The round itself waits for a hand.
		return planOf(calls...), nil
	}
	use, complete, err := r.callFor(ctx, m, performer)
	switch {
	case err != nil:
		return Plan{}, err
	case complete:
		return planOf(append(calls, use)...), nil
	case performer == r.wording.personaAskedFor() && r.wording.someClauseAsks(summon): // The switch was asked for too.
		return planOf(calls...), nil
	}
	return Plan{}, nil
}

func switchTo(p *persona.Persona) llm.Call {
	return call(skill.ChangeChatMode, arguments{Mode: p.ID})
}

// canDo reports whether one of the skills makes the move, by itself or through research.
func canDo(skills []skill.Skill, kind kind) bool {
	_, direct := findSkill(skills, skillFor[kind])
	_, researches := findSkill(skills, toolcall.Research)
	return direct || researches && isLookUp(kind)
}

func isLookUp(k kind) bool { return slices.Contains([]kind{weather, clock, search, read}, k) }

// maySwitchFor reports whether another character can make the move in the speaker's place.
func (r *router) maySwitchFor(k kind) bool {
	return r.offers(skill.ChangeChatMode) && !slices.Contains([]kind{gift, goodbye, where, look}, k)
}

// performerOf returns who is to make a move: the character who is asked for, or else
// the speaker, or else the first who can. It returns nil if nobody here can.
func (r *router) performerOf(k kind) *persona.Persona {
	maySwitch := r.maySwitchFor(k)
	able := func(p *persona.Persona) bool { return p != nil && r.lists(p, k) && canDo(r.SkillsOf(p), k) }
	named := r.wording.personaAskedFor()
	switch {
	case maySwitch && able(named) && r.wording.someClauseAsks(summon):
		return named
	case canDo(r.offered, k):
		return r.Speaker
	case !maySwitch:
		return nil
	case able(named):
		return named
	}
	for _, p := range r.Cast.Personas {
		if able(p) {
			return p
		}
	}
	return nil
}

// lists reports whether a persona's list of skills has one that makes the move. Unlike
// SkillsOf it starts no MCP server, and knows nothing of locks and allow lists.
func (r *router) lists(p *persona.Persona, k kind) bool {
	names := skill.Of(r.Cast, p)
	return slices.Contains(names, skillFor[k]) || isLookUp(k) && slices.Contains(names, toolcall.Research)
}

func (r *router) planSwitch(ctx context.Context, m move) (Plan, error) {
	if !r.offers(skill.ChangeChatMode) {
		return Plan{Impossible: true}, nil
	}
	next, err := r.personaMeant(ctx, m)
	if next == nil || next == r.Speaker {
		return Plan{}, err
	}

	// The label was chosen without knowing of the next character's own skills.
	plan := planOf(switchTo(next))
	stage := r.Stage
	stage.Speaker = next
	after := newRouter(stage, r.message)
	if !after.mayBeErrand() {
		return plan, nil
	}
	label, err := after.askForLabel(ctx)
	if err != nil || label.kind != custom {
		return plan, err
	}
	then, err := after.plan(ctx, label)
	plan.Calls = append(plan.Calls, then.Calls...)
	return plan, err
}
