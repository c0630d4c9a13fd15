package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"omen/agent/persona"
	"omen/agent/skill"
)

// listedPersona is a persona with every skill that it is offered.
type listedPersona struct {
	persona.Persona
	Default bool `json:"default"`
}

func listPersonas(args []string) error {
	if len(args) > 0 && args[0] == "import" {
		return importCards(args[1:])
	}
	flags := newFlags()
	asJSON := flags.Bool("json", false, "")
	if _, err := parseFlags(flags, args, 0); err != nil {
		return err
	}
	a, err := load(slog.LevelWarn)
	if err != nil {
		return err
	}
	set := a.personas.Current()
	var list []listedPersona
	for _, p := range set.Personas {
		entry := listedPersona{Persona: *p, Default: p == set.Default}
		entry.Skills = slices.DeleteFunc(skill.Of(set, p), func(name string) bool {
			return skill.IsDrawing(set, p, name) && !a.settings.Media.Image.IsOn()
		})
		list = append(list, entry)
	}
	slices.SortFunc(list, func(a, b listedPersona) int { return cmp.Compare(a.ID, b.ID) })
	if *asJSON {
		return printJSON(list, "  ")
	}
	for _, p := range list {
		printPersona(p, a.settings.Lang)
	}
	return nil
}

func printPersona(p listedPersona, lang string) {
	heading := p.ID + ": " + p.Name.In(lang)
	if p.Default {
		heading += " (default)"
	}
	if p.NSFW {
		heading += " (NSFW)"
	}
	fmt.Println(heading)
	if description := p.Description.In(lang); description != "" {
		fmt.Println("  " + description)
	}
	fmt.Println("  skills: " + strings.Join(p.Skills, ", "))
	if p.Model != "" {
		fmt.Println("  model: " + p.Model)
	}
}

func printJSON(v any, indent string) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(v)
}
