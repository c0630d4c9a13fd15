package fakediscord

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// This file has the default server's own emoji, and reactions.

// Emoji is one of the server's own.
type Emoji struct {
	ID, Name              string
	Animated, Unavailable bool
	// Roles, if any, are the only ones who may use it.
	Roles []string
}

// reaction has an emoji as the REST routes write it: Unicode, or name:id.
type reaction struct{ message, user, emoji string }

var unknownEmoji = &refusal{status: http.StatusBadRequest, Code: 10014, Message: "Unknown Emoji"}

// unicodeEmoji is near to Discord's list: a flag, a keycap, or pictures that are joined into one.
var unicodeEmoji = regexp.MustCompile(`^(?:[\x{1F1E6}-\x{1F1FF}]{2}|[0-9#*]\x{FE0F}?\x{20E3}|` +
	`(?:(?:^|\x{200D})(?:[\x{1F300}-\x{1FAFF}✅✊✋✨❌⭐❤]\x{FE0F}?|[\x{203C}-\x{3299}]\x{FE0F})[\x{1F3FB}-\x{1F3FF}]?)+)$`)

// SetEmoji replaces the default server's emoji.
func (s *Server) SetEmoji(emoji ...Emoji) {
	defer s.lock()()
	s.emoji = emoji
	s.dispatch("GUILD_EMOJIS_UPDATE", Object{"guild_id": Guild, "emojis": s.emojiOf(Guild)})
}

func (s *Server) emojiOf(guild string) []Object {
	wire := []Object{}
	if guild != Guild {
		return wire
	}
	for _, e := range s.emoji {
		wire = append(wire, Object{
			"id": e.ID, "name": e.Name, "animated": e.Animated, "available": !e.Unavailable,
			"roles": append([]string{}, e.Roles...), "require_colons": true, "managed": false,
		})
	}
	return wire
}

// React adds a member's reaction. The emoji is Unicode, or name:id.
func (s *Server) React(from Person, message, emoji string) {
	defer s.lock()()
	s.addReaction(from, reaction{message, from.ID, emoji})
}

// Unreact removes a member's reaction.
func (s *Server) Unreact(from Person, message, emoji string) {
	defer s.lock()()
	s.removeReaction(reaction{message, from.ID, emoji})
}

// ClearReactions removes all of a message's reactions, as a moderator can.
func (s *Server) ClearReactions(message string) {
	defer s.lock()()
	s.reactions = slices.DeleteFunc(s.reactions, func(r reaction) bool { return r.message == message })
	s.dispatch("MESSAGE_REACTION_REMOVE_ALL", s.whereIs(message))
}

// BotReactions returns the emoji that the bot has on a message.
func (s *Server) BotReactions(message string) (emoji []string) {
	defer s.lock()()
	for _, r := range s.reactions {
		if r.message == message && r.user == BotID {
			emoji = append(emoji, r.emoji)
		}
	}
	return emoji
}

func (s *Server) whereIs(message string) Object {
	m := s.messages[message]
	event := Object{"message_id": message, "channel_id": m["channel_id"]}
	if m["guild_id"] != nil {
		event["guild_id"] = m["guild_id"]
	}
	return event
}

func (s *Server) reactionEvent(r reaction) Object {
	emoji := Object{"id": nil, "name": r.emoji}
	if name, id, isCustom := strings.Cut(r.emoji, ":"); isCustom {
		emoji = Object{"id": id, "name": name}
	}
	event := s.whereIs(r.message)
	maps.Copy(event, Object{"user_id": r.user, "emoji": emoji, "burst": false, "type": 0})
	return event
}

func (s *Server) addReaction(from Person, r reaction) {
	if slices.Contains(s.reactions, r) {
		return
	}
	s.reactions = append(s.reactions, r)
	event := s.reactionEvent(r)
	if event["guild_id"] != nil {
		member := s.member(from)
		member["user"] = from.user()
		event["member"] = member
	}
	s.dispatch("MESSAGE_REACTION_ADD", event)
}

func (s *Server) removeReaction(r reaction) {
	if i := slices.Index(s.reactions, r); i >= 0 {
		s.reactions = slices.Delete(s.reactions, i, i+1)
		s.dispatch("MESSAGE_REACTION_REMOVE", s.reactionEvent(r))
	}
}

// ownReaction reads the reaction that a request names.
func (s *Server) ownReaction(x exchange) (reaction, *refusal) {
	r := reaction{x.PathValue("id"), BotID, x.PathValue("emoji")}
	isUsable := func(e Emoji) bool {
		hasRole := slices.ContainsFunc(e.Roles, func(role string) bool { return slices.Contains(s.roles[BotID], role) })
		return e.Name+":"+e.ID == r.emoji && !e.Unavailable && (e.Roles == nil || hasRole)
	}
	switch {
	case s.messages[r.message]["channel_id"] != x.PathValue("channel"):
		return r, unknownMessage
	case !unicodeEmoji.MatchString(r.emoji) && !slices.ContainsFunc(s.emoji, isUsable):
		return r, unknownEmoji
	}
	return r, nil
}

// putReaction needs Add Reactions only for the first reaction with an emoji.
func (s *Server) putReaction(x exchange) (any, *refusal) {
	r, refused := s.ownReaction(x)
	if refused != nil {
		return nil, refused
	}
	channel := x.PathValue("channel")
	isFirst := !slices.ContainsFunc(s.reactions, func(other reaction) bool { return other.message == r.message && other.emoji == r.emoji })
	if !s.mayReadHistory(channel) || isFirst && !s.may(channel, AddReactions) {
		return nil, missingPermissions
	}
	s.addReaction(Person{ID: BotID, Name: "Omen"}, r)
	return nil, nil
}

func (s *Server) deleteReaction(x exchange) (any, *refusal) {
	r, refused := s.ownReaction(x)
	if refused == nil {
		s.removeReaction(r)
	}
	return nil, refused
}

// isSubscribed reports whether the bot has the intent for an event about reactions or emoji.
func (s *Server) isSubscribed(event, guild string) bool {
	isReaction := strings.HasPrefix(event, "MESSAGE_REACTION_")
	switch {
	case isReaction && guild == "":
		return s.intents&dmReactionsIntent != 0
	case isReaction:
		return s.intents&guildReactionsIntent != 0
	case event == "GUILD_EMOJIS_UPDATE":
		return s.intents&expressionsIntent != 0
	}
	return true
}
