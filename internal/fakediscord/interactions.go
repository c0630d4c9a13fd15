package fakediscord

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"omen/internal/testkit"
)

// This file has how members use commands, components and modals.

// Component is a button, menu or text input, or a row of them.
type Component struct {
	Type, Style int
	Label       string
	Value       string
	Placeholder string
	CustomID    string `json:"custom_id"`
	Disabled    bool
	Options     []struct{ Label, Value, Description string }
	Components  []Component
}

// Embed is a card in a message.
type Embed struct {
	Title, Description string
	Fields             []struct{ Name, Value string }
	Thumbnail          struct{ URL string }
}

// Response is how the bot answered an interaction.
type Response struct {
	Type       int
	Content    string
	Flags      int
	Components []Component
	Choices    []struct{ Name, Value string }
	Embeds     []Embed
	Files      map[string][]byte `json:"-"`
	// CustomID and Title belong to a modal.
	CustomID string `json:"custom_id"`
	Title    string
	// fromMessage marks a modal that a component opened.
	fromMessage bool
}

// Private reports whether only the asker sees the response.
func (r Response) Private() bool { return r.Flags&ephemeralFlag != 0 }

// Controls returns the components of all rows.
func (r Response) Controls() (all []Component) {
	for _, row := range r.Components {
		all = append(all, row.Components...)
	}
	return all
}

// interaction is one use of a command, component or modal.
type interaction struct {
	kind        int
	channel     string
	began       time.Time
	fromMessage bool
	// post is the id of the post whose button was pressed, if the button is not on an answer.
	post     string
	answered bool
	// flags are those of a deferral, which the final response cannot change.
	flags    int
	response *Response // set once it is final
}

// interact sends an interaction to the bot, and waits for the final response.
func (s *Server) interact(from Person, channel string, kind int, fromMessage bool, data Object) Response {
	s.t.Helper()
	in := &interaction{kind: kind, channel: channel, fromMessage: fromMessage}
	s.sendInteraction(in, from, data)
	return s.awaitResponse(in)
}

func (s *Server) awaitResponse(in *interaction) Response {
	s.t.Helper()
	testkit.Eventually(s.t, "the answer to an interaction", func() bool {
		defer s.lock()()
		return in.response != nil
	})
	return *in.response
}

func (s *Server) sendInteraction(in *interaction, from Person, data Object) {
	defer s.lock()()
	id := s.newID()
	token := "token-" + id
	in.began = time.Now()
	s.interactions[token] = in
	event := Object{
		"id": id, "token": token, "type": in.kind, "application_id": BotID, "version": 1, "data": data,
		"channel_id": in.channel, "channel": s.channels[in.channel], "locale": from.Locale,
		"entitlements": []Object{}, "authorizing_integration_owners": Object{}, "app_permissions": "0",
	}
	if in.post != "" {
		event["message"] = s.messages[in.post]
	} else if in.fromMessage {
		answer := s.newMessage(botUser(), in.channel, "")
		answer["flags"] = ephemeralFlag
		event["message"] = answer
	}
	if in.channel == DM {
		event["user"] = from.user()
	} else {
		member := s.member(from)
		member["user"] = from.user()
		member["permissions"] = strconv.FormatInt(from.Permissions|ViewChannel, 10)
		event["member"] = member
		event["guild_id"] = s.channels[in.channel]["guild_id"]
		event["guild_locale"] = "en-US"
	}
	s.dispatch("INTERACTION_CREATE", event)
}

// commandData reads "name [subcommand] option:value …" against the registered
// commands. focused marks the options as being autocompleted.
func (s *Server) commandData(line string, focused bool) Object {
	s.t.Helper()
	words := strings.Fields(line)
	command, found := findCommand(s.registeredCommands(), words[0])
	if !found {
		s.t.Fatalf("/%s is not registered", words[0])
	}
	data := Object{"id": BotID, "type": chatInputCommand, "name": command.Name}
	arguments := words[1:]
	parent := data // The options go under the subcommand, if there is one.
	if len(arguments) > 0 {
		if sub, found := findCommand(command.Options, arguments[0]); found && sub.Type == subcommandOption {
			command = sub
			arguments = arguments[1:]
			parent = Object{"name": sub.Name, "type": subcommandOption}
			data["options"] = []Object{parent}
		}
	}
	options, files := s.optionsData(command, arguments, focused)
	parent["options"] = options
	if len(files) > 0 {
		data["resolved"] = Object{"attachments": files}
	}
	return data
}

// optionsData converts "option:value" words, and returns the uploads that they name.
func (s *Server) optionsData(command slashCommand, arguments []string, focused bool) (options []Object, files Object) {
	s.t.Helper()
	options = []Object{}
	files = Object{}
	for _, argument := range arguments {
		name, value, _ := strings.Cut(argument, ":")
		definition, found := findCommand(command.Options, name)
		if !found {
			s.t.Fatalf("/%s has no option %s", command.Name, name)
		}
		option := Object{"name": name, "type": definition.Type, "value": value}
		switch definition.Type {
		case booleanOption:
			option["value"] = value == "true"
		case attachmentOption:
			s.mu.Lock()
			file := withPlainFilename(s.attachment(value))
			s.mu.Unlock()
			option["value"] = file["id"]
			files[file["id"].(string)] = file
		}
		if focused {
			option["focused"] = true
		}
		options = append(options, option)
	}
	return options, files
}

func (s *Server) registeredCommands() []slashCommand {
	defer s.lock()()
	var commands []slashCommand
	json.Unmarshal(s.commands, &commands)
	return commands
}

func findCommand(commands []slashCommand, name string) (slashCommand, bool) {
	i := slices.IndexFunc(commands, func(c slashCommand) bool { return c.Name == name })
	if i < 0 {
		return slashCommand{}, false
	}
	return commands[i], true
}

// UserInstallCommands lists the commands that a member who adds the application to their
// own account can run anywhere. A command that names no integration types is among them.
func (s *Server) UserInstallCommands() (names []string) {
	for _, command := range s.registeredCommands() {
		if command.IntegrationTypes == nil || slices.Contains(command.IntegrationTypes, userInstall) {
			names = append(names, command.Name)
		}
	}
	return names
}

// Command runs a slash command, written as "name option:value …".
func (s *Server) Command(from Person, channel, line string) Response {
	s.t.Helper()
	return s.interact(from, channel, commandInteraction, false, s.commandData(line, false))
}

// Complete asks for suggestions for a command's one option.
func (s *Server) Complete(from Person, channel, line string) Response {
	s.t.Helper()
	return s.interact(from, channel, autocompleteInteraction, false, s.commandData(line, true))
}

// Press uses a button, or picks values from a menu.
func (s *Server) Press(from Person, channel string, c Component, values ...string) Response {
	s.t.Helper()
	data := Object{"custom_id": c.CustomID, "component_type": cmp.Or(c.Type, buttonComponent), "values": values}
	return s.interact(from, channel, componentInteraction, true, data)
}

// Submit sends a modal with its first inputs replaced by the texts.
func (s *Server) Submit(from Person, channel string, modal Response, texts ...string) Response {
	s.t.Helper()
	var rows []Object
	for i, input := range modal.Controls() {
		if i < len(texts) {
			input.Value = texts[i]
		}
		filled := Object{"type": inputComponent, "custom_id": input.CustomID, "value": input.Value}
		rows = append(rows, Object{"type": rowComponent, "components": []Object{filled}})
	}
	return s.interact(from, channel, modalInteraction, modal.fromMessage, Object{"custom_id": modal.CustomID, "components": rows})
}
