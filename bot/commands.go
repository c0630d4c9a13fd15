package bot

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
	"omen/internal/i18n"
	"omen/internal/wait"
)

// permissions maps each of the agent's rights to its Discord permission.
var permissions = map[agent.Right]permissionSet{
	agent.ManageMessages: discordgo.PermissionManageMessages,
	agent.ManageChannels: discordgo.PermissionManageChannels,
	agent.ManageServer:   discordgo.PermissionManageServer,
}

// rightsOf reads the permissions that Discord computed for a member in a channel.
func rightsOf(m *member) (rights agent.Right) {
	for right, permission := range permissions {
		if m.Permissions&(permission|discordgo.PermissionAdministrator) != 0 {
			rights |= right
		}
	}
	return rights
}

// These are Discord's numbers for where a command is offered.
const (
	contextServer = 0
	contextBotDM  = 1
	// guildInstall leaves out members who add the application to their own accounts, and
	// could then run commands where the bot is absent.
	guildInstall = 0
)

// localized holds the translations of a name or description.
type localized map[discordgo.Locale]string

func japaneseOf(text i18n.Text) localized { return localized{discordgo.Japanese: text.JA} }

// commandDefinition is a slash command or a message command as it is registered. It omits
// the fields that discordgo's own type would send as null.
type commandDefinition struct {
	Type          discordgo.ApplicationCommandType `json:"type"`
	Name          string                           `json:"name"`
	LocalizedName localized                        `json:"name_localizations,omitempty"`
	Description   string                           `json:"description,omitempty"`
	Localized     localized                        `json:"description_localizations,omitempty"`
	Options       []optionDefinition               `json:"options,omitempty"`
	Contexts      []int                            `json:"contexts"`
	Installs      []int                            `json:"integration_types"`
}

type optionDefinition struct {
	Type         discordgo.ApplicationCommandOptionType `json:"type"`
	Name         string                                 `json:"name"`
	Description  string                                 `json:"description"`
	Localized    localized                              `json:"description_localizations"`
	Choices      []choice                               `json:"choices,omitempty"`
	Autocomplete bool                                   `json:"autocomplete,omitempty"`
	Required     bool                                   `json:"required,omitempty"`
	Options      []optionDefinition                     `json:"options,omitempty"`
}

type choice struct {
	Name      string    `json:"name"`
	Localized localized `json:"name_localizations,omitempty"`
	Value     string    `json:"value"`
}

func commandDefinitions() []commandDefinition {
	var definitions []commandDefinition
	for _, command := range slices.Concat(agent.Commands(), agent.MessageCommands()) {
		definition := definitionOf(command)
		definition.Contexts = []int{contextServer, contextBotDM}
		definition.Installs = []int{guildInstall}
		if command.ServerOnly {
			definition.Contexts = []int{contextServer}
		}
		definitions = append(definitions, definition)
	}
	return definitions
}

func definitionOf(command agent.Command) commandDefinition {
	if command.IsOnMessage() { // Discord refuses one that has a description or options.
		return commandDefinition{Type: discordgo.MessageApplicationCommand, Name: command.Menu.EN, LocalizedName: japaneseOf(command.Menu)}
	}
	return commandDefinition{
		Type:        discordgo.ChatApplicationCommand,
		Name:        command.Name,
		Description: command.About.EN,
		Localized:   japaneseOf(command.About),
		Options:     optionDefinitions(command),
	}
}

// messageCommandNamed returns the agent's name for an entry of a post's menu, or "". Discord
// sends the English name whatever the member's language.
func messageCommandNamed(entry string) string {
	for _, command := range agent.MessageCommands() {
		if command.Menu.EN == entry {
			return command.Name
		}
	}
	return ""
}

var optionTypes = map[agent.Kind]discordgo.ApplicationCommandOptionType{
	agent.Words:  discordgo.ApplicationCommandOptionString,
	agent.Flag:   discordgo.ApplicationCommandOptionBoolean,
	agent.Member: discordgo.ApplicationCommandOptionUser,
	agent.File:   discordgo.ApplicationCommandOptionAttachment,
}

// optionDefinitions lists a command's subcommands and arguments, both of which
// Discord calls options.
func optionDefinitions(command agent.Command) []optionDefinition {
	var definitions []optionDefinition
	for _, sub := range command.Subcommands {
		definitions = append(definitions, optionDefinition{
			Type:        discordgo.ApplicationCommandOptionSubCommand,
			Name:        sub.Name,
			Description: sub.About.EN,
			Localized:   japaneseOf(sub.About),
			Options:     optionDefinitions(sub),
		})
	}
	for _, option := range command.Options {
		definition := optionDefinition{
			Type:         optionTypes[option.Kind],
			Name:         option.Name,
			Description:  option.About.EN,
			Localized:    japaneseOf(option.About),
			Autocomplete: option.Suggested,
			Required:     option.Required,
		}
		for _, c := range option.Choices {
			definition.Choices = append(definition.Choices, choice{Name: c.Label.EN, Localized: japaneseOf(c.Label), Value: c.Value})
		}
		definitions = append(definitions, definition)
	}
	return definitions
}

// registerCommands uploads the slash commands. It tries again every minute
// during an outage, but not after a refusal.
func (b *bot) registerCommands(ctx context.Context, application string) {
	for {
		err := b.rest.do(ctx, call{
			method: http.MethodPut,
			path:   "/applications/" + application + "/commands",
			body:   commandDefinitions(),
		})
		if err == nil || ctx.Err() != nil {
			return
		}
		b.Log.Error("could not register the slash commands", "error", err)
		if isRefusal(err) || !wait.Sleep(ctx, time.Minute) {
			return
		}
	}
}
