package main

import (
	"errors"

	"omen/agent"
	"omen/internal/i18n"
	"omen/internal/spelling"
	"omen/internal/terminal"
)

var (
	textEmptyChatFlag  = i18n.Text{EN: "--channel and --user cannot be empty", JA: "--channel と --user は空にできません"}
	textUnknownPersona = i18n.Text{EN: "unknown persona %q; %s", JA: "%q というキャラクターはいません。%s"}
)

func chat(args []string) error {
	flags := newFlags()
	personaID := flags.String("persona", "", "")
	channel := flags.String("channel", "terminal", "")
	user := flags.String("user", terminal.UserName(), "")
	trace := flags.Bool("trace", false, "")
	if _, err := parseFlags(flags, args, 0); err != nil {
		return err
	}
	if *channel == "" || *user == "" {
		return usagef(textEmptyChatFlag)
	}
	a, err := loadOrSetUp(false)
	if err != nil {
		return err
	}
	set := a.personas.Current()
	if *personaID != "" && set.Find(*personaID) == nil {
		return usagef(textUnknownPersona, *personaID, spelling.Suggest(*personaID, set.IDs()))
	}
	opened, err := a.openStore()
	if err != nil {
		return err
	}

	screen := terminal.NewScreen()
	config := a.agentConfig()
	config.Access = agent.Access{} // Whoever has the terminal is the owner.
	config.Trace = func(line string) {
		if *trace {
			screen.PrintStatus("· " + line)
		}
	}
	svc := startService(config, opened, a.builtin)
	err = terminal.NewChat(svc.agent, screen, *channel, *user, a.settings.Lang).Run(*personaID)
	err = errors.Join(err, svc.stop())
	if err == nil && screen.ScriptFailed() {
		return errReported
	}
	return err
}
