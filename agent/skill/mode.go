package skill

import (
	"context"
	"fmt"
	"strings"

	"omen/internal/spelling"
)

func changeChatMode(scene Scene) Skill {
	type args struct {
		Mode string `json:"mode"`
	}
	var description strings.Builder
	description.WriteString("Hand the conversation to another character, when someone asks for them or for what only they do.")
	for _, p := range scene.Personas.Personas {
		if p != scene.Persona {
			fmt.Fprintf(&description, " %s is %s: %s", p.ID, p.Name.In(scene.Lang), p.Description.In(scene.Lang))
		}
	}
	return define(description.String(), func(_ context.Context, a args) (Result, error) {
		next := scene.Personas.Find(a.Mode)
		switch {
		case next == nil:
			return Result{}, fmt.Errorf("there is no such character; %s", spelling.Hint(a.Mode, scene.Personas.IDs()))
		case next == scene.Persona:
			return Result{Text: "You are that character already. Answer the message yourself."}, nil
		}
		name := next.Name.In(scene.Lang)
		return Result{Text: "You are now " + name + ". Do what the message asks, as " + name + ".", Note: "🎭 " + name, SwitchTo: next}, nil
	}).offering("mode", scene.Personas.IDs()...)
}
