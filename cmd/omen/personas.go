package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"omen/agent/persona"
	"omen/agent/skill"
)

func listPersonas(args []string) error {
	if len(args) > 0 && args[0] == "import" {
		return importCards(args[1:])
	}
	var asJSON bool
	if _, err := parseFlags(args, 0, func(flags *flag.FlagSet) { flags.BoolVar(&asJSON, "json", false, "") }); err != nil {
		return err
	}
	a, err := load(slog.LevelWarn)
	if err != nil {
		return err
	}
	type listed struct {
		persona.Persona
		Default bool `json:"default"`
	}
	set := a.personas.Current()
	var all []listed
	for _, p := range set.Personas {
		entry := listed{*p, p == set.Default}
		entry.Skills = skill.Of(set, p)
		all = append(all, entry)
	}
	slices.SortFunc(all, func(a, b listed) int { return cmp.Compare(a.ID, b.ID) })
	if asJSON {
		return printJSON(all, "  ")
	}
	for _, p := range all {
		heading := p.ID + ": " + p.Name.In(a.lang)
		if p.Default {
			heading += " (default)"
		}
		fmt.Println(heading)
		if description := p.Description.In(a.lang); description != "" {
			fmt.Println("  " + description)
		}
		fmt.Println("  skills: " + strings.Join(p.Skills, ", "))
		if p.Model != "" {
			fmt.Println("  model: " + p.Model)
		}
	}
	return nil
}

func printJSON(v any, indent string) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(v)
}
