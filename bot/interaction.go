package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
	"omen/internal/i18n"
)

const (
	// deferAfter leaves half of Discord's three seconds for the way back.
	deferAfter = 1500 * time.Millisecond
	maxChoices = 25
)

type interaction struct {
	ID          string
	Token       string
	Type        discordgo.InteractionType
	Application string `json:"application_id"`
	Guild       string `json:"guild_id"`
	ChannelID   string `json:"channel_id"`
	Channel     channel
	Member      *member // in a server
	User        *user   // in a DM
	Locale      string
	Data        struct {
		Name    string
		Options []struct {
			Name    string
			Value   json.RawMessage
			Focused bool
		}
		CustomID string `json:"custom_id"`
		Values   []string
	}
}

type response struct {
	Type discordgo.InteractionResponseType `json:"type"`
	Data any                               `json:"data,omitempty"`
}

type answerBody struct {
	Content    string                       `json:"content"`
	Mentions   noPings                      `json:"allowed_mentions"`
	Flags      discordgo.MessageFlags       `json:"flags,omitempty"`
	Components []discordgo.MessageComponent `json:"components"`
}

func (b *bot) onInteraction(ctx context.Context, i interaction) error {
	caller := b.callerOf(ctx, i)
	command, args := i.Data.Name, agent.Args{}
	for _, option := range i.Data.Options {
		value := string(option.Value)
		json.Unmarshal(option.Value, &value) // a boolean stays as it is written
		if args[option.Name] = value; option.Focused {
			return b.suggest(ctx, i, b.agent.Suggest(option.Name, value), caller.Lang)
		}
	}
	pressed := i.Type == discordgo.InteractionMessageComponent
	if pressed {
		command, args = readCustomID(i.Data.CustomID, i.Data.Values)
	} else if i.Type != discordgo.InteractionApplicationCommand {
		return nil
	}

	answered := make(chan agent.Answer, 1)
	go func() { answered <- b.agent.Do(ctx, caller, command, args) }()
	select {
	case answer := <-answered:
		return b.answerAtOnce(ctx, i, render(command, answer, caller.Lang), answer.Public, pressed)
	case <-time.After(deferAfter):
	}

	// Only a slow store comes to this. Deferring settles who sees the answer, so
	// it stays private.
	deferred := response{discordgo.InteractionResponseDeferredChannelMessageWithSource, struct {
		Flags discordgo.MessageFlags `json:"flags"`
	}{discordgo.MessageFlagsEphemeral}}
	if pressed {
		deferred = response{Type: discordgo.InteractionResponseDeferredMessageUpdate}
	}
	if err := b.respond(ctx, i, deferred); err != nil {
		return err
	}
	body := render(command, <-answered, caller.Lang)
	return b.rest.do(ctx, call{method: http.MethodPatch, path: i.webhook() + "/messages/@original", body: body, urgent: true})
}

func (i interaction) webhook() string { return "/webhooks/" + i.Application + "/" + i.Token }

func (b *bot) answerAtOnce(ctx context.Context, i interaction, body answerBody, public, pressed bool) error {
	if !pressed {
		if !public {
			body.Flags = discordgo.MessageFlagsEphemeral
		}
		return b.respond(ctx, i, response{discordgo.InteractionResponseChannelMessageWithSource, body})
	}
	// Buttons sit on private messages, so news for the channel needs its own.
	err := b.respond(ctx, i, response{discordgo.InteractionResponseUpdateMessage, body})
	if err != nil || !public || i.Guild == "" {
		return err
	}
	return b.rest.do(ctx, call{method: http.MethodPost, path: i.webhook(), body: body, urgent: true})
}

func (b *bot) respond(ctx context.Context, i interaction, r response) error {
	return b.rest.do(ctx, call{method: http.MethodPost, path: "/interactions/" + i.ID + "/" + i.Token + "/callback", body: r, urgent: true})
}

func (b *bot) callerOf(ctx context.Context, i interaction) agent.Caller {
	caller := agent.Caller{Place: b.placeOf(ctx, i.Guild, cmp.Or(i.ChannelID, i.Channel.ID)), MentionsOnly: b.mentionsOnly.Load()}
	if i.Channel.isThread() {
		caller.Parent = cmp.Or(i.Channel.Parent, caller.Parent)
	}
	if i.Locale != "" {
		caller.Lang = i18n.FromLocale(i.Locale)
	}
	if i.Member != nil {
		i.User, caller.Rights = i.Member.User, rightsOf(i.Member)
	}
	if i.User != nil {
		caller.User, caller.Name = i.User.ID, i.User.displayName(i.Member)
	}
	return caller
}

func (b *bot) suggest(ctx context.Context, i interaction, ideas []agent.Choice, lang string) error {
	choices := []choice{}
	for _, idea := range ideas[:min(len(ideas), maxChoices)] {
		label := idea.Label.In(lang)
		if about := idea.About.In(lang); about != "" {
			label += " — " + about
		}
		choices = append(choices, choice{Name: shorten(label, 100), Value: idea.Value})
	}
	return b.respond(ctx, i, response{discordgo.InteractionApplicationCommandAutocompleteResult, struct {
		Choices []choice `json:"choices"`
	}{choices}})
}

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
	addRow := func(components ...discordgo.MessageComponent) {
		body.Components = append(body.Components, discordgo.ActionsRow{Components: components})
	}
	if picker := answer.Picker; picker != nil {
		menu := discordgo.SelectMenu{CustomID: customID(command, agent.Args{picker.Option: ""}), Placeholder: picker.Prompt}
		for _, c := range picker.Choices[:min(len(picker.Choices), maxChoices)] {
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

// shorten fits a text to one of Discord's limits.
func shorten(text string, limit int) string {
	if length(text) <= limit {
		return text
	}
	return text[:cutPoint(text, limit-1)] + "…"
}
