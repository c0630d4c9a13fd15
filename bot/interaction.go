package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
	"omen/internal/i18n"
)

// deferAfter leaves half of Discord's three seconds for the way back.
const deferAfter = 1500 * time.Millisecond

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
	// Message is the one whose component led to this, if any.
	Message *struct{}
	Data    struct {
		Name     string
		Options  []option
		Resolved struct{ Attachments map[string]attachment }
		CustomID string `json:"custom_id"`
		Values   []string
		// Rows are those of a submitted form.
		Rows []struct {
			Components []struct {
				CustomID string `json:"custom_id"`
				Value    string
			}
		} `json:"components"`
	}
}

// option is an argument, or a subcommand with its own.
type option struct {
	Name    string
	Type    discordgo.ApplicationCommandOptionType
	Value   json.RawMessage
	Focused bool
	Options []option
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
	Embeds     []*discordgo.MessageEmbed    `json:"embeds,omitempty"`
	Files      []upload                     `json:"attachments,omitempty"`
}

func (b *bot) onInteraction(ctx context.Context, i interaction) error {
	caller := b.callerOf(ctx, i)
	command, args := i.Data.Name, agent.Args{}
	options := i.Data.Options
	if len(options) == 1 && options[0].Type == discordgo.ApplicationCommandOptionSubCommand {
		command, options = command+" "+options[0].Name, options[0].Options
	}
	for _, option := range options {
		value := string(option.Value)
		json.Unmarshal(option.Value, &value) // a boolean stays as it is written
		if args[option.Name] = value; option.Focused {
			return b.suggest(ctx, i, b.agent.Suggest(ctx, caller, command, option.Name, value), caller.Lang)
		}
	}
	if i.Type == discordgo.InteractionMessageComponent || i.Type == discordgo.InteractionModalSubmit {
		command, args = readCustomID(i.Data.CustomID, i.Data.Values)
	} else if i.Type != discordgo.InteractionApplicationCommand {
		return nil
	}
	for _, row := range i.Data.Rows {
		for _, input := range row.Components {
			args[input.CustomID] = input.Value
		}
	}
	pressed := i.Type == discordgo.InteractionMessageComponent || i.Message != nil

	answered := make(chan agent.Answer, 1)
	go func() { answered <- b.agent.Do(ctx, caller, command, args) }()
	select {
	case answer := <-answered:
		if answer.Form != nil {
			return b.respond(ctx, i, response{discordgo.InteractionResponseModal, renderForm(command, *answer.Form)})
		}
		return b.answerAtOnce(ctx, i, render(command, answer, caller.Lang), answer.Public, pressed)
	case <-time.After(deferAfter):
	}

	// Only a slow store or a download comes to this. Deferring settles who sees the answer, so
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
	answer := <-answered
	if answer.Form != nil { // a form cannot follow a deferral; the button can be pressed again
		return nil
	}
	body := render(command, answer, caller.Lang)
	return b.rest.do(ctx, call{method: http.MethodPatch, path: i.webhook() + "/messages/@original", body: body, files: body.Files, urgent: true})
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
	return b.rest.do(ctx, call{method: http.MethodPost, path: i.webhook(), body: body, files: body.Files, urgent: true})
}

func (b *bot) respond(ctx context.Context, i interaction, r response) error {
	body, _ := r.Data.(answerBody)
	return b.rest.do(ctx, call{method: http.MethodPost, path: "/interactions/" + i.ID + "/" + i.Token + "/callback", body: r, files: body.Files, urgent: true})
}

func (b *bot) callerOf(ctx context.Context, i interaction) agent.Caller {
	if i.Channel.isThread() && i.Channel.Parent != "" { // this spares asking for it
		b.directory.change(func() { b.directory.putChannels(i.Guild, []channel{i.Channel}) })
	}
	caller := agent.Caller{Place: b.placeOf(ctx, i.Guild, cmp.Or(i.ChannelID, i.Channel.ID)), MentionsOnly: b.mentionsOnly.Load()}
	caller.Audience, caller.Files = audience{bot: b, place: caller.Place.Place, refers: i.Guild != ""}, map[string]agent.Attachment{}
	for id, file := range i.Data.Resolved.Attachments {
		caller.Files[id] = file.forAgent()
	}
	if i.Locale != "" {
		caller.Lang = i18n.FromLocale(i.Locale)
	}
	if i.Member != nil {
		i.User, caller.Rights, caller.Roles = i.Member.User, rightsOf(i.Member), i.Member.Roles
	}
	if i.User != nil {
		caller.User, caller.Name = i.User.ID, i.User.displayName(i.Member)
	}
	return caller
}

func (b *bot) suggest(ctx context.Context, i interaction, ideas []agent.Choice, lang string) error {
	choices := []choice{}
	for _, idea := range ideas[:min(len(ideas), agent.MaxChoices)] {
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
