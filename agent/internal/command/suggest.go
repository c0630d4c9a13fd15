package command

import (
	"context"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

// suggestPatience keeps suggestions within Discord's three seconds.
const suggestPatience = time.Second

// Suggest returns the values of a command's option that match what has been typed.
func (c *Runner) Suggest(ctx context.Context, caller Caller, command, option, typed string) []Choice {
	if option == "timezone" {
		return zoneChoices(typed)
	}
	s, err := c.States.Of(ctx, caller.Place.Place)
	if err != nil || !c.admits(caller, s) {
		return nil
	}
	if option == "name" && strings.HasPrefix(command, loreCommand.Name) {
		return c.suggestLore(ctx, caller, s, typed)
	}
	if option == modelOption.Name {
		return modelChoices(s.Cast, typed)
	}
	isManaging := strings.HasPrefix(command, personaCommand.Name) || command == serverCommand.Name
	if isManaging && caller.Server != "" && caller.may(ManageServer) {
		s.Cast = s.Cast.Whole()
	}
	folded := spelling.Fold(typed)
	var found []*persona.Persona
	if folded != "" {
		found, _ = s.Cast.Search(ctx, typed, MaxChoices, suggestPatience)
	}
	for _, p := range s.Cast.Personas {
		if !slices.Contains(found, p) && choiceContains(personaChoice(p), folded) {
			found = append(found, p)
		}
	}
	if strings.HasPrefix(command, personaCommand.Name) {
		found = slices.DeleteFunc(found, func(p *persona.Persona) bool { return !p.Own })
	}
	if subcommand, isScene := strings.CutPrefix(command, sceneCommand.Name+" "); isScene {
		cast := s.SceneCast()
		found = slices.DeleteFunc(found, func(p *persona.Persona) bool { return slices.Contains(cast, p) == (subcommand == "add") })
	}
	return personaChoices(found)
}

func choiceContains(c Choice, folded string) bool {
	return strings.Contains(spelling.Fold(c.Value+c.Label.EN+c.Label.JA+c.About.EN+c.About.JA), folded)
}

func zoneChoices(typed string) []Choice {
	names := chat.CommonZones
	if zone := chat.FindZone(typed); zone != nil && !slices.Contains(names, zone.String()) {
		names = []string{zone.String()}
	}
	folded := spelling.Fold(typed)
	choices := []Choice{}
	for _, name := range names {
		if choice := (Choice{Value: name, Label: i18n.Same(name)}); choiceContains(choice, folded) {
			choices = append(choices, choice)
		}
	}
	return choices
}

func personaChoice(p *persona.Persona) Choice {
	return Choice{Value: p.ID, Label: p.Name, About: p.Description}
}

func personaChoices(personas []*persona.Persona) []Choice {
	choices := make([]Choice, len(personas))
	for i, p := range personas {
		choices[i] = personaChoice(p)
	}
	return choices
}
