package bot

import (
	"cmp"
	"maps"
	"net/url"
	"strings"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
)

// A component's id holds the command and its arguments, so it works after a
// restart. Rights are checked again when it is used. An argument with no value
// takes what was picked.
func customID(command string, args agent.Args) string {
	query := url.Values{}
	for name, value := range args {
		query.Set(name, value)
	}
	return command + "?" + query.Encode()
}

func readCustomID(id string, picked []string) (command string, args agent.Args) {
	command, encoded, _ := strings.Cut(id, "?")
	query, _ := url.ParseQuery(encoded)
	args = agent.Args{}
	for name := range query {
		args[name] = cmp.Or(query.Get(name), strings.Join(picked, ","))
	}
	return command, args
}

func render(command string, answer agent.Answer, lang string) answerBody {
	body := answerBody{Content: shorten(answer.Text, messageLimit), Components: []discordgo.MessageComponent{}}
	if answer.Card != nil {
		body.embed(*answer.Card)
	}
	if file := answer.File; file != nil {
		body.attach(file.Name, file.Data)
	}
	addRow := func(components ...discordgo.MessageComponent) {
		body.Components = append(body.Components, discordgo.ActionsRow{Components: components})
	}
	if picker := answer.Picker; picker != nil {
		args := agent.Args{picker.Option: ""}
		maps.Copy(args, picker.Args)
		menu := discordgo.SelectMenu{CustomID: customID(command, args), Placeholder: picker.Prompt}
		for _, c := range picker.Choices[:min(len(picker.Choices), agent.MaxChoices)] {
			menu.Options = append(menu.Options, discordgo.SelectMenuOption{Value: c.Value, Label: shorten(c.Label.In(lang), 100), Description: shorten(c.About.In(lang), 100)})
		}
		addRow(menu)
	}
	var buttons []discordgo.MessageComponent
	for _, b := range answer.Buttons {
		button := discordgo.Button{Label: b.Label, Style: discordgo.SecondaryButton, CustomID: customID(command, b.Args)}
		if b.Danger {
			button.Style = discordgo.DangerButton
		}
		buttons = append(buttons, button)
	}
	if buttons != nil {
		addRow(buttons...)
	}
	return body
}

type formBody struct {
	CustomID   string                 `json:"custom_id"`
	Title      string                 `json:"title"`
	Components []discordgo.ActionsRow `json:"components"`
}

func renderForm(command string, form agent.Form) formBody {
	body := formBody{CustomID: customID(command, form.Args), Title: "/" + command}
	for _, in := range form.Inputs {
		input := discordgo.TextInput{CustomID: in.Option, Label: in.Label, Value: in.Text, Style: discordgo.TextInputParagraph, Required: !in.Optional, MaxLength: in.Limit}
		if in.Limit <= 100 {
			input.Style = discordgo.TextInputShort
		}
		body.Components = append(body.Components, discordgo.ActionsRow{Components: []discordgo.MessageComponent{input}})
	}
	return body
}

// shorten fits a text to one of Discord's limits.
func shorten(text string, limit int) string {
	if length(text) <= limit {
		return text
	}
	return text[:cutPoint(text, limit-1)] + "…"
}
