package fakediscord

import (
	"maps"
	"path"
	"regexp"
	"strings"
)

// This file has what members do with messages and channels.

// Mention is the way to address the bot.
const Mention = "<@" + BotID + "> "

var mention = regexp.MustCompile(`<@(&?)!?(\d+)>`)

// mentionsIn returns the known users, and the ids of the roles, that a text mentions.
func (s *Server) mentionsIn(content string) (users []Object, roles []string) {
	users = []Object{}
	roles = []string{}
	for _, match := range mention.FindAllStringSubmatch(content, -1) {
		id := match[2]
		if match[1] == "&" {
			roles = append(roles, id)
		} else if id == BotID {
			users = append(users, botUser())
		}
		for _, p := range people {
			if p.ID == id {
				user := p.user()
				user["member"] = s.member(p)
				users = append(users, user)
			}
		}
	}
	return users, roles
}

func (s *Server) newMessage(author Object, channel, content string) Object {
	m := Object{
		"id": s.newID(), "type": 0, "channel_id": channel, "author": author, "content": content, "timestamp": now(),
		"edited_timestamp": nil, "tts": false, "pinned": false, "flags": 0, "mention_everyone": false,
		"attachments": []Object{}, "embeds": []Object{}, "components": []Object{},
	}
	m["mentions"], m["mention_roles"] = s.mentionsIn(content)
	if guild := s.channels[channel]["guild_id"]; guild != nil {
		m["guild_id"] = guild
	}
	return m
}

// keep adds a message to its channel's history.
func (s *Server) keep(m Object) {
	id := m["id"].(string)
	channel := m["channel_id"].(string)
	s.messages[id] = m
	s.history[channel] = append(s.history[channel], id)
	if c := s.channels[channel]; c != nil {
		c["last_message_id"] = id
	}
}

// asSeen returns a copy of a message, without what the Message Content intent guards
// if the bot lacks that.
func (s *Server) asSeen(m Object) Object {
	seen := maps.Clone(m)
	content, _ := m["content"].(string)
	author, _ := m["author"].(Object)
	isOpenToBot := m["guild_id"] == nil || author["id"] == BotID || strings.Contains(content, "<@"+BotID)
	if s.intents&messageContentIntent == 0 && !isOpenToBot {
		seen["content"] = ""
	}
	return seen
}

// Say posts a message, with any extra fields, and returns its id.
func (s *Server) Say(from Person, channel, content string, extra ...Object) string {
	defer s.lock()()
	m := s.newMessage(from.user(), channel, content)
	if m["guild_id"] != nil {
		m["member"] = s.member(from)
	}
	for _, fields := range extra {
		maps.Copy(m, fields)
	}
	s.keep(m)
	s.dispatch("MESSAGE_CREATE", s.asSeen(m))
	return m["id"].(string)
}

// ReplyTo returns the extra fields that make a message a reply.
func (s *Server) ReplyTo(id string) Object {
	defer s.lock()()
	m := s.messages[id]
	return Object{"type": replyMessage, "referenced_message": m, "message_reference": Object{"message_id": id, "channel_id": m["channel_id"]}}
}

// Replay sends a message's event again.
func (s *Server) Replay(id string) {
	defer s.lock()()
	s.dispatch("MESSAGE_CREATE", s.messages[id])
}

// Edit changes a member's message.
func (s *Server) Edit(id, content string) {
	defer s.lock()()
	s.edit(id, content)
}

func (s *Server) edit(id, content string) Object {
	m := s.messages[id]
	m["content"] = content
	m["mentions"], m["mention_roles"] = s.mentionsIn(content)
	m["edited_timestamp"] = now()
	s.dispatch("MESSAGE_UPDATE", s.asSeen(m))
	return m
}

// Update changes some fields of a message without marking it as edited, as happens
// when Discord adds a link's preview.
func (s *Server) Update(id string, fields Object) {
	defer s.lock()()
	maps.Copy(s.messages[id], fields)
	s.dispatch("MESSAGE_UPDATE", s.asSeen(s.messages[id]))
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

var notInFilenames = regexp.MustCompile(`[^\w.-]`)

// withPlainFilename drops other characters than ASCII from a filename, as Discord does, and
// gives the name that the file had as its title.
func withPlainFilename(file Object) Object {
	name := file["filename"].(string)
	if notInFilenames.MatchString(name) {
		file["filename"] = notInFilenames.ReplaceAllString(name, "")
		file["title"] = strings.TrimSuffix(name, path.Ext(name))
	}
	return file
}

func (s *Server) remove(id string) {
	m := s.messages[id]
	delete(s.messages, id)
	for _, p := range s.posts {
		if p.ID == id {
			p.Deleted = true
		}
	}
	s.dispatch("MESSAGE_DELETE", Object{"id": id, "channel_id": m["channel_id"], "guild_id": m["guild_id"]})
}

// Thread types.
const (
	PublicThread  = 11
	PrivateThread = 12
)

// NewThread opens a thread or forum post. A thread that is not announced is like
// a thread back from the archive.
func (s *Server) NewThread(parent string, kind int, announce bool) string {
	defer s.lock()()
	return s.openThread(s.newID(), parent, kind, announce)
}

// NewThreadOn opens a thread on a message. The thread has the message's id.
func (s *Server) NewThreadOn(message string) string {
	defer s.lock()()
	return s.openThread(message, s.messages[message]["channel_id"].(string), PublicThread, true)
}

func (s *Server) openThread(id, parent string, kind int, announce bool) string {
	s.channels[id] = Object{
		"id": id, "type": kind, "name": "thread", "guild_id": Guild, "parent_id": parent,
		"thread_metadata": Object{"archived": false, "locked": false, "auto_archive_duration": 60, "archive_timestamp": now()},
	}
	if announce {
		s.dispatch("THREAD_CREATE", s.channels[id])
	}
	return id
}

// ChangeChannel sets some fields of a channel or a thread, such as its name or its topic.
func (s *Server) ChangeChannel(id string, fields Object) {
	defer s.lock()()
	maps.Copy(s.channels[id], fields)
	if s.channels[id]["thread_metadata"] != nil {
		s.dispatch("THREAD_UPDATE", s.channels[id])
	} else {
		s.dispatch("CHANNEL_UPDATE", s.channels[id])
	}
}

// Vanish deletes a channel with no event, and has the bot learn of the server anew.
func (s *Server) Vanish(channel string) {
	defer s.lock()()
	delete(s.channels, channel)
	s.dispatch("GUILD_CREATE", s.guild(Guild))
}
