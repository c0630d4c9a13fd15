package bot

import (
	"context"
	"net/http"
	"time"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
	"omen/internal/wait"
)

// permissions gives each of the agent's rights its Discord permission.
var permissions = map[agent.Right]bits{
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

type localized map[discordgo.Locale]string

// commandDefinition leaves out what discordgo's type would send as null.
type commandDefinition struct {
	Name        string             `json:"name"`
	Description string             `json:"description"`
	Localized   localized          `json:"description_localizations"`
	Options     []optionDefinition `json:"options,omitempty"`
	Contexts    []int              `json:"contexts,omitempty"`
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

func definitions() []commandDefinition {
	var all []commandDefinition
	for _, c := range agent.Commands() {
		command := commandDefinition{Name: c.Name, Description: c.About.EN, Localized: localized{discordgo.Japanese: c.About.JA}}
		if command.Options = optionsOf(c); c.ServerOnly {
			command.Contexts = []int{0}
		}
		all = append(all, command)
	}
	return all
}

var optionTypes = map[agent.Kind]discordgo.ApplicationCommandOptionType{
	agent.Words: discordgo.ApplicationCommandOptionString, agent.Flag: discordgo.ApplicationCommandOptionBoolean,
	agent.Member: discordgo.ApplicationCommandOptionUser, agent.File: discordgo.ApplicationCommandOptionAttachment,
}

func optionsOf(c agent.Command) (options []optionDefinition) {
	for _, sub := range c.Subcommands {
		options = append(options, optionDefinition{
			Type: discordgo.ApplicationCommandOptionSubCommand, Name: sub.Name, Options: optionsOf(sub),
			Description: sub.About.EN, Localized: localized{discordgo.Japanese: sub.About.JA},
		})
	}
	for _, o := range c.Options {
		option := optionDefinition{
			Type: optionTypes[o.Kind], Name: o.Name, Autocomplete: o.Suggested, Required: o.Required,
			Description: o.About.EN, Localized: localized{discordgo.Japanese: o.About.JA},
		}
		for _, c := range o.Choices {
			option.Choices = append(option.Choices, choice{c.Label.EN, localized{discordgo.Japanese: c.Label.JA}, c.Value})
		}
		options = append(options, option)
	}
	return options
}

// register keeps trying while Discord is only out of order.
func (b *bot) register(ctx context.Context, application string) {
	for {
		err := b.rest.do(ctx, call{method: http.MethodPut, path: "/applications/" + application + "/commands", body: definitions()})
		if err == nil || ctx.Err() != nil {
			return
		}
		b.Log.Error("could not register the slash commands", "error", err)
		if isRefusal(err) || !wait.Sleep(ctx, time.Minute) {
			return
		}
	}
}
