package fakediscord

// This file names the numbers of Discord's protocol. They are written out, not
// taken from discordgo, so that the stand-in can catch that library's mistakes.

// Gateway opcodes.
const (
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	opReconnect      = 7
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatAck   = 11
)

// Codes with which the gateway closes.
const (
	closeDecodeError   = 4002
	closeBadToken      = 4004
	closeIntentRefused = 4014
)

// Channel types.
const (
	textChannel  = 0
	dmChannel    = 1
	forumChannel = 15
)

// Interaction types.
const (
	commandInteraction      = 2
	componentInteraction    = 3
	autocompleteInteraction = 4
	modalInteraction        = 5
)

// Types of response to an interaction.
const (
	messageResponse         = 4
	deferredMessageResponse = 5
	deferredUpdateResponse  = 6
	updateResponse          = 7
	choicesResponse         = 8
	modalResponse           = 9
)

// Component types.
const (
	rowComponent    = 1
	buttonComponent = 2
	menuComponent   = 3
	inputComponent  = 4
)

// Types of a command's options.
const (
	subcommandOption = 1
	booleanOption    = 5
	attachmentOption = 11
)

const (
	discordEpoch         = 1420070400000 // in Unix milliseconds
	userInstall          = 1
	chatInputCommand     = 1
	messageCommand       = 3
	replyMessage         = 19
	ephemeralFlag        = 1 << 6
	expressionsIntent    = 1 << 3
	guildReactionsIntent = 1 << 10
	dmReactionsIntent    = 1 << 13
	messageContentIntent = 1 << 15
	// messageContentFlag marks an application that may use messageContentIntent.
	messageContentFlag = 1 << 19
)
