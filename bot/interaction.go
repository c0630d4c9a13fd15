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

// deferAfter is how long a command may run before its answer is deferred.
// Discord waits three seconds, and half of that is left for the network.
const deferAfter = 1500 * time.Millisecond

var tookTooLong = i18n.Text{EN: "That took too long. Please try again.", JA: "時間がかかりすぎました。もう一度お試しください。"}

// interaction is the use of a slash command, a button, a menu or a form, or a
// request to autocomplete.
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
	// Message is set if a button or menu on a message led to the interaction.
	Message *struct {
		ID    string
		Flags discordgo.MessageFlags
	}
	Data struct {
		Name    string
		Options []option
		// Target is the id of the post on which a message command was used.
		Target   string `json:"target_id"`
		Resolved struct{ Attachments map[string]attachment }
		CustomID string `json:"custom_id"`
		Values   []string
		// Rows hold the inputs of a submitted form.
		Rows []struct {
			Components []struct {
				CustomID string `json:"custom_id"`
				Value    string
			}
		} `json:"components"`
	}
}

// option is an argument, or a subcommand with its arguments.
type option struct {
	Name    string
	Type    discordgo.ApplicationCommandOptionType
	Value   json.RawMessage
	Focused bool
	Options []option
}

// response is the first answer to an interaction. Type decides what Data holds.
type response struct {
	Type discordgo.InteractionResponseType `json:"type"`
	Data any                               `json:"data,omitempty"`
}

type deferralBody struct {
	Flags discordgo.MessageFlags `json:"flags"`
}

type suggestionsBody struct {
	Choices []choice `json:"choices"`
}

// answerBody is the message that answers a command.
type answerBody struct {
	Content    string                       `json:"content"`
	Mentions   noPings                      `json:"allowed_mentions"`
	Flags      discordgo.MessageFlags       `json:"flags,omitempty"`
	Components []discordgo.MessageComponent `json:"components"`
	Embeds     []*discordgo.MessageEmbed    `json:"embeds,omitempty"`
	Files      []upload                     `json:"attachments,omitempty"`
}

// text returns the option's value. A value that is not a JSON string, such as a
// boolean, is returned as it is written.
func (o option) text() string {
	text := string(o.Value)
	json.Unmarshal(o.Value, &text)
	return text
}

// slashCommand returns the command's name, with any subcommand after a space,
// and its arguments.
func (i interaction) slashCommand() (name string, options []option) {
	options = i.Data.Options
	if len(options) == 1 && options[0].Type == discordgo.ApplicationCommandOptionSubCommand {
		return i.Data.Name + " " + options[0].Name, options[0].Options
	}
	return i.Data.Name, options
}

// fromComponent reports whether the interaction began at a button or menu.
func (i interaction) fromComponent() bool {
	return i.Type == discordgo.InteractionMessageComponent || i.Message != nil
}

// isOnPublicMessage reports whether the interaction began at a message that everyone sees.
func (i interaction) isOnPublicMessage() bool {
	return i.Message != nil && i.Message.Flags&discordgo.MessageFlagsEphemeral == 0
}

func (i interaction) webhookPath() string { return "/webhooks/" + i.Application + "/" + i.Token }

// commandAndArgs returns what a slash command, a menu entry, a component or a form asks for.
// It reports false for any other kind of interaction.
func (i interaction) commandAndArgs() (command string, args agent.Args, ok bool) {
	switch i.Type {
	case discordgo.InteractionApplicationCommand:
		var options []option
		command, options = i.slashCommand()
		args = agent.Args{}
		for _, option := range options {
			args[option.Name] = option.text()
		}
		if i.Data.Target != "" {
			command = messageCommandNamed(command)
			args[agent.PostArg] = i.Data.Target
		}
	case discordgo.InteractionMessageComponent, discordgo.InteractionModalSubmit:
		command, args = readCustomID(i.Data.CustomID, i.Data.Values)
	default:
		return "", nil, false
	}
	for _, row := range i.Data.Rows {
		for _, input := range row.Components {
			args[input.CustomID] = input.Value
		}
	}
	return command, args, true
}

func (b *bot) onInteraction(ctx context.Context, s *shard, i interaction) error {
	caller := b.callerOf(ctx, i)
	typed, options := i.slashCommand()
	for _, option := range options {
		if option.Focused {
			suggestions := b.agent.Suggest(ctx, caller, typed, option.Name, option.text())
			return b.suggest(ctx, i, suggestions, caller.Lang)
		}
	}

	command, args, ok := i.commandAndArgs()
	if !ok {
		return nil
	}
	_, namesPost := args[agent.PostArg]
	isPublicButton := i.Type == discordgo.InteractionMessageComponent && i.isOnPublicMessage()
	if namesPost && isPublicButton {
		return b.pressOnPost(ctx, i, caller, command, args)
	}
	if command != "forget" && b.isAbsentFrom(ctx, s, i.Guild) {
		refusal := agent.Answer{Text: botIsAbsent.In(caller.Lang)}
		return b.answer(ctx, i, renderAnswer(command, refusal, caller.Lang), false)
	}
	return b.runCommand(ctx, s, i, caller, command, args)
}

// runCommand answers at once if the command finishes in time and has nothing to upload.
// Otherwise it defers the answer.
func (b *bot) runCommand(ctx context.Context, s *shard, i interaction, caller agent.Caller, command string, args agent.Args) error {
	answered := make(chan agent.Answer, 1)
	go func() {
		if command == "forget" && args["confirm"] == "yes" {
			b.awaitEarlierMessages(ctx, s)
		}
		answered <- b.agent.Do(ctx, caller, command, args)
	}()
	select {
	case answer := <-answered:
		if answer.Form != nil {
			return b.respond(ctx, i, response{discordgo.InteractionResponseModal, renderForm(command, *answer.Form)})
		}
		return b.answer(ctx, i, renderAnswer(command, answer, caller.Lang), answer.Public)
	case <-time.After(deferAfter):
	}

	// A deferral fixes who sees the answer. This one is not known yet, so it is private.
	// A roll is the exception, as the story goes by it and so all must see it.
	if err := b.deferAnswer(ctx, i, command == "roll" && !caller.Silenced); err != nil {
		return err
	}
	answer := <-answered
	// Discord allows no form after a deferral.
	if answer.Form != nil {
		if i.fromComponent() {
			return nil // The button is still there, and the member can press it again.
		}
		answer = agent.Answer{Text: tookTooLong.In(caller.Lang)}
	}
	return b.completeAnswer(ctx, i, renderAnswer(command, answer, caller.Lang))
}

// deferAnswer tells Discord that the answer will follow.
func (b *bot) deferAnswer(ctx context.Context, i interaction, public bool) error {
	if i.fromComponent() {
		return b.respond(ctx, i, response{Type: discordgo.InteractionResponseDeferredMessageUpdate})
	}
	return b.respond(ctx, i, response{discordgo.InteractionResponseDeferredChannelMessageWithSource, deferralBody{flagsFor(public)}})
}

func flagsFor(public bool) discordgo.MessageFlags {
	if public {
		return 0
	}
	return discordgo.MessageFlagsEphemeral
}

// completeAnswer sends an answer that has been deferred.
func (b *bot) completeAnswer(ctx context.Context, i interaction, body answerBody) error {
	return b.rest.do(ctx, call{
		method:  http.MethodPatch,
		path:    i.webhookPath() + "/messages/@original",
		body:    body,
		files:   body.Files,
		unpaced: true,
	})
}

// answer sends an answer that is ready within the three seconds.
func (b *bot) answer(ctx context.Context, i interaction, body answerBody, public bool) error {
	var err error
	switch {
	case body.Files != nil: // The upload would count against the three seconds.
		if err = b.deferAnswer(ctx, i, public); err == nil {
			err = b.completeAnswer(ctx, i, body)
		}
	case i.fromComponent():
		err = b.respond(ctx, i, response{discordgo.InteractionResponseUpdateMessage, body})
	default:
		body.Flags = flagsFor(public)
		err = b.respond(ctx, i, response{discordgo.InteractionResponseChannelMessageWithSource, body})
	}
	// Buttons sit on private messages, so a public answer needs a second message.
	if err != nil || !i.fromComponent() || !public || i.Guild == "" {
		return err
	}
	return b.rest.do(ctx, call{method: http.MethodPost, path: i.webhookPath(), body: body, files: body.Files, unpaced: true})
}

func (b *bot) respond(ctx context.Context, i interaction, r response) error {
	return b.rest.do(ctx, call{method: http.MethodPost, path: "/interactions/" + i.ID + "/" + i.Token + "/callback", body: r, unpaced: true})
}

func (b *bot) callerOf(ctx context.Context, i interaction) agent.Caller {
	if i.Channel.isThread() && i.Channel.Parent != "" {
		// The interaction describes its thread, which spares placeOf a request.
		b.directory.change(func() { b.directory.putChannels(i.Guild, []channel{i.Channel}) })
	}
	place := b.placeOf(ctx, i.Guild, cmp.Or(i.ChannelID, i.Channel.ID))
	caller := agent.Caller{
		Place:        place,
		ID:           i.ID,
		Silenced:     !b.directory.maySend(place.Place),
		MentionsOnly: b.mentionsOnly.Load(),
		Audience:     audience{bot: b, place: place.Place, asReply: i.Guild != ""},
		HasMenus:     true,
		Files:        map[string]agent.Attachment{},
	}
	for id, file := range i.Data.Resolved.Attachments {
		file.Filename = file.nameAsUploaded()
		caller.Files[id] = file.forAgent()
	}
	if i.Locale != "" {
		caller.Lang = i18n.FromLocale(i.Locale)
	}
	sender := i.User
	if i.Member != nil {
		sender = i.Member.User
		caller.Rights = rightsOf(i.Member)
		caller.Roles = i.Member.Roles
	}
	if sender != nil {
		caller.User = sender.ID
		caller.Name = sender.displayName(i.Member)
	}
	return caller
}

// suggest answers a request to autocomplete.
func (b *bot) suggest(ctx context.Context, i interaction, suggestions []agent.Choice, lang string) error {
	choices := []choice{}
	for _, suggestion := range suggestions[:min(len(suggestions), agent.MaxChoices)] {
		label := suggestion.Label.In(lang)
		if about := suggestion.About.In(lang); about != "" {
			label += " — " + about
		}
		choices = append(choices, choice{Name: shorten(label, labelLimit), Value: suggestion.Value})
	}
	return b.respond(ctx, i, response{discordgo.InteractionApplicationCommandAutocompleteResult, suggestionsBody{choices}})
}
