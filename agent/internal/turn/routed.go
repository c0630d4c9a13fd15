package turn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/prompt"
	"omen/agent/internal/report"
	"omen/agent/internal/route"
	"omen/agent/internal/toolcall"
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
	routed, _ := llm.Leading(ctx, t.routes()).IsRouted(ctx)
	return routed
}

// announceWaking tells members why a local model's reply is slow to begin.
func (t *turn) announceWaking() {
	if t.isPrompted() && t.routes()[0].IsWaking(t.Persona.Name.In(t.Session.Lang)) {
		t.speech().showDoing(wakingUp.In(t.MemberLang, t.Persona.Name.In(t.MemberLang)))
	}
}

// prepareSkills offers the speaker its skills, or in routed mode runs them in its place.
func (t *turn) prepareSkills(ctx context.Context) error {
	t.announceWaking()
	t.dropAnswer()
	t.IsLean = t.isRouted(ctx)
	if t.IsLean {
		if err := t.route(ctx); err != nil {
			return err
		}
		// The persona who speaks by now may have a model of its own. If a skill has run,
		// that model too is only told the outcome.
		t.announceWaking()
		t.IsLean = t.HasUsedSkill() || t.isRouted(ctx)
	}
	if t.IsLean {
		t.Tools = nil
		t.CannotDo = prompt.LimitAskedFor(t.FreshText(), func() []llm.Tool { return toolsOf(t.skills(ctx, t.MemberLang)) })
		t.Briefings = t.runner.Notebook.Read(t.briefingsReader(), t.briefingsVersion())
		return t.lookUpAnswer(ctx)
	}
	t.Tools = toolsOf(t.skills(ctx, t.Session.Lang))
	return nil
}

// keepBriefings keeps the last request's briefing for later prompts, unless an erasure has stopped the turn.
func (t *turn) keepBriefings(ctx context.Context) {
	if t.isPrompted() {
		t.Briefings[t.Fresh[0].Seq] = t.lastPrompt.Briefing
	}
	t.runner.Tasks.UnlessErased(ctx, t.channel(), func() error {
		t.runner.Notebook.Write(t.briefingsReader(), t.briefingsVersion(), t.Briefings)
		return nil
	})
}

func (t *turn) briefingsReader() prompt.Reader {
	reader := prompt.Reader{Channel: t.channel()}
	if t.HasScene() {
		reader.Persona = t.Persona.ID
	}
	return reader
}

// briefingsVersion changes when the briefings so far no longer hold: with the speaker, with the
// choice of memory, with any erasure in that memory, and with the shared lore.
func (t *turn) briefingsVersion() string {
	parts := []string{t.Session.Lang, t.MemoryReach(), cmp.Or(t.Session.Style, chat.StyleChat)}
	for _, session := range t.searched {
		parts = append(parts, fmt.Sprint(session.Channel, "@", session.Revision))
	}
	parts = append(parts, fmt.Sprint("lore@", t.Server.Lore))
	slices.Sort(parts)
	return t.Persona.ID + " " + strings.Join(parts, " ")
}

// route asks the router about each fresh message, and runs what the message calls for.
func (t *turn) route(ctx context.Context) error {
	// A turn that is taken up again keeps the skills that it had begun. Routed
	// afresh, it might run them a second time with other arguments.
	if t.HasUsedSkill() || t.retriesWithCalls() {
		return nil
	}
	if !t.answersPlayer() {
		return nil
	}
	before := t.lastExchange()
	t.decisions = nil
	for i, m := range t.Fresh {
		plan, err := route.Decide(ctx, t.stage(ctx), t.messageToRoute(ctx, m, before))
		if ctx.Err() != nil || errors.Is(err, llm.ErrBudget) {
			return errors.Join(context.Cause(ctx), err)
		}
		if err != nil {
			t.runner.Log.Warn("the router failed, so the message is taken as plain talk", "channel", t.channel(), "error", err)
			t.decisions = append(t.decisions, report.Decision{Move: report.Talk, By: report.ByFailure})
			return nil
		}
		plan, err = t.unlessTold(ctx, plan)
		if err != nil {
			return err
		}
		t.decisions = append(t.decisions, plan.Decision)
		if plan.Impossible && !t.IsStory() { // A story has its own weather, and its own rooms to search.
			t.AsksTheImpossible = true
		}
		if err := t.follow(ctx, plan, i == len(t.Fresh)-1); err != nil {
			return err
		}
	}
	return nil
}

// follow runs each call as a round of its own, so that a skill that follows a switch
// is stored with the reply of the persona who used it.
func (t *turn) follow(ctx context.Context, plan route.Plan, mayEnd bool) error {
	for _, call := range plan.Calls {
		if call.Name == toolcall.EndConversation && !mayEnd { // Someone has written since.
			continue
		}
		caller := t.Persona
		if err := t.runRound(ctx, llm.Reply{Calls: []llm.Call{call}}); err != nil {
			return err
		}
		if call.Name == skill.ChangeChatMode && t.Persona == caller { // The channel has just been locked.
			break
		}
	}
	return nil
}

func (t *turn) stage(ctx context.Context) route.Stage {
	return route.Stage{
		Speaker: t.Persona,
		Cast:    t.Cast.Set,
		Routes:  t.routes(),
		CanDraw: t.runner.Drawer.Service.IsOn(),
		IsStory: t.IsStory(),
		SkillsOf: func(p *persona.Persona) []skill.Skill {
			scene := t.skillScene(t.MemberLang)
			scene.Persona = p
			return t.runner.Skills.For(ctx, scene)
		},
		Search: t.searchCast,
	}
}

func (t *turn) messageToRoute(ctx context.Context, m store.Message, before route.Exchange) route.Message {
	message := route.Message{
		Text:             chat.WithoutPreviews(m.Text),
		Author:           m.Author,
		Before:           before,
		RepliesElsewhere: m.Quotes != "" && !t.isOfLastExchange(m.Quotes),
		EarlierPicture:   t.Pictures == nil && t.earlierPictures() != nil,
	}
	if t.Pictures != nil && t.HasVisionModel && !t.HasUsedSkill() {
		model, _ := llm.Leading(ctx, t.routes()).Abilities(ctx) // isRouted has just had its answer.
		message.UnseenPicture = model.Images == nil || !*model.Images
	}
	return message
}

// isOfLastExchange reports whether an id is that of the last reply's post, or of the message before it.
func (t *turn) isOfLastExchange(id string) bool {
	return slices.ContainsFunc(t.Window[max(len(t.Window)-2, 0):], func(m store.Message) bool {
		return m.ID == id || slices.Contains(m.Posts, id)
	})
}

// lastExchange returns the speaker's last reply, with its calls. If it made none, the
// calls of the reply before are given, as people often comment and then follow up.
func (t *turn) lastExchange() (exchange route.Exchange) {
	const lookBack = 2
	replies := 0
	for _, m := range slices.Backward(t.Window) {
		if !m.IsReply() {
			if replies == 1 {
				exchange.Message = cmp.Or(exchange.Message, m.Text)
				exchange.Author = cmp.Or(exchange.Author, m.Author)
			}
			continue
		}
		if m.Persona != t.Persona.ID || replies == lookBack || exchange.Calls != nil {
			break
		}
		replies++
		exchange.Reply = cmp.Or(exchange.Reply, m.Said())
		for _, step := range m.Steps {
			exchange.Calls = append(exchange.Calls, prompt.StepMessage(step).Calls...)
		}
	}
	return exchange
}
