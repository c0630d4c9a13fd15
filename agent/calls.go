package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"omen/agent/internal/mark"
	"omen/agent/llm"
	"omen/agent/skill"
	"omen/internal/spelling"
	"omen/store"
)

const maxCallsPerRound = 8

// runCalls stores each call before it runs, and its result after.
func (t *turn) runCalls(ctx context.Context, reply llm.Reply) error {
	speaker := t.persona
	step := store.Step{Text: reply.Text}
	t.say(func(record *store.Message) { record.Steps = append(record.Steps, step) })
	save := func() error {
		t.say(func(record *store.Message) { record.Steps[len(record.Steps)-1].Calls = slices.Clone(step.Calls) })
		return t.save(ctx)
	}
	// Notes from after a switch belong under the next persona's words.
	ownNotes := len(t.notes)
	for _, requested := range reply.Calls[:min(len(reply.Calls), maxCallsPerRound)] {
		step.Calls = append(step.Calls, store.Call{ID: requested.ID, Name: requested.Name, Arguments: requested.Arguments, Extra: requested.Extra})
		if err := save(); err != nil {
			return err
		}
		call := &step.Calls[len(step.Calls)-1]
		result, err := t.run(ctx, *call)
		if err != nil {
			result = skill.Result{Text: "Error: " + err.Error()}
		}
		call.Result, call.Note = mark.Text(result.Text), result.Note
		t.trace(fmt.Sprintf("%s(%s) → %s", call.Name, call.Arguments, call.Result))
		if result.Note != "" {
			t.notes = append(t.notes, result.Note)
		}
		if t.persona == speaker {
			ownNotes = len(t.notes)
		}
		if err := save(); err != nil {
			return err
		}
	}
	t.steps = append(t.steps, spoken{speaker, step})
	if t.persona == speaker {
		return nil
	}

	// Two characters do not share a post.
	if t.snapshot().Said() != "" {
		later := t.notes[ownNotes:]
		t.notes = t.notes[:ownNotes]
		if err := t.close(ctx); err != nil {
			return err
		}
		t.notes = later
		t.open(ctx)
	} else {
		t.edit(func(record *store.Message) { *record = t.newRecord() })
	}
	return nil
}

// run carries out one call, with the skills of whoever speaks by now.
func (t *turn) run(ctx context.Context, call store.Call) (skill.Result, error) {
	skills := skill.For(skill.Scene{Lang: t.lang, Persona: t.persona, Personas: t.personas, Locked: t.session.Lock})
	i := slices.IndexFunc(skills, func(s skill.Skill) bool { return s.Name == call.Name })
	if i < 0 {
		return skill.Result{}, t.lacking(call.Name, skills)
	}
	// Each message may have one draw.
	draws := t.draws[call.Name]
	if skills[i].Once && len(draws) >= len(t.fresh) {
		return skill.Result{Text: draws[len(draws)-1] + " That is final. Now answer in words."}, nil
	}
	key := fmt.Sprint(call.Name, len(draws))
	if !skills[i].Once {
		key += call.Arguments
	}
	var err error
	result, done := t.results[key]
	if !done {
		result, err = skills[i].Run(ctx, call.Arguments)
	}
	if err == nil {
		t.results[key], t.draws[call.Name] = result, append(draws, result.Text)
	}
	if err != nil || result.SwitchTo == nil && !result.End {
		return result, err
	}

	// The channel may have been locked since the turn began.
	session, err := t.store.UpdateSession(ctx, t.session.Place, func(s *store.Session) {
		if !s.Lock && result.SwitchTo != nil {
			s.Persona = result.SwitchTo.ID
		}
	})
	if err != nil {
		return result, errors.New("that did not work; answer in words")
	}
	if t.session.Lock = session.Lock; session.Lock {
		return result, errLocked
	}
	if t.ends = t.ends || result.End; result.SwitchTo != nil {
		t.persona = result.SwitchTo
	}
	return result, nil
}

var errLocked = errors.New("this channel is locked, so only a moderator can switch character or end the conversation")

// lacking tells the model how to get what it asked for.
func (t *turn) lacking(name string, skills []skill.Skill) error {
	if slices.Contains(skill.Of(t.persona), name) {
		return errLocked
	}
	for _, p := range t.personas.Personas {
		if slices.Contains(p.Skills, name) && !t.session.Lock {
			return fmt.Errorf("only %s can use %s; call change_chat_mode first", p.ID, name)
		}
	}
	var names []string
	for _, s := range skills {
		names = append(names, s.Name)
	}
	return fmt.Errorf("there is no tool named %s; %s", name, spelling.Hint(name, names))
}
