package agent

import (
	"context"
	"slices"
	"strings"
	"time"

	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

// Right is a set of powers over a place. In a DM one has them all.
type Right int

// The rights, named after Discord's permissions.
const (
	ManageMessages Right = 1 << iota
	ManageChannels
	ManageServer
)

var rightNames = map[Right]i18n.Text{
	ManageMessages: {EN: "Manage Messages", JA: "メッセージの管理"},
	ManageChannels: {EN: "Manage Channels", JA: "チャンネルの管理"},
	ManageServer:   {EN: "Manage Server", JA: "サーバー管理"},
}

// Caller is someone who runs a command.
type Caller struct {
	Place
	User   string
	Name   string
	Rights Right
	Roles  []string
	// Audience is the channel, for the commands that have a persona speak.
	Audience Audience
	// Files are those given, by the value of their option.
	Files map[string]Attachment
	// MentionsOnly is set where the bot cannot read messages that are not
	// addressed to it.
	MentionsOnly bool
}

func (c Caller) may(right Right) bool { return c.Server == "" || c.Rights&right == right }

// Command describes a slash command, for whoever offers it to people.
type Command struct {
	Name    string
	About   i18n.Text
	Options []Option
	// Inner names the further arguments that its buttons use.
	Inner []string
	// Subcommands are named after it and a space, as "persona edit".
	Subcommands []Command
	ServerOnly  bool
	// always marks one that works even for those who are not let in.
	always bool
	// needs is the right without which it cannot be used at all.
	needs Right
	run   func(*request) (Answer, error)
}

// Kind is what an option takes.
type Kind int

// The kinds. A Flag is "true" or "false", and a Member is an id.
const (
	Words Kind = iota
	Flag
	Member
	File
)

// MaxChoices is how many a picker or a list of suggestions shows.
const MaxChoices = 25

// Option is one of a command's arguments.
type Option struct {
	Name     string
	About    i18n.Text
	Kind     Kind
	Required bool
	// Choices, if there are any, are the only values allowed.
	Choices []Choice
	// Suggested marks one for which Agent.Suggest has ideas.
	Suggested bool
}

// Choice is a value with its name for people.
type Choice struct {
	Value string
	Label i18n.Text
	About i18n.Text
}

// Args holds a command's arguments by name.
type Args map[string]string

// Commands lists the slash commands.
func Commands() []Command {
	return []Command{
		modeCommand, statusCommand, retryCommand, undoCommand, byeCommand, memoryCommand(), forgetCommand,
		channelCommand, serverCommand, personaCommand, blockCommand, unblockCommand, usageCommand, helpCommand(),
	}
}

// request is one use of a command.
type request struct {
	*Agent
	Caller
	state
	ctx  context.Context
	args Args
}

// say answers the caller alone.
func (r *request) say(text i18n.Text, args ...any) (Answer, error) {
	return Answer{Text: text.In(r.Lang, args...)}, nil
}

func (r *request) announce(text i18n.Text, args ...any) (Answer, error) {
	return Answer{Text: text.In(r.Lang, args...), Public: true}, nil
}

var (
	needsRight     = i18n.Text{EN: "That needs the %s permission.", JA: "この操作には「%s」の権限が必要です。"}
	unknownCommand = i18n.Text{EN: "There is no such command. /help lists them.", JA: "そのコマンドはありません。/help で一覧を見られます。"}
	badChoice      = i18n.Text{EN: "%s must be one of: %s", JA: "%s は次のどれかにしてください：%s"}
	commandFailed  = i18n.Text{
		EN: "Sorry, that did not work. The bot's log has the cause.",
		JA: "すみません、うまくいきませんでした。原因はボットのログに記録されています。",
	}
)

func (r *request) refuse(right Right) (Answer, error) {
	return r.say(needsRight, rightNames[right].In(r.Lang))
}

// Do runs a command. Only /tick waits for a model.
func (a *Agent) Do(ctx context.Context, caller Caller, name string, args Args) (answer Answer) {
	answer = Answer{Text: commandFailed.In(caller.Lang)}
	defer a.survive(caller.Channel)
	done, err := a.do(&request{Agent: a, Caller: caller, ctx: ctx, args: args}, name)
	if err != nil {
		a.log.Error("a command failed", "command", name, "channel", caller.Channel, "error", err)
		return answer
	}
	return done
}

func (a *Agent) do(r *request, name string) (_ Answer, err error) {
	command := findCommand(name)
	switch {
	case command.ServerOnly && r.Server == "":
		return r.say(onlyInServer)
	case command.run == nil:
		return r.say(unknownCommand)
	case !r.may(command.needs):
		return r.refuse(command.needs)
	}
	for _, option := range command.Options {
		var allowed []string
		if option.Kind == Flag {
			allowed = []string{"true", "false"}
		}
		for _, choice := range option.Choices {
			allowed = append(allowed, choice.Value)
		}
		if value, given := r.args[option.Name]; given && allowed != nil && !slices.Contains(allowed, value) {
			return r.say(badChoice, option.Name, strings.Join(allowed, ", "))
		}
	}
	if r.state, err = a.stateOf(r.ctx, r.Caller.Place.Place); err != nil {
		return Answer{}, err
	}
	if !command.always && !r.isLetIn() {
		return r.say(notLetIn)
	}
	return command.run(r)
}

func findCommand(name string) Command {
	for _, command := range append(Commands(), TickCommand) {
		for _, sub := range command.Subcommands {
			if sub.needs, sub.ServerOnly = command.needs, command.ServerOnly; name == command.Name+" "+sub.Name {
				return sub
			}
		}
		if command.Name == name {
			return command
		}
	}
	return Command{}
}

func (r *request) isLetIn() bool {
	return r.config.Access.admits(r.Caller.Place, Message{Author: r.User, Roles: r.Roles}) && !slices.Contains(r.server.Blocked, r.User)
}

// suggestPatience keeps suggestions within Discord's three seconds.
const suggestPatience = time.Second

// Suggest returns the values of a command's option that match what has been typed.
func (a *Agent) Suggest(ctx context.Context, caller Caller, command, option, typed string) []Choice {
	folded := spelling.Fold(typed)
	matches := func(c Choice) bool {
		return strings.Contains(spelling.Fold(c.Value+c.Label.EN+c.Label.JA+c.About.EN+c.About.JA), folded)
	}
	if option != "persona" {
		return slices.DeleteFunc(zoneChoices(typed), func(c Choice) bool { return !matches(c) })
	}
	s, err := a.stateOf(ctx, caller.Place.Place)
	if r := (request{Agent: a, Caller: caller, state: s}); err != nil || !r.isLetIn() {
		return nil
	}
	var found []*persona.Persona
	if folded != "" {
		found, _ = s.cast.search(ctx, typed, MaxChoices, suggestPatience)
	}
	for _, p := range s.personas.Personas {
		if !slices.Contains(found, p) && matches(personaChoice(p)) {
			found = append(found, p)
		}
	}
	return personaChoices(slices.DeleteFunc(found, func(p *persona.Persona) bool { return !p.Own && strings.HasPrefix(command, personaCommand.Name) }))
}
