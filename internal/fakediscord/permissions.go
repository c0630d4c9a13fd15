package fakediscord

import (
	"slices"
	"strconv"
	"time"
)

// This file has what the bot may do in each channel.

// Permission bits.
const (
	Administrator  = 1 << 3
	ManageChannels = 1 << 4
	ManageServer   = 1 << 5
	AddReactions   = 1 << 6
	ViewChannel    = 1 << 10
	SendMessages   = 1 << 11
	ManageMessages = 1 << 13
	AttachFiles    = 1 << 15
	ReadHistory    = 1 << 16
	ManageWebhooks = 1 << 29
	ManageThreads  = 1 << 34
	SendInThreads  = 1 << 38

	SendVoiceMessages = 1 << 46

	// Invited is what the bot's role has at first. Webhooks also need Faults.Webhooks.
	Invited = ViewChannel | SendMessages | SendInThreads | ReadHistory | AddReactions | ManageWebhooks | AttachFiles | SendVoiceMessages
)

// Overwrite changes the permissions of a role or of the bot in one channel. The id of
// @everyone is Guild.
type Overwrite struct {
	ID          string
	Allow, Deny int64
}

func overwritesOnWire(overwrites []Overwrite) []Object {
	wire := []Object{}
	for _, o := range overwrites {
		kind := 0
		if o.ID == BotID {
			kind = 1
		}
		wire = append(wire, Object{"id": o.ID, "type": kind, "allow": strconv.FormatInt(o.Allow, 10), "deny": strconv.FormatInt(o.Deny, 10)})
	}
	return wire
}

// SetOverwrites replaces a channel's overwrites, which its threads follow.
func (s *Server) SetOverwrites(channel string, overwrites ...Overwrite) {
	defer s.lock()()
	s.channels[channel]["permission_overwrites"] = overwritesOnWire(overwrites)
	s.dispatch("CHANNEL_UPDATE", s.channels[channel])
}

// SetBotPermissions replaces the permissions of the bot's own role.
func (s *Server) SetBotPermissions(permissions int64) {
	defer s.lock()()
	s.botPermissions = permissions
	s.dispatch("GUILD_ROLE_UPDATE", Object{"guild_id": Guild, "role": s.botRole()})
}

// SetRoles replaces the roles of a member, or of the bot.
func (s *Server) SetRoles(user string, roles ...string) {
	defer s.lock()()
	s.roles[user] = roles
	if user == BotID { // Without a privileged intent, a bot hears only of its own roles.
		s.announceBotMember()
	}
}

func (s *Server) announceBotMember() {
	member := s.botMember()
	member["guild_id"] = Guild
	s.dispatch("GUILD_MEMBER_UPDATE", member)
}

func (s *Server) botRole() Object {
	return Object{
		"id": BotRole, "name": "Omen", "permissions": strconv.FormatInt(s.botPermissions, 10),
		"managed": true, "tags": Object{"bot_id": BotID},
	}
}

func (s *Server) botMember() Object {
	member := s.member(Person{ID: BotID})
	member["user"] = botUser()
	if !s.timeoutEnds.IsZero() {
		member["communication_disabled_until"] = s.timeoutEnds.UTC().Format("2006-01-02T15:04:05.000000-07:00")
	}
	return member
}

// may reports whether the bot has a permission in a channel. In a DM it has them all.
func (s *Server) may(channel string, permission int64) bool {
	c := s.channels[channel]
	if c["thread_metadata"] != nil {
		c = s.channels[c["parent_id"].(string)]
	}
	guild, isInGuild := c["guild_id"].(string)
	if !isInGuild || s.botPermissions&Administrator != 0 {
		return true
	}
	granted := ViewChannel | s.botPermissions
	for _, ids := range [][]string{{guild}, s.roles[BotID], {BotID}} {
		var allow, deny int64
		for _, o := range c["permission_overwrites"].([]Object) {
			if slices.Contains(ids, o["id"].(string)) {
				allow |= bitsOf(o["allow"].(string))
				deny |= bitsOf(o["deny"].(string))
			}
		}
		granted = granted&^deny | allow
	}
	if time.Now().Before(s.timeoutEnds) {
		granted &= ViewChannel | ReadHistory
	}
	return granted&ViewChannel != 0 && granted&permission != 0
}

func bitsOf(number string) int64 {
	bits, _ := strconv.ParseInt(number, 10, 64)
	return bits
}

func (s *Server) maySend(channel string) bool {
	if s.threadIs(channel, "locked") && !s.may(channel, ManageThreads) {
		return false
	}
	if s.channels[channel]["thread_metadata"] != nil {
		return s.may(channel, SendInThreads)
	}
	return s.may(channel, SendMessages)
}

func (s *Server) mayReadHistory(channel string) bool {
	return !s.faults.NoHistory && s.may(channel, ReadHistory)
}
