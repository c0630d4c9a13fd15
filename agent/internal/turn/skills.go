package turn

import (
	"context"
	"slices"
	"time"

	"omen/agent/internal/toolcall"
	"omen/agent/life"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/store"
)

// This file shows the skills what they may know of a turn.

const (
	// nearestShown is how many personas a search for one returns.
	nearestShown = 4
	// searchPatience lets a first search embed every persona.
	searchPatience = 20 * time.Second
)

// skills returns the skills of whoever has the floor, worded in a language.
func (t *turn) skills(ctx context.Context, lang string) []skill.Skill {
	scene := t.skillScene(lang)
	scene.Draw = t.drawer(ctx)
	return t.runner.Skills.For(ctx, scene)
}

func toolsOf(skills []skill.Skill) (tools []llm.Tool) {
	for _, s := range skills {
		tools = append(tools, s.Tool)
	}
	return tools
}

func (t *turn) skillScene(lang string) skill.Scene {
	scene := skill.Scene{
		Lang:        lang,
		Persona:     t.Persona,
		Personas:    t.Cast.Set,
		Locked:      t.IsLocked(),
		Story:       t.IsStory(),
		Search:      t.searchCast,
		Now:         t.Now.In(t.Zone),
		Location:    t.Home,
		Authors:     t.authors,
		Asked:       t.FreshText(),
		Links:       t.links(),
		HasPicture:  t.Pictures != nil || t.earlierPictures() != nil,
		Describe:    t.describer(),
		React:       t.reactor(),
		Researchers: t.runner.Models.Background(t.Cast.Set, t.Persona),
		Promise:     t.setReminder,
		Trace:       t.runner.Log.Trace,
	}
	if t.HasLife() {
		scene.Give = t.give
	}
	return scene
}

func (t *turn) searchCast(ctx context.Context, wanted string) ([]*persona.Persona, bool) {
	return t.Cast.Search(ctx, wanted, nearestShown, searchPatience)
}

// links returns the addresses that skills may open: those that people wrote, and those
// that a search found. An address that only the model wrote is not among them.
func (t *turn) links() (links []string) {
	addFound := func(step store.Step) {
		for _, call := range step.Calls {
			links = append(links, call.Links...)
		}
	}
	for _, m := range slices.Concat(t.Window, t.Fresh) {
		if !m.IsReply() {
			links = append(links, skill.LinksIn(m.Text)...)
		}
		for _, step := range m.Steps {
			addFound(step)
		}
	}
	for _, round := range t.Rounds {
		addFound(round.Step)
	}
	for _, q := range t.Quotes {
		if q.Kind != memory.Replied {
			links = append(links, skill.LinksIn(q.By.Quote.Text)...)
		}
	}
	for _, line := range t.Bystanders() {
		links = append(links, skill.LinksIn(line.Text)...)
	}
	return links
}

// give hands a gift to the persona who has the floor, and describes its condition afterwards.
func (t *turn) give(ctx context.Context, gift life.Gift) (condition string, refused error) {
	l, err := t.runner.Lives.Update(ctx, t.State, t.Now, func(l *life.Life) {
		l.Talk(t.Now)
		refused = l.Give(gift, t.Now)
	})
	if err != nil {
		t.runner.Log.Error("could not store a gift", "channel", t.channel(), "error", err)
		return "", toolcall.ErrNotStored
	}
	t.storedLives[t.Persona.ID] = l.Record()
	return l.Describe(l.Needs, t.MemberLang), refused
}
