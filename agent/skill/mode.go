package skill

import (
	"context"
	"fmt"
	"slices"

	"omen/agent/persona"
	"omen/internal/spelling"
)

// mostListed is how many personas the skill's description names. Past that the
// skill searches, so that the prompt does not grow with the cast.
const mostListed = 12

const handOver = "Hand the conversation to another character, when someone asks for them or for what only they do."

func changeChatMode(scene Scene) Skill {
	type args struct {
		Mode string `json:"mode"`
	}
	run := func(ctx context.Context, a args) (Result, error) {
		next := scene.Personas.Find(a.Mode)
		if next == nil {
			nearest, isClear := scene.Search(ctx, a.Mode)
			if !isClear {
				return Result{}, noMatch(scene, a.Mode, nearest)
			}
			next = nearest[0]
		}
		if next == scene.Persona {
			return Result{Text: "You are that character already. Answer the message yourself."}, nil
		}
		name := next.Name.In(scene.Lang)
		return Result{Text: "You are now " + name + ". Do what the message asks, as " + name + ".", Note: "🎭 " + name, SwitchTo: next}, nil
	}
	if len(scene.Personas.Personas) > mostListed {
		return define(handOver+" mode: their name, or a few words for their trade or subject.", run)
	}
	others := slices.DeleteFunc(slices.Clone(scene.Personas.Personas), func(p *persona.Persona) bool { return p == scene.Persona })
	return define(handOver+introduce(others, scene.Lang), run).offering("mode", scene.Personas.IDs()...)
}

func introduce(personas []*persona.Persona, lang string) (text string) {
	for _, p := range personas {
		text += fmt.Sprintf(" %s is %s: %s", p.ID, p.Name.In(lang), p.Description.In(lang))
	}
	return text
}

func noMatch(scene Scene, wanted string, nearest []*persona.Persona) error {
	all := scene.Personas
	if len(all.Personas) <= mostListed {
		return fmt.Errorf("there is no such character; %s", spelling.Hint(wanted, all.IDs()))
	}
	if misspelt := all.ByID(spelling.Closest(wanted, all.IDs())); misspelt != nil && !slices.Contains(nearest, misspelt) {
		nearest = append([]*persona.Persona{misspelt}, nearest...)
	}
	if len(nearest) == 0 {
		return fmt.Errorf("no character is like that; say so. Some that there are:%s", introduce(all.Personas[:3], scene.Lang))
	}
	return fmt.Errorf("no one character plainly fits. Call again with the id of the nearest that does, or ask:%s", introduce(nearest, scene.Lang))
}
