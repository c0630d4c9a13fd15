package fakediscord

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"omen/internal/testkit"
)

// This file has what members do.

// Mention is the way to address the bot.
const Mention = "<@" + BotID + "> "

var mention = regexp.MustCompile(`<@(&?)!?(\d+)>`)

func (s *Server) newMessage(author Object, channel, content string) Object {
	m := Object{
		"id": s.newID(), "type": 0, "channel_id": channel, "author": author, "content": content, "timestamp": now(),
		"edited_timestamp": nil, "tts": false, "pinned": false, "flags": 0, "mention_everyone": false,
		"attachments": []Object{}, "embeds": []Object{}, "components": []Object{},
	}
	users, roles := []Object{}, []string{}
	for _, match := range mention.FindAllStringSubmatch(content, -1) {
		if match[1] == "&" {
			roles = append(roles, match[2])
		} else if match[2] == BotID {
			users = append(users, botUser())
		}
		for _, p := range []Person{Aki, Haru, Admin} {
			if p.ID == match[2] {
				users = append(users, p.user())
				users[len(users)-1]["member"] = p.member()
			}
		}
	}
	m["mentions"], m["mention_roles"] = users, roles
	if guild := s.channels[channel]["guild_id"]; guild != nil {
		m["guild_id"] = guild
	}
	s.messages[m["id"].(string)] = m
	return m
}

// Say posts a message, with any extra fields, and returns its id.
func (s *Server) Say(from Person, channel, content string, extra ...Object) string {
	defer s.lock()()
	m := s.newMessage(from.user(), channel, content)
	if m["guild_id"] != nil {
		m["member"] = from.member()
	}
	for _, fields := range extra {
		maps.Copy(m, fields)
	}
	seen := maps.Clone(m)
	if s.intents&messageContentIntent == 0 && m["guild_id"] != nil && !strings.Contains(content, "<@"+BotID) {
		seen["content"] = ""
	}
	s.dispatch("MESSAGE_CREATE", seen)
	return m["id"].(string)
}

// ReplyTo returns the extra fields that make a message a reply.
func (s *Server) ReplyTo(id string) Object {
	defer s.lock()()
	m := s.messages[id]
	return Object{"type": 19, "referenced_message": m, "message_reference": Object{"message_id": id, "channel_id": m["channel_id"]}}
}

// Replay sends a message's event again.
func (s *Server) Replay(id string) {
	defer s.lock()()
	s.dispatch("MESSAGE_CREATE", s.messages[id])
}

// Edit changes a member's message.
func (s *Server) Edit(id, content string) {
	defer s.lock()()
	m := s.messages[id]
	m["content"], m["edited_timestamp"] = content, now()
	s.dispatch("MESSAGE_UPDATE", m)
}

// Delete removes a message.
func (s *Server) Delete(id string) {
	defer s.lock()()
	s.remove(id)
}

// Upload returns an attachment, which the server then serves.
func (s *Server) Upload(name string, data []byte) Object {
	defer s.lock()()
	s.files[name] = data
	return s.attachment(name)
}

func (s *Server) attachment(name string) Object {
	return Object{"id": s.newID(), "filename": name, "size": len(s.files[name]), "url": strings.TrimSuffix(s.URL, "/api") + "/files/" + name}
}

func (s *Server) remove(id string) {
	m := s.messages[id]
	delete(s.messages, id)
	for _, p := range s.posts {
		p.Deleted = p.Deleted || p.ID == id
	}
	s.dispatch("MESSAGE_DELETE", Object{"id": id, "channel_id": m["channel_id"], "guild_id": m["guild_id"]})
}

// Thread types.
const (
	PublicThread  = 11
	PrivateThread = 12
)

// NewThread opens a thread or forum post. One that is not announced is like a
// thread back from the archive.
func (s *Server) NewThread(parent string, kind int, announce bool) string {
	defer s.lock()()
	id := s.newID()
	s.channels[id] = Object{
		"id": id, "type": kind, "name": "thread", "guild_id": Guild, "parent_id": parent,
		"thread_metadata": Object{"archived": false, "locked": false, "auto_archive_duration": 60, "archive_timestamp": now()},
	}
	if announce {
		s.dispatch("THREAD_CREATE", s.channels[id])
	}
	return id
}

// Vanish deletes a channel with no event, and has the bot learn of the server anew.
func (s *Server) Vanish(channel string) {
	defer s.lock()()
	delete(s.channels, channel)
	s.dispatch("GUILD_CREATE", s.guild(Guild))
}

// Component is a button, menu or text input, or a row of them.
type Component struct {
	Type, Style int
	Label       string
	Value       string
	Placeholder string
	CustomID    string `json:"custom_id"`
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
	// A modal has these.
	CustomID string `json:"custom_id"`
	Title    string
	// fromMessage marks a modal that a component opened.
	fromMessage bool
}

// Private reports whether only the asker sees the response.
func (r Response) Private() bool { return r.Flags&64 != 0 }

// Controls returns the components of all rows.
func (r Response) Controls() (all []Component) {
	for _, row := range r.Components {
		all = append(all, row.Components...)
	}
	return all
}

// use is one interaction.
type use struct {
	kind        int
	channel     string
	began       time.Time
	fromMessage bool
	answered    bool
	response    *Response // set once it is final
}

func (s *Server) interact(from Person, channel string, kind int, fromMessage bool, data Object) Response {
	s.t.Helper()
	s.mu.Lock()
	id, u := s.newID(), &use{kind: kind, channel: channel, began: time.Now(), fromMessage: fromMessage}
	s.uses["token-"+id] = u
	event := Object{
		"id": id, "token": "token-" + id, "type": kind, "application_id": BotID, "version": 1, "data": data,
		"channel_id": channel, "channel": s.channels[channel], "locale": from.Locale,
		"entitlements": []Object{}, "authorizing_integration_owners": Object{}, "app_permissions": "0",
	}
	if fromMessage {
		event["message"] = s.newMessage(botUser(), channel, "")
	}
	if channel == DM {
		event["user"] = from.user()
	} else {
		member := from.member()
		member["user"], member["permissions"] = from.user(), strconv.FormatInt(from.Permissions|viewChannel, 10)
		event["member"], event["guild_id"], event["guild_locale"] = member, s.channels[channel]["guild_id"], "en-US"
	}
	s.dispatch("INTERACTION_CREATE", event)
	s.mu.Unlock()
	testkit.Eventually(s.t, "the answer to an interaction", func() bool {
		defer s.lock()()
		return u.response != nil
	})
	return *u.response
}

// commandData reads "name option:value …" against the registered commands.
func (s *Server) commandData(line string, focused bool) Object {
	s.t.Helper()
	words := strings.Fields(line)
	var commands []slashCommand
	s.mu.Lock()
	json.Unmarshal(s.commands, &commands)
	s.mu.Unlock()
	i := slices.IndexFunc(commands, func(c slashCommand) bool { return c.Name == words[0] })
	if i < 0 {
		s.t.Fatalf("/%s is not registered", words[0])
	}
	data, command := Object{"id": BotID, "type": 1, "name": words[0]}, commands[i]
	holder, files := data, Object{}
	if j := slices.IndexFunc(command.Options, func(o slashCommand) bool { return o.Type == 1 && o.Name == words[1] }); j >= 0 {
		command, words, holder = command.Options[j], words[1:], Object{"name": words[1], "type": 1}
		data["options"] = []Object{holder}
	}
	options := []Object{}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, ":")
		j := slices.IndexFunc(command.Options, func(o slashCommand) bool { return o.Name == name })
		if j < 0 {
			s.t.Fatalf("/%s has no option %s", words[0], name)
		}
		option := Object{"name": name, "type": command.Options[j].Type, "value": value}
		switch option["type"] {
		case 5:
			option["value"] = value == "true"
		case 11: // the value names an upload
			s.mu.Lock()
			file := s.attachment(value)
			s.mu.Unlock()
			option["value"], files[file["id"].(string)], data["resolved"] = file["id"], file, Object{"attachments": files}
		}
		if focused {
			option["focused"] = true
		}
		options = append(options, option)
	}
	holder["options"] = options
	return data
}

// Command runs a slash command, written as "name option:value …".
func (s *Server) Command(from Person, channel, line string) Response {
	s.t.Helper()
	return s.interact(from, channel, 2, false, s.commandData(line, false))
}

// Complete asks for suggestions for a command's one option.
func (s *Server) Complete(from Person, channel, line string) Response {
	s.t.Helper()
	return s.interact(from, channel, 4, false, s.commandData(line, true))
}

// Press uses a button, or picks values from a menu.
func (s *Server) Press(from Person, channel string, c Component, values ...string) Response {
	s.t.Helper()
	return s.interact(from, channel, 3, true, Object{"custom_id": c.CustomID, "component_type": cmp.Or(c.Type, 2), "values": values})
}

// Submit sends a modal with its first inputs replaced by the texts.
func (s *Server) Submit(from Person, channel string, modal Response, texts ...string) Response {
	s.t.Helper()
	var rows []Object
	for i, input := range modal.Controls() {
		if i < len(texts) {
			input.Value = texts[i]
		}
		rows = append(rows, Object{"type": 1, "components": []Object{{"type": 4, "custom_id": input.CustomID, "value": input.Value}}})
	}
	return s.interact(from, channel, 5, modal.fromMessage, Object{"custom_id": modal.CustomID, "components": rows})
}
