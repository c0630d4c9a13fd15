package main

import (
	"log/slog"
	"slices"

	"omen/agent"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/setup"
	"omen/internal/spelling"
	"omen/internal/terminal"
)

var (
	textBadDays          = i18n.Text{EN: "--days must be from 1 to %d", JA: "--days は1〜%dにしてください"}
	textRulesNeedNoModel = i18n.Text{EN: "%s; --rules needs none", JA: "%s。--rules を付ければ、モデルは不要です"}
	textNoLives          = i18n.Text{
		EN: "no persona has a life; docs/life.md shows how to write one",
		JA: "life のあるキャラクターがいません。書き方は docs/life.md にあります",
	}
	textNoSuchLife = i18n.Text{EN: "%q is no persona with a life; %s", JA: "life のあるキャラクターに、%q はいません。%s"}
)

const maxDays = 3650

func liveDays(args []string) error {
	flags := newFlags()
	personaID := flags.String("persona", "", "")
	days := flags.Int("days", 1, "")
	seed := flags.Int64("seed", 1, "")
	rulesOnly := flags.Bool("rules", false, "")
	if _, err := parseFlags(flags, args, 0); err != nil {
		return err
	}
	if *days < 1 || *days > maxDays {
		return usagef(textBadDays, maxDays)
	}
	a, err := load(slog.LevelWarn)
	if err != nil {
		return err
	}
	set := a.personas.Current()
	p, err := findPersonaWithLife(set, *personaID)
	if err != nil {
		return err
	}
	if !*rulesOnly {
		if setup.LacksProvider(set) {
			return usagef(textRulesNeedNoModel, setup.NoModel)
		}
		if err := setup.CheckProviderKeys(set); err != nil {
			return usagef(textRulesNeedNoModel, i18n.Describe(err))
		}
		if err := installModels(a.builtin.Chat); err != nil {
			return err
		}
		defer a.builtin.Stop()
	}

	ctx, cancel := terminal.Interruptible()
	defer cancel()
	lang := a.settings.Lang
	timeline := newTimeline(lang)
	err = agent.New(a.agentConfig()).Live(ctx, p, lang, *days, uint64(*seed), *rulesOnly, timeline.add)
	timeline.printTotals(p.Life)
	if !*rulesOnly {
		timeline.printChoices()
	}
	return err
}

// findPersonaWithLife prefers the default persona if id is empty.
func findPersonaWithLife(set *persona.Set, id string) (*persona.Persona, error) {
	var withLife []string
	for _, p := range set.Personas {
		if p.Life != nil {
			withLife = append(withLife, p.ID)
		}
	}
	switch {
	case len(withLife) == 0:
		return nil, usagef(textNoLives)
	case id == "" && slices.Contains(withLife, set.Default.ID):
		return set.Default, nil
	case id == "":
		return set.ByID(withLife[0]), nil
	}
	p := set.Find(id)
	if p == nil || p.Life == nil {
		return nil, usagef(textNoSuchLife, id, spelling.Suggest(id, withLife))
	}
	return p, nil
}
