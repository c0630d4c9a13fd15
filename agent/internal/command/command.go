// Package command has the slash commands. Each checks the caller's rights, parses its
// arguments, calls an operation and words the answer. It knows nothing of Discord.
package command

import (
	"omen/agent/internal/chat"
	"omen/internal/i18n"
)

// Right is a set of powers over a place. In a DM the caller has them all.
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

// All lists the slash commands and the message commands. To add one, write its Command in a file of its own and list it here.
func All() []Command {
	return []Command{
		modeCommand, statusCommand, retryCommand, swipeCommand, continueCommand, stopCommand, editCommand, whyCommand,
		undoCommand, byeCommand, memoryCommand, remindersCommand, forgetCommand,
		sceneCommand, playerCommand, rollCommand, loreCommand,
		channelCommand, serverCommand, personaCommand, blockCommand, unblockCommand, usageCommand, helpCommand(),
	}
}

// Caller is someone who runs a command.
type Caller struct {
	chat.Place
	// ID, if set, names this use of a command, and sorts among the ids of the channel's messages.
	ID     string
	User   string
	Name   string
	Rights Right
	Roles  []string
	// Audience is the channel, for the commands that have a persona speak.
	Audience chat.Audience
	// Files are the uploaded files, by the value of their option.
	Files map[string]chat.Attachment
	// MentionsOnly is set where the bot cannot read messages that are not
	// addressed to it.
	MentionsOnly bool
	// Silenced is set where the bot may not send messages.
	Silenced bool
	// HasMenus is set where a post has a menu of message commands.
	HasMenus bool
}

func (c Caller) may(right Right) bool { return c.Server == "" || c.Rights&right == right }

// Command describes a slash command or a message command, for whoever offers it to people.
type Command struct {
	Name string
	// Menu is set for a message command, and is its name in a post's menu. It has at most 32
	// characters. Name and Options then serve where posts have no menus.
	Menu    i18n.Text
	About   i18n.Text
	Options []Option
	// Inner names the further arguments that the command's buttons use.
	Inner []string
	// Subcommands are named after the command and a space, as "persona edit".
	Subcommands []Command
	ServerOnly  bool
	// isForEveryone marks a command that works even for those who are not let in.
	isForEveryone bool
	// needs is the right without which the command cannot be used at all.
	needs Right
	run   func(*request) (Answer, error)
}

// IsOnMessage reports whether the command is a message command.
func (c Command) IsOnMessage() bool { return c.Menu != i18n.Text{} }

// PostArg names the argument that has the id of the post on which a message command or a
// button was used. Without it, such a command acts on the last reply.
const PostArg = "post"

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
	// Suggested marks an option for which Agent.Suggest has ideas.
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
