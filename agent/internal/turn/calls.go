package turn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"omen/agent/internal/chat"
	"omen/agent/internal/mark"
	"omen/agent/internal/prompt"
	"omen/agent/internal/toolcall"
	"omen/agent/llm"
	"omen/agent/skill"
	"omen/internal/spelling"
	"omen/store"
)

const maxCallsPerRound = 8

var (
	errLocked   = errors.New("this channel is locked, so only a moderator can switch character or end the conversation")
	errOnlyOnce = errors.New("this can be used only once for a message; answer with what you have")
)

func findSkill(skills []skill.Skill, name string) (skill.Skill, bool) {
	i := slices.IndexFunc(skills, func(s skill.Skill) bool { return s.Name == name })
	if i < 0 {
		return skill.Skill{}, false
	}
	return skills[i], true
}

// runRound runs the calls of one reply in order, and neighbours that are independent
// together. Each call is stored before it runs, and its result after.
func (t *turn) runRound(ctx context.Context, reply llm.Reply) error {
	caller := t.Persona
	step := store.Step{Text: reply.Text}
	t.editSpeech(func(record *store.Message) { record.Steps = append(record.Steps, step) })
	saveStep := func() error {
		t.editSpeech(func(record *store.Message) { record.Steps[len(record.Steps)-1].Calls = withoutReasoning(step.Calls) })
		return t.save(ctx, t.speech())
	}
	// Notes from after a switch belong under the next persona's words.
	ownNotes := len(t.speech().notes)
	waiting := reply.Calls[:min(len(reply.Calls), maxCallsPerRound)]
	for len(waiting) > 0 {
		skills := t.skills(ctx, t.MemberLang)
		for i := range waiting {
			waiting[i] = t.asMeant(waiting[i], skills)
		}
		size := groupSize(waiting, skills)
		for _, call := range waiting[:size] {
			step.Calls = append(step.Calls, store.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments, Extra: call.Extra})
		}
		waiting = waiting[size:]
		if err := saveStep(); err != nil {
			return err
		}
		group := step.Calls[len(step.Calls)-size:]
		for i, result := range t.runTogether(ctx, skills, group) {
			if s, _ := findSkill(skills, group[i].Name); s.Independent && result.Failed && ctx.Err() != nil {
				group[i] = group[i].Blank() // The look-up was stopped with the turn, and may be made afresh.
				continue
			}
			if t.reminders.IsStale() && t.setsReminder(group[i]) && result.Failed {
				continue // The turn is about to start over, and will then finish the call.
			}
			t.recordResult(&group[i], t.apply(result))
		}
		if t.Persona == caller {
			ownNotes = len(t.speech().notes)
		}
		if err := saveStep(); err != nil {
			return err
		}
	}
	t.Rounds = append(t.Rounds, prompt.Round{By: caller, Step: step})
	if t.Persona == caller {
		return nil
	}
	return t.handOver(ctx, ownNotes)
}

// withoutReasoning returns calls as they are stored. A model's reasoning may retell anything
// in its prompt, so only the turn's own requests have it.
func withoutReasoning(calls []store.Call) []store.Call {
	calls = slices.Clone(calls)
	for i := range calls {
		calls[i].Extra = llm.WithoutReasoning(calls[i].Extra)
	}
	return calls
}

// groupSize returns how many of the first calls may run together.
func groupSize(calls []llm.Call, skills []skill.Skill) int {
	for i, call := range calls {
		if s, _ := findSkill(skills, call.Name); !s.Independent {
			return max(i, 1)
		}
	}
	return len(calls)
}

// asMeant takes a call to a persona's id, which small models make, for a switch to that persona.
func (t *turn) asMeant(call llm.Call, skills []skill.Skill) llm.Call {
	_, isSkill := findSkill(skills, call.Name)
	_, maySwitch := findSkill(skills, skill.ChangeChatMode)
	if p := t.Cast.Find(call.Name); p != nil && !isSkill && maySwitch {
		call.Name = skill.ChangeChatMode
		call.Arguments = fmt.Sprintf(`{"mode":%q}`, p.ID)
	}
	return call
}

func (t *turn) recordResult(call *store.Call, result skill.Result) {
	call.Result = mark.Text(result.Text)
	call.Links = result.Links
	call.Drawing = result.Drawing
	if result.SwitchTo == nil && !result.End { // A small model would copy the note of a switch or an ending from later prompts.
		call.Note = result.Note
	}
	t.runner.Log.Trace(fmt.Sprintf("%s(%s) → %s", call.Name, call.Arguments, call.Result))
	t.addCallNote(*call, result.Note)
}

// runTogether returns each call's result. A call that has had its result is not run again.
func (t *turn) runTogether(ctx context.Context, skills []skill.Skill, calls []store.Call) []skill.Result {
	results := make([]skill.Result, len(calls))
	var started []int
	var doing []string
	var running sync.WaitGroup
	for i, call := range calls {
		s, isOffered := findSkill(skills, call.Name)
		if !isOffered {
			results[i] = skill.Failure(t.whyNotOffered(call.Name, skills))
			continue
		}
		if result, isRepeat := t.resultOfRepeat(s, call); isRepeat {
			results[i] = result
			continue
		}
		started = append(started, i)
		t.calls.tries[call.Name]++
		if s.Doing != "" && !slices.Contains(doing, s.Doing) {
			doing = append(doing, s.Doing)
		}
		running.Go(func() { results[i] = t.runSkill(ctx, s, call.Arguments) })
	}
	if doing != nil {
		t.speech().showDoing(doing...)
	}
	running.Wait()
	for _, i := range started {
		if !results[i].Failed {
			t.calls.outcomes[calls[i].Name] = append(t.calls.outcomes[calls[i].Name], results[i].Text)
		}
	}
	return results
}

// resultOfRepeat returns the result of a call that must not run, as the turn has made it or its like.
func (t *turn) resultOfRepeat(s skill.Skill, call store.Call) (_ skill.Result, isRepeat bool) {
	outcomes := t.calls.outcomes[call.Name]
	stored := t.calls.earlier[call.Name+call.Arguments]
	isDeed := !s.Once && !s.Independent && !t.setsReminder(call)
	switch {
	case s.Once && len(outcomes) >= len(t.Fresh): // Each message may have one draw.
		return skill.Result{Text: outcomes[len(outcomes)-1] + " That is final. Now answer in words."}, true
	case stored.Text != "":
		return stored, true
	case s.Once && s.Independent && t.calls.tries[call.Name] >= len(t.Fresh): // Research is costly even if it fails.
		return skill.Failure(errOnlyOnce), true
	case isDeed && t.calls.unclear[call.Name]: // Other arguments may mean the same deed.
		return skill.Result{Text: cutShort}, true
	}
	return skill.Result{}, false
}

func (t *turn) runSkill(ctx context.Context, s skill.Skill, arguments string) skill.Result {
	if t.runner.IsDryRun {
		return skill.Result{Text: toolcall.FailurePrefix + "skills are off", Failed: true}
	}
	if !s.Independent { // A deed that has begun is seen through, even if the turn starts over.
		ctx = t.runner.Lifetime
	}
	return s.Run(ctx, arguments)
}

// apply carries out a switch or an ending, even if the turn has been stopped, as its call is stored as done.
func (t *turn) apply(result skill.Result) skill.Result {
	if result.SwitchTo == nil && !result.End {
		return result
	}
	// The channel may have been locked since the turn began.
	session, err := t.runner.Store.UpdateSession(t.runner.Lifetime, t.Session.Place, func(s *store.Session) {
		if !chat.IsLocked(*s, t.Server) && result.SwitchTo != nil {
			s.Persona = result.SwitchTo.ID
		}
	})
	if err != nil {
		return skill.Failure(toolcall.ErrNotStored)
	}
	t.Session.Lock = session.Lock
	t.Session.Unlocked = session.Unlocked
	if t.IsLocked() {
		return skill.Failure(errLocked)
	}
	if result.End {
		t.endsConversation = true
	}
	if result.SwitchTo != nil {
		t.giveFloor(result.SwitchTo.ID)
	}
	return result
}

// whyNotOffered tells the model why it cannot call a skill, and how to get what it wanted.
func (t *turn) whyNotOffered(name string, offered []skill.Skill) error {
	if t.IsStory() {
		return fmt.Errorf("there is no tool named %s in this story; go on in words", name)
	}
	if skill.IsDrawing(t.Cast.Set, t.Persona, name) && !t.runner.Drawer.Service.IsOn() {
		return errors.New("you cannot draw, as the bot has no image model; say so")
	}
	if slices.Contains(skill.Of(t.Cast.Set, t.Persona), name) {
		if _, isOwners := t.Cast.Skills[name]; isOwners {
			return fmt.Errorf("not everyone who wrote may use %s; say so", name)
		}
		return errLocked
	}
	for _, p := range t.Cast.Personas {
		if p != t.Persona && slices.Contains(skill.Of(t.Cast.Set, p), name) && !t.IsLocked() {
			return fmt.Errorf("only %s can use %s; call change_chat_mode first", p.ID, name)
		}
	}
	var names []string
	for _, s := range offered {
		names = append(names, s.Name)
	}
	return fmt.Errorf("there is no tool named %s; %s", name, spelling.Hint(name, names))
}
