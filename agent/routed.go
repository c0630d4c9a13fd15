package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/route"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/store"
)

// This file has the part of a turn that is particular to routed mode: the router
// decides, and the skills run, before the character is asked for a word.

var wakingUp = i18n.Text{EN: "💤 %s is waking up. The first reply takes a while…", JA: "💤 %sが目を覚ますところです。最初の返事には少し時間がかかります…"}

// isRouted reports whether the speaker's model works in routed mode. For a model that
// cannot be reached it is false, and the request for the reply then reports the fault.
func (t *turn) isRouted(ctx context.Context) bool {
	routed, _ := llm.Leading(ctx, t.Routes(t.personas, t.persona)).IsRouted(ctx)
	return routed
}

// announceWaking tells members why a local model's reply is slow to begin.
func (t *turn) announceWaking() {
	if len(t.fresh) > 0 && t.Routes(t.personas, t.persona)[0].IsWaking(t.persona.Name.In(t.session.Lang)) {
		t.reply.Show(t.snapshot().Said(), []string{wakingUp.In(t.lang, t.persona.Name.In(t.lang))})
	}
}

// prepareSkills offers the speaker its skills, or in routed mode runs them in its place.
func (t *turn) prepareSkills(ctx context.Context) error {
	t.announceWaking()
	t.lean = t.isRouted(ctx)
	if t.lean {
		if err := t.act(ctx); err != nil {
			return err
		}
		// The persona who speaks by now may have a model of its own. If a skill has run,
		// that model too is only told the outcome.
		t.announceWaking()
		t.lean = t.hasUsedSkill() || t.isRouted(ctx)
	}
	if t.lean {
		t.skills = nil
		t.windowAsides = t.notebook.Read(t.channel, t.asidesVersion())
	} else {
		t.skills = t.skillsIn(ctx, t.session.Lang)
	}
	return nil
}

// keepAsides does nothing in a turn that an erasure has stopped.
func (t *turn) keepAsides(ctx context.Context) {
	t.unlessErased(ctx, func() error {
		t.notebook.Write(t.channel, t.asidesVersion(), t.windowAsides)
		return nil
	})
}

// asidesVersion changes when the asides so far no longer hold.
func (t *turn) asidesVersion() string { return t.persona.ID + " " + t.memoryVersion }

// act routes each fresh message and runs what it calls for.
func (t *turn) act(ctx context.Context) error {
	// A turn that is taken up again keeps the skills that it had begun. Routed
	// afresh, it might run them a second time with other arguments.
	if t.hasUsedSkill() || t.redo != nil && len(t.steps) > 0 {
		return nil
	}
	before := t.lastExchange()
	for i, m := range t.fresh {
		plan, err := route.Decide(ctx, t.stage(ctx), t.toRoute(ctx, m.Text, before))
		if ctx.Err() != nil || errors.Is(err, llm.ErrBudget) {
			return errors.Join(context.Cause(ctx), err)
		}
		if err != nil {
			t.log.Warn("the router failed, so the message is taken as plain talk", "channel", t.channel, "error", err)
			return nil
		}
		if plan.Impossible && !t.isStory() { // A story has its own weather, and its own rooms to search.
			t.impossible = true
		}
		if err := t.follow(ctx, plan, i == len(t.fresh)-1); err != nil {
			return err
		}
	}
	return nil
}

// follow runs each call as a round of its own, so that a skill that follows a switch
// is stored with the reply of the persona who used it.
func (t *turn) follow(ctx context.Context, plan route.Plan, mayEnd bool) error {
	for _, call := range plan.Calls {
		if call.Name == "end_conversation" && !mayEnd { // Someone has written since.
			continue
		}
		speaker := t.persona
		if err := t.runCalls(ctx, llm.Reply{Calls: []llm.Call{call}}); err != nil {
			return err
		}
		if call.Name == skill.ChangeChatMode && t.persona == speaker { // The channel has just been locked.
			break
		}
	}
	return nil
}

func (p *prompt) hasUsedSkill() bool {
	return slices.ContainsFunc(p.steps, func(step spoken) bool {
		return slices.ContainsFunc(step.Calls, func(call store.Call) bool { return call.Name != skill.ChangeChatMode })
	})
}

func (t *turn) stage(ctx context.Context) route.Stage {
	return route.Stage{
		Speaker: t.persona,
		Cast:    t.personas,
		Routes:  t.Routes(t.personas, t.persona),
		SkillsOf: func(p *persona.Persona) []skill.Skill {
			scene := t.scene(t.lang)
			scene.Persona = p
			return t.library.For(ctx, scene)
		},
		Search: t.searchCast,
	}
}

func (t *turn) toRoute(ctx context.Context, text string, before route.Exchange) route.Message {
	message := route.Message{Text: text, Before: before, EarlierPicture: t.pictures == nil && t.earlierPictures() != nil}
	if t.pictures != nil && t.canLook && !t.hasUsedSkill() {
		model, _ := llm.Leading(ctx, t.Routes(t.personas, t.persona)).Abilities(ctx) // isRouted has just had its answer.
		message.UnseenPicture = model.Images == nil || !*model.Images
	}
	return message
}

// lastExchange returns the speaker's last reply, with its calls. If it made none, the
// calls of the reply before are given, as people often comment and then follow up.
func (t *turn) lastExchange() (exchange route.Exchange) {
	const lookBack = 2
	seen := 0
	for _, m := range slices.Backward(t.window) {
		if !m.IsReply() {
			if seen == 1 {
				exchange.Message = cmp.Or(exchange.Message, m.Text)
			}
			continue
		}
		if m.Persona != t.persona.ID || seen == lookBack || exchange.Calls != nil {
			break
		}
		seen++
		exchange.Reply = cmp.Or(exchange.Reply, m.Said())
		for _, step := range m.Steps {
			exchange.Calls = append(exchange.Calls, stepMessage(step).Calls...)
		}
	}
	return exchange
}

// Warm has a model in routed mode read the router's prompt and the default persona's,
// so that the first member need not wait for that. It gives way to any member's
// turn, and does nothing for a model in another mode.
func (a *Agent) Warm(ctx context.Context, lang string) error {
	t, err := a.rehearsal(ctx, a.config.Personas.Current().Default.ID, lang, "…")
	if err != nil || !t.isRouted(ctx) {
		return err
	}
	t.lean = true
	err = route.Warm(ctx, t.stage(ctx))
	if err == nil {
		_, err = llm.Chat{Routes: t.Routes(t.personas, t.persona), Background: true, Build: func(room llm.Room) llm.Request {
			req := t.build(room)
			req.MaxTokens = 1
			return req
		}}.Run(ctx)
	}
	if errors.Is(err, llm.ErrYielded) || errors.Is(err, llm.ErrEmpty) {
		return nil
	}
	return err
}

// rehearsal returns a turn that has a message and belongs to no channel. It can build
// requests, and must not be run, as it has neither a store nor an audience.
func (a *Agent) rehearsal(ctx context.Context, speaker, lang, text string) (*turn, error) {
	cast, err := a.castOf(ctx, "", store.Server{})
	if err != nil {
		return nil, err
	}
	t := a.newTurn(nil, &attempt{})
	t.state = state{session: store.Session{Lang: lang}, cast: cast, personas: cast.Set, zone: a.config.Zone}
	t.persona = cmp.Or(cast.ByID(speaker), cast.Default)
	t.lang = lang
	t.now = time.Now()
	t.fresh = []store.Message{{Seq: 1, Author: "rehearsal", Speaker: someMember.In(lang), Text: strings.TrimSpace(text), Time: t.now}}
	t.callUpLore()
	return t, nil
}

var someMember = i18n.Text{EN: "Member", JA: "メンバー"}
