package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"omen/agent"
	"omen/internal/i18n"
)

// This file runs slash commands in the terminal, where a button becomes the
// command that it stands for.

var chatNoOption = i18n.Text{EN: "/%s does not take %q.", JA: "/%s に %q は指定できません。"}

// commandIn returns the command that a line starts with, in any case or width.
// /usr/bin and /(^o^)\ are none.
func commandIn(line string) string {
	word, _, _ := strings.Cut(strings.ToLower(narrow(line)), " ")
	if name, slashed := strings.CutPrefix(word, "/"); slashed && !strings.ContainsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return name
	}
	return ""
}

// readArgs takes option:value pairs, of which the first may go without its name.
// It returns any word that has no place.
func readArgs(command agent.Command, words []string) (args agent.Args, stray string) {
	names, current := slices.Clone(command.Inner), ""
	for _, option := range command.Options {
		names, current = append(names, option.Name), cmp.Or(current, option.Name)
	}
	args = agent.Args{}
	for _, word := range words {
		if name, value, named := strings.Cut(strings.Replace(word, "=", ":", 1), ":"); named && slices.Contains(names, name) {
			current, args[name] = name, value
		} else if current == "" {
			return nil, word
		} else {
			args[current] = strings.TrimSpace(args[current] + " " + word)
		}
	}
	return args, ""
}

func spell(command string, args agent.Args) string {
	line := "/" + command
	for _, name := range slices.Sorted(maps.Keys(args)) {
		line += " " + name + ":" + args[name]
	}
	return line
}

func (s *session) command(ctx context.Context, name string, words []string) {
	var args agent.Args
	for _, command := range append(agent.Commands(), agent.TickCommand) {
		if stray := ""; command.Name == name && !command.ServerOnly {
			if args, stray = readArgs(command, words); stray != "" {
				s.screen.answer(chatNoOption.In(s.caller.Lang, name, stray))
				return
			}
		}
	}

	answer := s.agent.Do(ctx, s.caller, name, args)
	if len(answer.Buttons) > 0 && answer.Buttons[0].Danger {
		if !s.confirms(answer.Text) {
			return
		}
		answer = s.agent.Do(ctx, s.caller, name, answer.Buttons[0].Args)
	}
	if form := answer.Form; form != nil {
		answer.Text = fmt.Sprintf("%s\n  %s %s:…", form.Inputs[0].Label, spell(name, form.Args), form.Inputs[0].Option)
	}
	if name == "help" {
		answer.Text += "\n`/tick` " + agent.TickCommand.About.In(s.caller.Lang) + "\n" + chatExit.In(s.caller.Lang)
	}
	if card := answer.Card; card != nil {
		answer.Text += card.Title + ": " + card.Text
		for _, field := range card.Fields {
			if field.Short {
				answer.Text += "\n  " + strings.Replace(field.Text, "\n", " "+field.Name+": ", 1)
			} else {
				answer.Text += "\n" + field.Name + "\n  " + strings.ReplaceAll(field.Text, "\n", "\n  ")
			}
		}
	}
	if picker := answer.Picker; picker != nil {
		for _, choice := range picker.Choices {
			answer.Text += "\n  " + spell(name, agent.Args{picker.Option: choice.Value}) + "  " + choice.Label.In(s.caller.Lang)
		}
	}
	for _, button := range answer.Buttons {
		answer.Text += "\n  " + spell(name, button.Args) + "  " + button.Label
	}
	s.screen.answer(answer.Text)
}

// confirms asks a person. A script that spelt the command out has meant it.
func (s *session) confirms(question string) bool {
	if s.editor == nil {
		return true
	}
	s.screen.answer(question)
	reply, _ := s.editor.Prompt("[y/N] ")
	return isYes(reply)
}
