package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"omen/agent/internal/eval"
	"omen/agent/internal/route"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/store"
)

// Evaluation is how a model did on acting cases.
type Evaluation = eval.Report

// ErrCases marks a fault in the cases given to Evaluate.
var ErrCases = errors.New("the cases cannot be used")

// evaluatedTokens leaves room for a thought and a call, and spares the wait for a long reply.
const evaluatedTokens = 200

// Evaluate scores the personas' model on acting cases, which are JSON Lines, or nil
// for the built-in ones. With no mode it tries the tool mode in use, and then another
// if that does badly. It runs no skill and stores nothing.
func (a *Agent) Evaluate(ctx context.Context, cases *string, mode string, progress func(mode string, done, total int)) (Evaluation, error) {
	set := a.config.Personas.Current()
	parsed, err := eval.Parse(*cmp.Or(cases, &eval.BuiltIn), set)
	if err != nil {
		return Evaluation{}, fmt.Errorf("%w: %w", ErrCases, err)
	}
	speaker := set.ByID(parsed[0].Persona)
	first := a.Routes(set, speaker)[0]
	model, err := first.Abilities(ctx)
	if err != nil {
		return Evaluation{}, err
	}

	modes := []string{mode}
	if mode == "" || mode == llm.ToolsAuto {
		// Without a mode of its own, a model calls tools natively if it can.
		direct := llm.ToolsPrompt
		if model.NativeTools {
			direct = llm.ToolsNative
		}
		modes = []string{direct, llm.ToolsRouted}
		if routed, _ := first.IsRouted(ctx); routed {
			slices.Reverse(modes)
		}
	}
	if mode == llm.ToolsAuto {
		modes = modes[:1]
	}
	report, err := eval.Exam{Cases: parsed, Cast: set, Act: a.rehearse, Progress: progress}.Run(ctx, modes)
	report.Model = model.Model
	return report, err
}

// rehearse returns the calls that a case would bring about in a tool mode.
func (a *Agent) rehearse(ctx context.Context, mode string, c eval.Case) ([]llm.Call, error) {
	t, err := a.rehearsal(ctx, c.Persona, c.Lang, c.Message)
	if err != nil {
		return nil, err
	}
	t.personas = inMode(t.personas, mode)
	t.authors = [][]string{everyoneAllowed(t.personas)}
	for _, before := range c.Before {
		step := store.Step{}
		for _, call := range before.Made() {
			step.Calls = append(step.Calls, store.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments, Result: call.Result})
		}
		asked := t.fresh[0]
		asked.Text = before.Message
		t.window = append(t.window, asked, store.Message{Persona: t.persona.ID, Speaker: t.persona.Name.In(c.Lang), Steps: []store.Step{step}, Text: before.Reply})
	}
	if mode != llm.ToolsRouted {
		return t.rehearseCalls(ctx)
	}
	plan, err := route.Decide(ctx, t.stage(ctx), route.Message{Text: c.Message, Before: t.lastExchange()})
	if errors.Is(err, llm.ErrEmpty) || errors.Is(err, route.ErrNoJSON) { // A real turn would be plain talk.
		return nil, nil
	}
	return plan.Calls, err
}

// rehearseCalls has the character choose its own tools. It goes on after a switch or
// a look at the place, as a real turn would, and stops at any other call.
func (t *turn) rehearseCalls(ctx context.Context) (calls []llm.Call, _ error) {
	for range t.config.SkillRounds {
		t.callUpLore()
		t.skills = t.skillsIn(ctx, t.lang)
		reply, err := llm.Chat{Routes: t.Routes(t.personas, t.persona), Build: func(room llm.Room) llm.Request {
			req := t.build(room)
			req.MaxTokens = evaluatedTokens
			return req
		}}.Run(ctx)
		if errors.Is(err, llm.ErrEmpty) {
			return calls, nil
		}
		if err != nil || len(reply.Calls) == 0 {
			return calls, err
		}
		step := spoken{by: t.persona}
		for _, call := range reply.Calls {
			call = t.meant(call, t.skills)
			calls = append(calls, call)
			if result := t.pretend(call); result != "" {
				step.Calls = append(step.Calls, store.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments, Result: result, Extra: call.Extra})
			}
		}
		if len(step.Calls) < len(reply.Calls) {
			break
		}
		t.steps = append(t.steps, step)
	}
	return calls, nil
}

// pretend returns the result of a call that only leads to another, or "".
func (t *turn) pretend(call llm.Call) string {
	var arguments struct{ Mode string }
	json.Unmarshal([]byte(call.Arguments), &arguments) // Bad arguments name no persona.
	if next := t.personas.Find(arguments.Mode); call.Name == skill.ChangeChatMode && next != nil {
		t.persona = next
		return "You are now " + next.Name.In(t.lang) + ". Do what the message asks."
	}
	if call.Name == "get_location" {
		return "You are in " + cmp.Or(t.home, "Tokyo") + "."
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
