package agent

import (
	"context"
	"slices"
	"strings"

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
	// needs is the right without which it cannot be used at all.
	needs Right
	run   func(*request) (Answer, error)
}

// Option is one of a command's optional arguments.
type Option struct {
	Name  string
	About i18n.Text
	// Flag marks one that is "true" or "false".
	Flag bool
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

// Answer is what a command says back.
type Answer struct {
	Text string
	// Public marks news for the whole channel. The rest is for the caller alone.
	Public  bool
	Buttons []Button
	Picker  *Picker
	Card    *Card
	// Form, if set, comes in place of all the rest.
	Form *Form
}

// Card sets facts out under a heading.
type Card struct {
	Title, Text string
	Fields      []Field
	Picture     Picture
}

// Field is one fact of a card. Short ones may stand side by side.
type Field struct {
	Name, Text string
	Short      bool
}

// Picture has a web address or bytes, or neither.
type Picture struct {
	Address string
	Data    []byte
}

// Form asks for a text, and runs the same command again with it as Option.
type Form struct {
	Label, Text string
	Limit       int
	Args        Args
	Option      string
}

// Button runs the same command again with other arguments.
type Button struct {
	Label string
	Args  Args
	// Danger marks one that confirms what cannot be undone.
	Danger bool
}

// Picker runs the same command again with one argument chosen from a list.
type Picker struct {
	Prompt  string
	Option  string
	Choices []Choice
}

// Commands lists the slash commands.
func Commands() []Command {
	return []Command{modeCommand, statusCommand, byeCommand, memoryCommand(), forgetCommand, channelCommand, serverCommand, helpCommand()}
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

// Do runs a command. It never waits for a turn or a model.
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
	commands := append(Commands(), TickCommand)
	i := slices.IndexFunc(commands, func(c Command) bool { return c.Name == name })
	if i < 0 {
		return r.say(unknownCommand)
	}
	command := commands[i]
	if !r.may(command.needs) {
		return r.refuse(command.needs)
	}
	for _, option := range command.Options {
		var allowed []string
		if option.Flag {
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
	return command.run(r)
}

// Suggest returns the values of an option that match what has been typed.
func (a *Agent) Suggest(option, typed string) []Choice {
	choices := zoneChoices(typed)
	if option == "persona" {
		choices = personaChoices(a.config.Personas.Current())
	}
	typed = spelling.Fold(typed)
	return slices.DeleteFunc(choices, func(c Choice) bool {
		return !strings.Contains(spelling.Fold(c.Value+c.Label.EN+c.Label.JA+c.About.EN+c.About.JA), typed)
	})
}

var (
	helpInServer = i18n.Text{
		EN: "Mention me or reply to me, and I'll answer. Ask for another character at any time. I remember what you say to me here.",
		JA: "メンションか返信で話しかけてください。頼めば、ほかのキャラクターにも交代します。ここで私に話したことは覚えています。",
	}
	helpInPrivate = i18n.Text{
		EN: "Just write, and I'll answer. Ask for another character at any time. I remember what you say to me here.",
		JA: "そのまま話しかけてください。頼めば、ほかのキャラクターにも交代します。ここで私に話したことは覚えています。",
	}
)

func helpCommand() Command {
	return Command{Name: "help", About: i18n.Text{EN: "Show a short guide", JA: "使い方を表示します"}, run: func(r *request) (Answer, error) {
		text := helpInServer.In(r.Lang)
		if r.Server == "" {
			text = helpInPrivate.In(r.Lang)
		}
		text += "\n"
		for _, command := range Commands() {
			if r.may(command.needs) {
				text += "\n`/" + command.Name + "` " + command.About.In(r.Lang)
			}
		}
		return Answer{Text: text}, nil
	}}
}
