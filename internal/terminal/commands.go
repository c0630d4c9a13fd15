package terminal

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"omen/agent"
	"omen/internal/i18n"
	"omen/internal/setup/typed"
)

// This file runs slash commands. A terminal has no buttons, menus or forms, so
// each is shown as the command to type in its place.

var (
	textNoOption = i18n.Text{EN: "/%s does not take %q.", JA: "/%s に %q は指定できません。"}
	textExit     = i18n.Text{EN: "`/exit` End the conversation and leave", JA: "`/exit` 会話を終えて終了します"}
)

// commandName returns the command that a line starts with, in any case or width.
// It returns "" for ordinary talk, which includes /usr/bin and /(^o^)\.
func commandName(line string) string {
	word, _, _ := strings.Cut(strings.ToLower(typed.Narrow(line)), " ")
	name, hasSlash := strings.CutPrefix(word, "/")
	hasOnlyLetters := !strings.ContainsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' })
	if hasSlash && hasOnlyLetters {
		return name
	}
	return ""
}

func findCommand(name string) (agent.Command, bool) {
	for _, command := range append(agent.Commands(), agent.TickCommand) {
		if command.Name == name && !command.ServerOnly {
			return command, true
		}
	}
	return agent.Command{}, false
}

// findSubcommand returns the subcommand that the first of the words names.
func findSubcommand(command agent.Command, words []string) (agent.Command, bool) {
	for _, sub := range command.Subcommands {
		if len(words) > 0 && strings.EqualFold(typed.Narrow(words[0]), sub.Name) {
			return sub, true
		}
	}
	return agent.Command{}, false
}

func formatSubcommands(command agent.Command, lang string) string {
	var lines []string
	for _, sub := range command.Subcommands {
		lines = append(lines, "/"+command.Name+" "+sub.Name+" "+sub.About.In(lang))
	}
	return strings.Join(lines, "\n")
}

// parseArgs reads option:value pairs, of which the first may go without its name.
// unexpected is a word that belongs to no option.
func parseArgs(command agent.Command, words []string) (args agent.Args, unexpected string) {
	names := slices.Clone(command.Inner)
	for _, option := range command.Options {
		names = append(names, option.Name)
	}
	var current string
	if len(command.Options) > 0 {
		current = command.Options[0].Name
	}
	args = agent.Args{}
	for _, word := range words {
		name, value, isPair := strings.Cut(strings.Replace(word, "=", ":", 1), ":")
		switch {
		case isPair && slices.Contains(names, name):
			current = name
			args[current] = value
		case current == "":
			return nil, word
		default:
			args[current] = strings.TrimSpace(args[current] + " " + word)
		}
	}
	return args, ""
}

func (c *Chat) runCommand(ctx context.Context, name string, words []string) {
	// An unknown command goes to the agent too, which says that there is no such command.
	var args agent.Args
	caller := c.caller
	if command, found := findCommand(name); found {
		if sub, found := findSubcommand(command, words); found {
			command = sub
			name += " " + sub.Name
			words = words[1:]
		} else if command.Subcommands != nil {
			c.screen.printAnswer(formatSubcommands(command, c.caller.Lang))
			return
		}
		var unexpected string
		args, unexpected = parseArgs(command, words)
		if unexpected != "" {
			c.screen.printAnswer(textNoOption.In(c.caller.Lang, name, unexpected))
			return
		}
		var err error
		if caller.Files, err = filesOf(command, args); err != nil {
			c.screen.printAnswer(textNotRead.In(caller.Lang, err))
			return
		}
	}

	answer := c.agent.Do(ctx, caller, name, args)
	needsConfirmation := len(answer.Buttons) > 0 && answer.Buttons[0].Danger
	if needsConfirmation {
		if !c.confirm(answer.Text) {
			return
		}
		answer = c.agent.Do(ctx, c.caller, name, answer.Buttons[0].Args)
	}
	if answer.File != nil {
		answer.Text += "\n" + saveDownload(answer.File, caller.Lang)
	}
	c.screen.printAnswer(formatAnswer(name, answer, c.caller.Lang))
}

// confirm asks only a person. A script that spells a command out means it.
func (c *Chat) confirm(question string) bool {
	if c.editor == nil {
		return true
	}
	c.screen.printAnswer(question)
	reply, _ := c.editor.Prompt("[y/N] ") // Ctrl-C gives an empty reply, which is a no.
	return slices.Contains([]string{"y", "yes", "はい"}, strings.ToLower(typed.Narrow(strings.TrimSpace(reply))))
}

func formatAnswer(command string, answer agent.Answer, lang string) string {
	text := answer.Text
	if answer.Form != nil {
		input := answer.Form.Inputs[0]
		text = fmt.Sprintf("%s\n  %s %s:…", input.Label, formatCommand(command, answer.Form.Args), input.Option)
	}
	if command == "help" {
		text += "\n`/tick` " + agent.TickCommand.About.In(lang) + "\n" + textExit.In(lang)
	}
	if answer.Card != nil {
		text += formatCard(answer.Card)
	}
	if answer.Picker != nil {
		for _, choice := range answer.Picker.Choices {
			args := agent.Args{answer.Picker.Option: choice.Value}
			text += "\n  " + formatCommand(command, args) + "  " + choice.Label.In(lang)
		}
	}
	for _, button := range answer.Buttons {
		text += "\n  " + formatCommand(command, button.Args) + "  " + button.Label
	}
	return text
}

func formatCard(card *agent.Card) string {
	text := card.Title + ": " + card.Text
	for _, field := range card.Fields {
		if field.Short {
			// A short field is a gauge above a word. Its name goes between the two.
			text += "\n  " + strings.Replace(field.Text, "\n", " "+field.Name+": ", 1)
		} else {
			text += "\n" + field.Name + "\n  " + strings.ReplaceAll(field.Text, "\n", "\n  ")
		}
	}
	return text
}

// formatCommand returns the line to type.
func formatCommand(command string, args agent.Args) string {
	line := "/" + command
	for _, name := range slices.Sorted(maps.Keys(args)) {
		line += " " + name + ":" + args[name]
	}
	return line
}
