package bot

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/bwmarrin/discordgo"

	"omen/internal/i18n"
)

// directory caches the little that the bot needs to know of servers and channels.
// discordgo's own cache would keep everything, behind shared pointers.
//
// The put and drop methods must be called inside change. The others take the lock.
type directory struct {
	mu       sync.RWMutex
	self     user
	guilds   map[string]guild
	channels map[string]channel
}

type guild struct {
	name string
	lang string
	// roles is nil for a server that READY has listed and Discord has yet to describe.
	roles map[string]role
	emoji emojiSet
	// self is the bot's own membership, or nil if Discord has not described it.
	self *member
	// channels lists the ids of the server's channels, and may include deleted ones.
	channels []string
}

type role struct {
	ID          string
	Name        string
	Permissions permissionSet
	Tags        struct {
		Bot string `json:"bot_id"`
	}
}

type channel struct {
	ID         string
	Type       discordgo.ChannelType
	Name       string
	Topic      string
	Guild      string `json:"guild_id"`
	Parent     string `json:"parent_id"` // a category, unless this is a thread
	NSFW       bool
	Overwrites []overwrite           `json:"permission_overwrites"`
	Thread     struct{ Locked bool } `json:"thread_metadata"`
	// lastSpeaker is the id of the member who last wrote in the channel.
	lastSpeaker string
}

func (c channel) isThread() bool { return (&discordgo.Channel{Type: c.Type}).IsThread() }

// holdsMessages is false for a forum, whose messages are all in its threads, and for a category.
func (c channel) holdsMessages() bool {
	isForum := c.Type == discordgo.ChannelTypeGuildForum || c.Type == discordgo.ChannelTypeGuildMedia
	return !isForum && c.Type != discordgo.ChannelTypeGuildCategory
}

// directoryEvent has the fields of all the events that concern the directory.
type directoryEvent struct {
	channel
	Unavailable bool
	Locale      string `json:"preferred_locale"`
	Features    []string
	Roles       []role
	Channels    []channel
	Threads     []channel
	Members     []member
	Emojis      []emojiInfo
	Role        role
	RoleID      string `json:"role_id"`
}

var directoryUpdates = map[string]func(*directory, directoryEvent){
	"GUILD_CREATE":        (*directory).putGuild,
	"GUILD_UPDATE":        (*directory).putGuild,
	"GUILD_DELETE":        (*directory).dropGuild,
	"GUILD_EMOJIS_UPDATE": (*directory).putEmoji,
	"GUILD_ROLE_CREATE":   (*directory).putRole,
	"GUILD_ROLE_UPDATE":   (*directory).putRole,
	"GUILD_ROLE_DELETE":   (*directory).dropRole,
	"CHANNEL_CREATE":      (*directory).putChannel,
	"CHANNEL_UPDATE":      (*directory).putChannel,
	"CHANNEL_DELETE":      (*directory).dropChannel,
	"THREAD_CREATE":       (*directory).putChannel,
	"THREAD_UPDATE":       (*directory).putChannel,
	"THREAD_DELETE":       (*directory).dropChannel,
	"THREAD_LIST_SYNC":    (*directory).putThreads,
}

// update applies a gateway event, if the event concerns the directory.
func (d *directory) update(kind string, data json.RawMessage) error {
	if kind == "GUILD_MEMBER_UPDATE" {
		return d.updateMember(data)
	}
	apply := directoryUpdates[kind]
	if apply == nil {
		return nil
	}
	var event directoryEvent
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	d.change(func() { apply(d, event) })
	return nil
}

// updateMember notes the bot's own roles. Its event does not fit directoryEvent, as its
// roles are only ids.
func (d *directory) updateMember(data json.RawMessage) error {
	var event struct {
		member
		Guild string `json:"guild_id"`
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	d.change(func() { d.putSelf(event.Guild, event.member) })
	return nil
}

// putSelf ignores any member but the bot.
func (d *directory) putSelf(guildID string, m member) {
	g, isKnown := d.guilds[guildID]
	if isKnown && m.User != nil && m.User.ID == d.self.ID {
		g.self = &member{Roles: m.Roles, TimeoutEnds: m.TimeoutEnds}
		d.guilds[guildID] = g
	}
}

// change runs apply under the write lock.
func (d *directory) change(apply func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.guilds == nil {
		d.guilds = map[string]guild{}
		d.channels = map[string]channel{}
	}
	apply()
}

func (d *directory) putGuild(e directoryEvent) {
	if e.Unavailable {
		return
	}
	g := guild{name: e.Name, roles: map[string]role{}, self: d.guilds[e.ID].self, channels: d.guilds[e.ID].channels}
	g.emoji = d.guilds[e.ID].emoji.replacedBy(e.Emojis)
	if slices.Contains(e.Features, "COMMUNITY") { // Any other server reports en-US, and cannot change that.
		g.lang = i18n.FromLocale(e.Locale)
	}
	for _, r := range e.Roles {
		g.roles[r.ID] = r
	}
	if e.Channels != nil {
		// The event lists every channel, so any other has been deleted.
		d.dropGuild(e)
		g.channels = nil
	}
	d.guilds[e.ID] = g
	d.putChannels(e.ID, append(e.Channels, e.Threads...))
	for _, m := range e.Members {
		d.putSelf(e.ID, m)
	}
}

func (d *directory) dropGuild(e directoryEvent) {
	if e.Unavailable {
		return // The server has an outage, and the bot is still a member.
	}
	for _, id := range d.guilds[e.ID].channels {
		delete(d.channels, id)
	}
	delete(d.guilds, e.ID)
}

func (d *directory) putRole(e directoryEvent) {
	if roles := d.guilds[e.Guild].roles; roles != nil {
		roles[e.Role.ID] = e.Role
	}
}

// dropRole also takes the role from the bot, as no other event need say so.
func (d *directory) dropRole(e directoryEvent) {
	g := d.guilds[e.Guild]
	delete(g.roles, e.RoleID)
	if g.self != nil {
		g.self.Roles = slices.DeleteFunc(g.self.Roles, func(id string) bool { return id == e.RoleID })
	}
}

func (d *directory) putChannels(guildID string, channels []channel) {
	g, guildKnown := d.guilds[guildID]
	for _, c := range channels {
		old, channelKnown := d.channels[c.ID]
		if guildKnown && !channelKnown {
			g.channels = append(g.channels, c.ID)
			d.guilds[guildID] = g
		}
		c.Guild = guildID
		c.Topic = shorten(c.Topic, keptTopic)
		c.lastSpeaker = old.lastSpeaker
		// Other members' overwrites are never read. The clone frees them.
		isOthers := func(o overwrite) bool { return o.Type == discordgo.PermissionOverwriteTypeMember && o.ID != d.self.ID }
		c.Overwrites = slices.Clone(slices.DeleteFunc(c.Overwrites, isOthers))
		d.channels[c.ID] = c
	}
}

func (d *directory) putThreads(e directoryEvent) { d.putChannels(e.Guild, e.Threads) }

func (d *directory) putChannel(e directoryEvent)  { d.putChannels(e.Guild, []channel{e.channel}) }
func (d *directory) dropChannel(e directoryEvent) { delete(d.channels, e.ID) }

// beginSession notes who the bot is, and which servers it is in.
func (d *directory) beginSession(self user, guilds []string) {
	d.change(func() {
		d.self = self
		for _, id := range guilds {
			if _, isKnown := d.guilds[id]; !isKnown {
				d.guilds[id] = guild{}
			}
		}
	})
}

func (d *directory) hasJoined(guild string) bool {
	d.mu.RLock()
	defer d.mu.RUnlock()
	_, isKnown := d.guilds[guild]
	return isKnown
}

// isDescribed reports whether a server's permissions and categories are known.
func (d *directory) isDescribed(guild string) bool {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.guilds[guild].roles != nil
}

func (d *directory) selfUser() user {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.self
}

func (d *directory) role(guild, id string) role {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.guilds[guild].roles[id]
}

func (d *directory) channel(id string) channel {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.channels[id]
}

func (d *directory) lastSpeaker(id string) string { return d.channel(id).lastSpeaker }

func (d *directory) setLastSpeaker(id, person string) {
	d.change(func() {
		if c, known := d.channels[id]; known {
			c.lastSpeaker = person
			d.channels[id] = c
		}
	})
}

func (d *directory) guildName(id string) string {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.guilds[id].name
}

func (d *directory) lang(guild string) string {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.guilds[guild].lang
}
