package main

import (
	"fmt"
	"os"

	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/setup/cards"
	"omen/internal/setup/settings"
	"omen/internal/terminal"
)

var (
	textNoCard      = i18n.Text{EN: "the card, or the folder of cards, is missing", JA: "カードか、カードの入ったフォルダーを指定してください"}
	textBadID       = i18n.Text{EN: "--id must be up to 64 letters, digits, _ and -", JA: "--id は、文字、数字、_、- で64文字以内にしてください"}
	textOneCard     = i18n.Text{EN: "--id names one persona, so it takes one card", JA: "--id を付けるときは、カードを1枚だけ指定してください"}
	textCardRefused = i18n.Text{EN: "%s: %v; nothing was changed for it", JA: "%s: %v。このカードは取り込んでいません"}
)

func importCards(args []string) error {
	flags := newFlags()
	id := flags.String("id", "", "")
	operands, err := parseFlags(flags, args, 1)
	if err != nil {
		return err
	}
	if len(operands) == 0 {
		return usagef(textNoCard)
	}
	if *id != "" && !persona.ValidID(*id) {
		return usagef(textBadID)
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
		return usagef(textOneCard)
	}
	importer, err := cards.NewImporter(s.PersonasFile(), s.PersonaEnvironment())
	if err != nil {
		return usageError{err}
	}
	return importEach(importer, paths, *id, s.Lang)
}

// importEach imports the cards that can be read, and fails at the end if any could not.
func importEach(importer *cards.Importer, paths []string, id, lang string) error {
	var reports string
	var refused error
	for _, path := range paths {
		report, err := importer.Add(path, id)
		if err != nil {
			fmt.Fprintln(os.Stderr, "omen:", textCardRefused.With(path, err).In(lang))
			refused = errReported
			continue
		}
		reports += report.In(lang) + "\n"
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
