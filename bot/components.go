package bot

import (
	"cmp"
	"maps"
	"net/url"
	"strings"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
)

const (
	// labelLimit is Discord's limit on the label or description of a choice.
	labelLimit = 100
	// longestShortInput is the largest limit at which a form's input is one line.
	longestShortInput = 100
)

// customID encodes a command and its arguments as a component's id, so that the
// component still works after a restart. Rights are checked again at each use.
func customID(command string, args agent.Args) string {
	query := url.Values{}
	for name, value := range args {
		query.Set(name, value)
	}
	return command + "?" + query.Encode()
}

// readCustomID reverses customID. An argument with no value takes what the
// member picked from the menu.
func readCustomID(id string, picked []string) (command string, args agent.Args) {
	command, encoded, _ := strings.Cut(id, "?")
	query, _ := url.ParseQuery(encoded)
	args = agent.Args{}
	for name := range query {
		args[name] = cmp.Or(query.Get(name), strings.Join(picked, ","))
	}
	return command, args
}

func renderAnswer(command string, answer agent.Answer, lang string) answerBody {
	body := answerBody{Content: shorten(answer.Text, messageLimit), Components: []discordgo.MessageComponent{}}
	if answer.Card != nil {
		body.embed(*answer.Card)
	}
	if answer.File != nil {
		body.attach(answer.File.Name, answer.File.Data)
	}
	if answer.Picker != nil {
		body.addRow(renderMenu(command, *answer.Picker, lang))
	}
	if len(answer.Buttons) > 0 {
		body.addRow(renderButtons(command, answer.Buttons)...)
	}
	return body
}

func (body *answerBody) addRow(components ...discordgo.MessageComponent) {
	body.Components = append(body.Components, discordgo.ActionsRow{Components: components})
}

func renderMenu(command string, picker agent.Picker, lang string) discordgo.SelectMenu {
	args := agent.Args{picker.Option: ""}
	maps.Copy(args, picker.Args)
	menu := discordgo.SelectMenu{CustomID: customID(command, args), Placeholder: picker.Prompt}
	for _, c := range picker.Choices[:min(len(picker.Choices), agent.MaxChoices)] {
		menu.Options = append(menu.Options, discordgo.SelectMenuOption{
			Value:       c.Value,
			Label:       shorten(c.Label.In(lang), labelLimit),
			Description: shorten(c.About.In(lang), labelLimit),
		})
	}
	return menu
}

func renderButtons(command string, buttons []agent.Button) []discordgo.MessageComponent {
	var rendered []discordgo.MessageComponent
	for _, button := range buttons {
		style := discordgo.SecondaryButton
		if button.Danger {
			style = discordgo.DangerButton
		}
		rendered = append(rendered, discordgo.Button{Label: button.Label, Style: style, CustomID: customID(command, button.Args)})
	}
	return rendered
}

type formBody struct {
	CustomID   string                 `json:"custom_id"`
	Title      string                 `json:"title"`
	Components []discordgo.ActionsRow `json:"components"`
}

func renderForm(command string, form agent.Form) formBody {
	body := formBody{CustomID: customID(command, form.Args), Title: cmp.Or(form.Title, "/"+command)}
	for _, in := range form.Inputs {
		input := discordgo.TextInput{
			CustomID:  in.Option,
			Label:     in.Label,
			Value:     in.Text,
			Style:     discordgo.TextInputParagraph,
			Required:  !in.Optional,
			MaxLength: in.Limit,
		}
		if in.Limit <= longestShortInput {
			input.Style = discordgo.TextInputShort
		}
		body.Components = append(body.Components, discordgo.ActionsRow{Components: []discordgo.MessageComponent{input}})
	}
	return body
}
