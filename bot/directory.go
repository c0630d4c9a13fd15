package bot

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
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
	lang  string
	roles map[string]role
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
	Guild      string `json:"guild_id"`
	Parent     string `json:"parent_id"` // a category, unless this is a thread
	NSFW       bool
	Overwrites []overwrite `json:"permission_overwrites"`
	// lastSpeaker is the id of the member who last wrote in the channel.
	lastSpeaker string
}

type overwrite struct {
	ID          string
	Allow, Deny permissionSet
}

// permissionSet is a set of permissions, which Discord writes as a number in a string.
type permissionSet int64

// UnmarshalJSON grants no permission if the number cannot be read.
func (p *permissionSet) UnmarshalJSON(data []byte) error {
	n, _ := strconv.ParseInt(strings.Trim(string(data), `"`), 10, 64)
	*p = permissionSet(n)
	return nil
}

func (c channel) isThread() bool { return (&discordgo.Channel{Type: c.Type}).IsThread() }

// directoryEvent has the fields of all the events that concern the directory.
type directoryEvent struct {
	channel
	Unavailable bool
	Locale      string `json:"preferred_locale"`
	Roles       []role
	Channels    []channel
	Threads     []channel
	Role        role
	RoleID      string `json:"role_id"`
}

var directoryUpdates = map[string]func(*directory, directoryEvent){
	"GUILD_CREATE":      (*directory).putGuild,
	"GUILD_UPDATE":      (*directory).putGuild,
	"GUILD_DELETE":      (*directory).dropGuild,
	"GUILD_ROLE_CREATE": (*directory).putRole,
	"GUILD_ROLE_UPDATE": (*directory).putRole,
	"GUILD_ROLE_DELETE": (*directory).dropRole,
	"CHANNEL_CREATE":    (*directory).putChannel,
	"CHANNEL_UPDATE":    (*directory).putChannel,
	"CHANNEL_DELETE":    (*directory).dropChannel,
	"THREAD_CREATE":     (*directory).putChannel,
	"THREAD_UPDATE":     (*directory).putChannel,
	"THREAD_DELETE":     (*directory).dropChannel,
	"THREAD_LIST_SYNC":  (*directory).putThreads,
}

// update applies a gateway event, if the event concerns the directory.
func (d *directory) update(kind string, data json.RawMessage) error {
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
	g := guild{roles: map[string]role{}, channels: d.guilds[e.ID].channels}
	if e.Locale != "" {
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

func (d *directory) dropRole(e directoryEvent) { delete(d.guilds[e.Guild].roles, e.RoleID) }

func (d *directory) putChannels(guildID string, channels []channel) {
	g, guildKnown := d.guilds[guildID]
	for _, c := range channels {
		old, channelKnown := d.channels[c.ID]
		if guildKnown && !channelKnown {
			g.channels = append(g.channels, c.ID)
			d.guilds[guildID] = g
		}
		c.Guild = guildID
		c.lastSpeaker = old.lastSpeaker
		// Only @everyone's overwrite is ever read. The clone frees the others, of
		// which a large bot has a great many.
		everyones := slices.DeleteFunc(c.Overwrites, func(o overwrite) bool { return o.ID != guildID })
		c.Overwrites = slices.Clone(everyones)
		d.channels[c.ID] = c
	}
}

func (d *directory) putThreads(e directoryEvent) { d.putChannels(e.Guild, e.Threads) }

func (d *directory) putChannel(e directoryEvent)  { d.putChannels(e.Guild, []channel{e.channel}) }
func (d *directory) dropChannel(e directoryEvent) { delete(d.channels, e.ID) }

func (d *directory) setSelf(self user) { d.change(func() { d.self = self }) }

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

func (d *directory) lang(guild string) string {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.guilds[guild].lang
}

// isPublic reports whether @everyone can view a channel. An unknown or
// age-restricted channel is not public. For a thread, ask about its parent.
func (d *directory) isPublic(id string) bool {
	d.mu.RLock()
	defer d.mu.RUnlock()
	c := d.channels[id]
	granted := d.guilds[c.Guild].roles[c.Guild].Permissions // The @everyone role has the server's id.
	for _, overwrite := range c.Overwrites {
		if overwrite.ID == c.Guild {
			granted = granted&^overwrite.Deny | overwrite.Allow
		}
	}
	return granted&discordgo.PermissionViewChannel != 0 && !c.NSFW && !c.isThread()
}
