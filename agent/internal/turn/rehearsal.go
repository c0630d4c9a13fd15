package turn

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"omen/agent/internal/prompt"
	"omen/agent/internal/route"
	"omen/agent/internal/toolcall"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/store"
)

// This file has turns that belong to no channel. They make requests, run no skill and store nothing.

// rehearsedTokens leaves room for a thought and a call, and spares the wait for a long reply.
const rehearsedTokens = 200

var someMember = i18n.Text{EN: "Member", JA: "メンバー"}

// Rehearsal is a message that nobody has sent.
type Rehearsal struct {
	// Speaker is a persona's id. Without one, the default persona speaks.
	Speaker string
	Lang    string
	Message string
	// Before has the earlier exchanges, oldest first.
	Before []route.Exchange
}

// rehearsal returns a turn that can build requests. It has no audience, and must not be run.
func (r *Runner) rehearsal(ctx context.Context, script Rehearsal) (*turn, error) {
	s, err := r.States.Given(ctx, store.Situation{Session: store.Session{Lang: script.Lang}})
	if err != nil {
		return nil, err
	}
	if script.Speaker != "" { // The owner may score any persona.
		s.Cast = s.Cast.Whole()
	}
	t := r.newTurn(s, nil, &Attempt{})
	t.giveFloor(script.Speaker)
	t.MemberLang = script.Lang
	byMember := func(text string) store.Message {
		return store.Message{Seq: 1, Author: "rehearsal", Speaker: someMember.In(script.Lang), Text: text, Time: t.Now}
	}
	t.Fresh = []store.Message{byMember(strings.TrimSpace(script.Message))}
	t.Lore = t.FindLore(nil)
	for _, before := range script.Before {
		var step store.Step
		for _, call := range before.Calls {
			step.Calls = append(step.Calls, store.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments, Result: call.Result})
		}
		reply := store.Message{Persona: t.Persona.ID, Speaker: t.Persona.Name.In(script.Lang), Steps: []store.Step{step}, Text: before.Reply}
		t.Window = append(t.Window, byMember(before.Message), reply)
	}
	return t, nil
}

// buildShort returns a way to build the turn's request with a low limit on the reply.
func (t *turn) buildShort(maxTokens int) func(llm.Room) llm.Request {
	return func(room llm.Room) llm.Request {
		req := t.build(room)
		req.MaxTokens = maxTokens
		return req
	}
}

// Warm has a model in routed mode read the router's prompt and the default persona's.
func (r *Runner) Warm(ctx context.Context, lang string) error {
	t, err := r.rehearsal(ctx, Rehearsal{Lang: lang, Message: "…"})
	if err != nil || !t.isRouted(ctx) {
		return err
	}
	t.IsLean = true
	err = route.Warm(ctx, t.stage(ctx))
	if err == nil {
		_, err = llm.Chat{Routes: t.routes(), Background: true, Build: t.buildShort(1)}.Run(ctx)
	}
	if errors.Is(err, llm.ErrYielded) || errors.Is(err, llm.ErrEmpty) {
		return nil
	}
	return err
}

// Rehearse returns the calls that a message would bring about in a tool mode.
func (r *Runner) Rehearse(ctx context.Context, mode string, script Rehearsal) ([]llm.Call, error) {
	t, err := r.rehearsal(ctx, script)
	if err != nil {
		return nil, err
	}
	cast := *t.Cast
	cast.Set = inMode(cast.Set, mode)
	t.Cast = &cast
	t.authors = [][]string{everyoneAllowed(cast.Set)}
	if mode != llm.ToolsRouted {
		return t.rehearseCalls(ctx)
	}
	plan, err := route.Decide(ctx, t.stage(ctx), route.Message{Text: script.Message, Author: t.Fresh[0].Author, Before: t.lastExchange()})
	if errors.Is(err, llm.ErrEmpty) || errors.Is(err, route.ErrNoJSON) { // A real turn would be plain talk.
		return nil, nil
	}
	return plan.Calls, err
}

// rehearseCalls has the character choose its own tools. It goes on after a switch or
// a look at the place, as a real turn would, and stops at any other call.
func (t *turn) rehearseCalls(ctx context.Context) (calls []llm.Call, _ error) {
	for range t.runner.SkillRounds {
		t.Lore = t.FindLore(nil)
		skills := t.skills(ctx, t.MemberLang)
		t.Tools = toolsOf(skills)
		reply, err := llm.Chat{Routes: t.routes(), Build: t.buildShort(rehearsedTokens)}.Run(ctx)
		if errors.Is(err, llm.ErrEmpty) {
			return calls, nil
		}
		if err != nil || len(reply.Calls) == 0 {
			return calls, err
		}
		round := prompt.Round{By: t.Persona}
		for _, call := range reply.Calls {
			call = t.asMeant(call, skills)
			calls = append(calls, call)
			if result := t.pretend(call); result != "" {
				round.Calls = append(round.Calls, store.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments, Result: result, Extra: call.Extra})
			}
		}
		if len(round.Calls) < len(reply.Calls) {
			break
		}
		t.Rounds = append(t.Rounds, round)
	}
	return calls, nil
}

// pretend returns the result of a call that only leads to another, or "".
func (t *turn) pretend(call llm.Call) string {
	var arguments struct{ Mode string }
	json.Unmarshal([]byte(call.Arguments), &arguments) // Bad arguments name no persona.
	if next := t.Cast.Find(arguments.Mode); call.Name == skill.ChangeChatMode && next != nil {
		t.giveFloor(next.ID)
		return "You are now " + next.Name.In(t.MemberLang) + ". Do what the message asks."
	}
	if call.Name == toolcall.GetLocation {
		return "You are in " + cmp.Or(t.Home, "Tokyo") + "."
	}
	return ""
}

// inMode returns the set with every provider in one tool mode. Fallbacks are cut off,
// so that no other model's answers are counted.
func inMode(set *persona.Set, mode string) *persona.Set {
	changed := *set
	changed.Providers = maps.Clone(set.Providers)
	for name, provider := range changed.Providers {
		provider.ToolMode = mode
		provider.Fallback = ""
		changed.Providers[name] = provider
	}
	return &changed
}

// everyoneAllowed returns ids that pass all of the owner's allow lists.
func everyoneAllowed(set *persona.Set) (ids []string) {
	for _, own := range set.Skills {
		ids = append(ids, own.Allow...)
	}
	for _, server := range set.MCP {
		ids = append(ids, server.Allow...)
	}
	return ids
}
