package bot

import (
	"context"
	"net/http"
	"time"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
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
}

type optionDefinition struct {
	Type         discordgo.ApplicationCommandOptionType `json:"type"`
	Name         string                                 `json:"name"`
	Description  string                                 `json:"description"`
	Localized    localized                              `json:"description_localizations"`
	Choices      []choice                               `json:"choices,omitempty"`
	Autocomplete bool                                   `json:"autocomplete,omitempty"`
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
		for _, o := range c.Options {
			option := optionDefinition{
				Type: discordgo.ApplicationCommandOptionString, Name: o.Name, Autocomplete: o.Suggested,
				Description: o.About.EN, Localized: localized{discordgo.Japanese: o.About.JA},
			}
			if o.Flag {
				option.Type = discordgo.ApplicationCommandOptionBoolean
			}
			for _, c := range o.Choices {
				option.Choices = append(option.Choices, choice{c.Label.EN, localized{discordgo.Japanese: c.Label.JA}, c.Value})
			}
			command.Options = append(command.Options, option)
		}
		all = append(all, command)
	}
	return all
}

// register keeps trying while Discord is only out of order.
func (b *bot) register(ctx context.Context, application string) {
	for {
		err := b.rest.do(ctx, call{method: http.MethodPut, path: "/applications/" + application + "/commands", body: definitions()})
		if err == nil || ctx.Err() != nil {
			return
		}
		b.Log.Error("could not register the slash commands", "error", err)
		if code := status(err); code >= 400 && code < 500 || !sleep(ctx, time.Minute) {
			return
		}
	}
}
