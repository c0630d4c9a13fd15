package agent

import (
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/command"
	"omen/agent/internal/eval"
	"omen/agent/internal/limit"
	"omen/agent/internal/living"
	"omen/agent/internal/manage"
	"omen/agent/internal/media"
)

// These describe a conversation, and where its replies go.
type (
	// Place is where a conversation happens.
	Place = chat.Place
	// Message is something that a person said.
	Message = chat.Message
	// Attachment is a file that came with a message.
	Attachment = chat.Attachment
	// Audience is where replies go.
	Audience = chat.Audience
	// Post describes a reply that is about to be written.
	Post = chat.Post
	// TakeNumber is a take's position among the takes of its reply.
	TakeNumber = chat.TakeNumber
	// Posted is where a reply stands.
	Posted = chat.Posted
	// Speaker is a persona as people see it.
	Speaker = chat.Speaker
	// Picture has a web address or bytes, or neither.
	Picture = chat.Picture
	// Reply is one persona's answer on its way out.
	Reply = chat.Reply
	// Venue is where the agent's channels are, for when no message has just arrived. Personas
	// marked NSFW speak only if it has a method IsAgeRestricted(store.Place) bool, and where that is true.
	// A method NameOf(id string) string gives the Studio the names of servers and channels.
	Venue = chat.Venue
	// Courier delivers reminders in one channel. A Venue may have a method Courier, shaped
	// like Locate, that returns one. Without that, a reminder is posted as any other reply.
	Courier = chat.Courier
	// Delivery is a reminder on its way to the member who asked for it.
	Delivery = chat.Delivery
	// VoiceMessage is the spoken part of a Message.
	VoiceMessage = chat.VoiceMessage
	// VoiceAudience is an Audience whose members can send voice messages.
	VoiceAudience = chat.VoiceAudience
	// FilePoster is an Audience that can also post a file under a speaker's name.
	FilePoster = chat.FilePoster
	// FileFinder is a FilePoster that can look for a file whose post was made just before a crash.
	FileFinder = chat.FileFinder
	// FilePost is a post that has a file and no words.
	FilePost = chat.FilePost
	// Waveform is what a voice message shows of its sound.
	Waveform = chat.Waveform
)

// MaxFileSize is the largest file that a FilePoster takes, in bytes.
const MaxFileSize = chat.MaxFileSize

// With these a FilePoster refuses a file before anything is sent.
var (
	ErrMayNotPostFiles = chat.ErrMayNotPostFiles
	ErrFileTooLarge    = chat.ErrFileTooLarge
)

// ErrNoRoom refuses new words that do not fit in a reply's posts. See Post.MayNotGrow.
var ErrNoRoom = chat.ErrNoRoom

// These say when the bot answers in a channel.
const (
	ReplyMention = chat.ReplyMention
	ReplyNatural = chat.ReplyNatural
	ReplyAlways  = chat.ReplyAlways
	ReplyOff     = chat.ReplyOff
)

// These set limits, and count against them.
type (
	// Access says who may talk to the characters.
	Access = limit.Access
	// Rate gives each user so many turns in a span of time.
	Rate = limit.Rate
	// Budget has the tokens that may be spent in a day.
	Budget = limit.Budget
	// Listening is how the bot attends to one person in one place.
	Listening = limit.Listening
	// Stats count from the start of the process.
	Stats = limit.Stats
)

// These set up voice messages and drawings.
type (
	// Media has the services that hear, speak and draw, and their daily limits.
	Media = media.Config
	// MediaService is a model behind an OpenAI-compatible API.
	MediaService = media.Service
)

// These describe slash commands, and their answers.
type (
	// Command describes a slash command, for whoever offers it to people.
	Command = command.Command
	// Option is one of a command's arguments.
	Option = command.Option
	// Kind is what an option takes.
	Kind = command.Kind
	// Choice is a value with its name for people.
	Choice = command.Choice
	// Args holds a command's arguments by name.
	Args = command.Args
	// Caller is someone who runs a command.
	Caller = command.Caller
	// Right is a set of powers over a place.
	Right = command.Right
	// Answer is what a command says back.
	Answer = command.Answer
	// Button runs the same command again with other arguments.
	Button = command.Button
	// Picker runs the same command again with one argument chosen from a list.
	Picker = command.Picker
	// Card sets facts out under a heading.
	Card = command.Card
	// Field is one fact of a card.
	Field = command.Field
	// Download is a file for the caller.
	Download = command.Download
	// Form asks for texts, and runs the same command again with them.
	Form = command.Form
	// Input is one text of a form.
	Input = command.Input
)

// These are the rights, named after Discord's permissions.
const (
	ManageMessages = command.ManageMessages
	ManageChannels = command.ManageChannels
	ManageServer   = command.ManageServer
)

// These are the kinds of option. A Flag is "true" or "false", and a Member is an id.
const (
	Words  = command.Words
	Flag   = command.Flag
	Member = command.Member
	File   = command.File
)

// MaxChoices is how many choices a picker or a list of suggestions shows.
const MaxChoices = command.MaxChoices

// TickCommand is for authors in the terminal, and so is not among Commands.
var TickCommand = command.Tick

// Commands lists the slash commands.
func Commands() []Command { return slices.DeleteFunc(command.All(), Command.IsOnMessage) }

// MessageCommands lists the commands in a post's menu.
func MessageCommands() []Command {
	return slices.DeleteFunc(command.All(), func(c Command) bool { return !c.IsOnMessage() })
}

// PostArg names the argument that has the id of the post on which a message command or a
// button was used. Without it, such a command acts on the last reply.
const PostArg = command.PostArg

// These are what an owner's tools return.
type (
	// Archive is everything held for a channel.
	Archive = manage.Archive
	// ImportedLog is the outcome of importing a chat log.
	ImportedLog = manage.ImportedLog
	// Found is a line that a search recalled.
	Found = manage.Found
	// Decision is how a model chose a character's next action.
	Decision = living.Decision
	// Evaluation is how a model did on acting cases.
	Evaluation = eval.Report
	// MemoryScore is how a model did on questions about what it had been told.
	MemoryScore = eval.MemoryScore
)

// ErrCases marks a fault in the cases given to Evaluate.
var ErrCases = eval.ErrCases
