package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"omen/agent/internal/mark"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/spelling"
	"omen/store"
)

const (
	maxCallsPerRound = 8
	nearestShown     = 4
	// searchPatience lets a first search embed every persona.
	searchPatience = 20 * time.Second
)

// skillsIn returns the skills of whoever speaks by now.
func (t *turn) skillsIn(ctx context.Context, lang string) []skill.Skill {
	return t.library.For(ctx, t.scene(lang))
}

func (t *turn) searchCast(ctx context.Context, wanted string) ([]*persona.Persona, bool) {
	return t.cast.search(ctx, wanted, nearestShown, searchPatience)
}

// scene returns what the skills may know of the turn.
func (t *turn) scene(lang string) skill.Scene {
	scene := skill.Scene{
		Lang: lang, Persona: t.persona, Personas: t.personas, Locked: t.session.Lock, Story: t.isStory(),
		Search: t.searchCast,
		Now:    t.now.In(t.zone), Location: t.home, Authors: t.authors,
		HasPicture: t.pictures != nil || t.earlierPictures() != nil, Describe: t.describer(),
		Researchers: t.BackgroundRoutes(t.personas, t.persona), Trace: t.trace,
	}
	if t.hasLife() {
		scene.Give = t.give
	}
	for _, m := range t.fresh {
		scene.Asked += m.Text + "\n"
	}
	addResults := func(step store.Step) {
		for _, call := range step.Calls {
			scene.Links = append(scene.Links, call.Links...)
		}
	}
	for _, m := range slices.Concat(t.window, t.fresh) {
		if !m.IsReply() {
			scene.Links = append(scene.Links, skill.LinksIn(m.Text)...)
		}
		for _, step := range m.Steps {
			addResults(step)
		}
	}
	for _, step := range t.steps {
		addResults(step.Step)
	}
	for _, q := range t.quotes {
		if q.Kind != memory.Replied {
			scene.Links = append(scene.Links, skill.LinksIn(q.by.Quote.Text)...)
		}
	}
	for _, line := range t.bystanders() {
		scene.Links = append(scene.Links, skill.LinksIn(line.Text)...)
	}
	return scene
}

func find(skills []skill.Skill, name string) (skill.Skill, bool) {
	i := slices.IndexFunc(skills, func(s skill.Skill) bool { return s.Name == name })
	if i < 0 {
		return skill.Skill{}, false
	}
	return skills[i], true
}

// runCalls runs a round's calls in order, and neighbours that are independent
// together. Each is stored before it runs, and its result after.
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
	for waiting := reply.Calls[:min(len(reply.Calls), maxCallsPerRound)]; len(waiting) > 0; {
		skills := t.skillsIn(ctx, t.lang)
		for i := range waiting {
			waiting[i] = t.meant(waiting[i], skills)
		}
		n := slices.IndexFunc(waiting, func(call llm.Call) bool { s, _ := find(skills, call.Name); return !s.Independent })
		if n < 0 {
			n = len(waiting)
		}
		n = max(n, 1)
		for _, call := range waiting[:n] {
			step.Calls = append(step.Calls, store.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments, Extra: call.Extra})
		}
		waiting = waiting[n:]
		if err := save(); err != nil {
			return err
		}
		group := step.Calls[len(step.Calls)-n:]
		for i, result := range t.runTogether(ctx, skills, group) {
			call := &group[i]
			result = t.apply(ctx, result)
			call.Result, call.Links = mark.Text(result.Text), result.Links
			if result.SwitchTo == nil && !result.End { // shown these later, a small model copies them
				call.Note = result.Note
			}
			t.trace(fmt.Sprintf("%s(%s) → %s", call.Name, call.Arguments, call.Result))
			t.notes = append(t.notes, linesOf(result.Note)...)
		}
		if t.persona == speaker {
			ownNotes = len(t.notes)
		}
		if err := save(); err != nil {
			return err
		}
	}
	if t.steps = append(t.steps, spoken{speaker, step}); t.persona == speaker {
		return nil
	}
	return t.handOver(ctx, ownNotes)
}

// meant takes a call to a persona's id, which small models make, for a switch to them.
func (t *turn) meant(call llm.Call, skills []skill.Skill) llm.Call {
	_, isSkill := find(skills, call.Name)
	_, maySwitch := find(skills, skill.ChangeChatMode)
	if p := t.personas.Find(call.Name); p != nil && !isSkill && maySwitch {
		call.Name, call.Arguments = skill.ChangeChatMode, fmt.Sprintf(`{"mode":%q}`, p.ID)
	}
	return call
}

// handOver gives the next persona a reply of its own: two do not share a post.
func (t *turn) handOver(ctx context.Context, ownNotes int) error {
	if t.snapshot().Said() == "" {
		ownNotes = 0
	}
	later := t.notes[ownNotes:]
	t.notes = t.notes[:ownNotes]
	if err := t.close(ctx); err != nil {
		return err
	}
	t.notes, t.ordinal, t.resumes = later, t.ordinal+1, false
	t.edit(func(record *store.Message) { *record = store.Message{} })
	t.open(ctx)
	return nil
}

func (t *turn) runTogether(ctx context.Context, skills []skill.Skill, calls []store.Call) []skill.Result {
	results, keys := make([]skill.Result, len(calls)), make([]string, len(calls))
	var doing []string
	var wg sync.WaitGroup
	for i, call := range calls {
		s, offered := find(skills, call.Name)
		earlier := t.outcomes[call.Name]
		key := fmt.Sprint(call.Name, len(earlier))
		if !s.Once {
			key += call.Arguments
		}
		switch before, done := t.results[key]; {
		case !offered:
			results[i] = skill.Failure(t.lacking(call.Name, skills))
		case s.Once && len(earlier) >= len(t.fresh): // each message may have one draw
			results[i].Text = earlier[len(earlier)-1] + " That is final. Now answer in words."
		case t.done[call.Name+call.Arguments].Text != "":
			results[i] = t.done[call.Name+call.Arguments]
		case done:
			results[i], keys[i] = before, key
		default:
			if keys[i] = key; s.Doing != "" && !slices.Contains(doing, s.Doing) {
				doing = append(doing, s.Doing)
			}
			// A deed that has begun is seen through, even if the turn starts over.
			running := t.ctx
			if s.Independent {
				running = ctx
			}
			wg.Go(func() { results[i] = s.Run(running, call.Arguments) })
		}
	}
	if doing != nil {
		t.reply.Show(t.snapshot().Said(), doing)
	}
	wg.Wait()
	for i, key := range keys {
		if key != "" && !results[i].Failed {
			t.results[key], t.outcomes[calls[i].Name] = results[i], append(t.outcomes[calls[i].Name], results[i].Text)
		}
	}
	return results
}

// apply carries out a switch or an ending.
func (t *turn) apply(ctx context.Context, result skill.Result) skill.Result {
	if result.SwitchTo == nil && !result.End {
		return result
	}
	// The channel may have been locked since the turn began.
	session, err := t.store.UpdateSession(ctx, t.session.Place, func(s *store.Session) {
		if !s.Lock && result.SwitchTo != nil {
			s.Persona = result.SwitchTo.ID
		}
	})
	if err != nil {
		return skill.Failure(errors.New("that did not work; answer in words"))
	}
	if t.session.Lock = session.Lock; session.Lock {
		return skill.Failure(errLocked)
	}
	if t.ends = t.ends || result.End; result.SwitchTo != nil {
		t.persona = result.SwitchTo
	}
	return result
}

var errLocked = errors.New("this channel is locked, so only a moderator can switch character or end the conversation")

// lacking tells the model how to get what it asked for.
func (t *turn) lacking(name string, skills []skill.Skill) error {
	if t.isStory() {
		return fmt.Errorf("there is no tool named %s in this story; go on in words", name)
	}
	if slices.Contains(skill.Of(t.personas, t.persona), name) {
		if _, owners := t.personas.Skills[name]; owners {
			return fmt.Errorf("not everyone who wrote may use %s; say so", name)
		}
		return errLocked
	}
	for _, p := range t.personas.Personas {
		if p != t.persona && slices.Contains(skill.Of(t.personas, p), name) && !t.session.Lock {
			return fmt.Errorf("only %s can use %s; call change_chat_mode first", p.ID, name)
		}
	}
	var names []string
	for _, s := range skills {
		names = append(names, s.Name)
	}
	return fmt.Errorf("there is no tool named %s; %s", name, spelling.Hint(name, names))
}
