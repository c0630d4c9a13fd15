package main

import (
	"fmt"
	"os"

	"omen/agent/persona"
	"omen/internal/setup/cards"
	"omen/internal/setup/settings"
	"omen/internal/terminal"
)

func importCards(args []string) error {
	flags := newFlags()
	id := flags.String("id", "", "")
	operands, err := parseFlags(flags, args, 1)
	if err != nil {
		return err
	}
	if len(operands) == 0 {
		return usagef("the card, or the folder of cards, is missing")
	}
	if *id != "" && !persona.ValidID(*id) {
		return usagef("--id must be up to 64 letters, digits, _ and -")
	}
	s, err := settings.Load()
	if err != nil {
		return usageError{err}
	}
	paths, err := cards.Find(operands[0])
	if err != nil {
		return err
	}
	if *id != "" && len(paths) > 1 {
		return usagef("--id names one persona, so it takes one card")
	}
	importer, err := cards.NewImporter(s.PersonasFile(), s.PersonaEnvironment())
	if err != nil {
		return usageError{err}
	}
	return importEach(importer, paths, *id)
}

// importEach imports the cards that can be read, and fails at the end if any could not.
func importEach(importer *cards.Importer, paths []string, id string) error {
	var reports string
	var refused error
	for _, path := range paths {
		report, err := importer.Add(path, id)
		if err != nil {
			fmt.Fprintf(os.Stderr, "omen: %s: %v; nothing was changed for it\n", path, err)
			refused = errReported
			continue
		}
		reports += report
	}
	if reports == "" {
		return refused
	}
	if err := importer.Write(); err != nil {
		return err
	}
	fmt.Print(terminal.Printable(reports))
	return refused
}
