package bot

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"omen/store"
)

// This file works out what the bot, and what everyone, may do in a channel.

// sendRemedy says how to let the bot post in a channel.
const sendRemedy = "give the bot View Channel, Send Messages and Send Messages in Threads there, and unlock a locked thread"

var errSilenced = errors.New("the bot may not send messages in the channel")

// permissionSet is a set of permissions, which Discord writes as a number in a string.
type permissionSet int64

const allPermissions permissionSet = -1

// UnmarshalJSON grants no permission if the number cannot be read.
func (p *permissionSet) UnmarshalJSON(data []byte) error {
	n, _ := strconv.ParseInt(strings.Trim(string(data), `"`), 10, 64)
	*p = permissionSet(n)
	return nil
}

func (p permissionSet) has(wanted permissionSet) bool { return p&wanted == wanted }

// overwrite changes the permissions of a role or a member in one channel.
type overwrite struct {
	ID          string
	Type        discordgo.PermissionOverwriteType
	Allow, Deny permissionSet
}

// overwritten applies those of a channel's overwrites that have one of the ids. Among
// them, allowing wins.
func (p permissionSet) overwritten(c channel, ids ...string) permissionSet {
	var allow, deny permissionSet
	for _, o := range c.Overwrites {
		if slices.Contains(ids, o.ID) {
			allow |= o.Allow
			deny |= o.Deny
		}
	}
	return p&^deny | allow
}

// isPublic reports whether @everyone can view a channel. An unknown or
// age-restricted channel is not public. For a thread, ask about its parent.
func (d *directory) isPublic(id string) bool {
	d.mu.RLock()
	defer d.mu.RUnlock()
	c := d.channels[id]
	everyone := c.Guild // The @everyone role has the server's id.
	granted := d.guilds[c.Guild].roles[everyone].Permissions.overwritten(c, everyone)
	return granted.has(discordgo.PermissionViewChannel) && !c.NSFW && !c.isThread()
}

// ownPermissions returns the bot's permissions in a channel, or in a thread's parent. What
// the directory does not know counts as allowed, and is left for Discord to refuse.
func (d *directory) ownPermissions(id string) permissionSet {
	d.mu.RLock()
	defer d.mu.RUnlock()
	c := d.channels[id]
	if c.isThread() {
		c = d.channels[c.Parent]
	}
	g := d.guilds[c.Guild]
	if g.self == nil {
		return allPermissions.overwritten(c, c.Guild).overwritten(c, g.managedRole(d.self.ID)).overwritten(c, d.self.ID)
	}
	granted := g.roles[c.Guild].Permissions
	for _, role := range g.self.Roles {
		granted |= g.roles[role].Permissions
	}
	if granted.has(discordgo.PermissionAdministrator) {
		return allPermissions
	}
	granted = granted.overwritten(c, c.Guild).overwritten(c, g.self.Roles...).overwritten(c, d.self.ID)
	if isTimedOut := parseTime(g.self.TimeoutEnds).After(time.Now()); isTimedOut {
		granted &= discordgo.PermissionViewChannel | discordgo.PermissionReadMessageHistory
	}
	return granted
}

// managedRole returns the id of the role that Discord made for a bot, or "".
func (g guild) managedRole(bot string) string {
	for id, r := range g.roles {
		if r.Tags.Bot == bot {
			return id
		}
	}
	return ""
}

// maySend reports whether the bot may post in a channel. Discord lets a webhook post
// regardless, so the bot has to keep to this itself.
func (d *directory) maySend(place store.Place) bool {
	if place.Parent == "" {
		return d.ownPermissions(place.Channel).has(discordgo.PermissionViewChannel | discordgo.PermissionSendMessages)
	}
	needed := permissionSet(discordgo.PermissionViewChannel | discordgo.PermissionSendMessagesInThreads)
	if d.channel(place.Channel).Thread.Locked {
		needed |= discordgo.PermissionManageThreads
	}
	return d.ownPermissions(place.Parent).has(needed)
}

func (d *directory) mayReadHistory(id string) bool {
	return d.ownPermissions(id).has(discordgo.PermissionViewChannel | discordgo.PermissionReadMessageHistory)
}
