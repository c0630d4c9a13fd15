package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
	"omen/store"
)

// placeOf describes a channel to the agent. It first asks Discord about a channel
// that no event has announced, such as a thread back from the archive.
func (b *bot) placeOf(ctx context.Context, guild, id string) agent.Place {
	if guild != "" && b.directory.channel(id).ID == "" {
		b.fetchChannel(ctx, id)
	}
	where := store.Place{Channel: id, Server: guild}
	if c := b.directory.channel(id); c.isThread() {
		where.Parent = c.Parent
		where.Private = c.Type == discordgo.ChannelTypeGuildPrivateThread
	}
	return b.describePlace(where)
}

// fetchChannel adds a channel to the directory. A channel that cannot be fetched
// or read stays unknown, and counts as a plain channel.
func (b *bot) fetchChannel(ctx context.Context, id string) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var data json.RawMessage
	if err := b.rest.do(ctx, call{method: http.MethodGet, path: "/channels/" + id, result: &data}); err == nil {
		b.directory.update("CHANNEL_CREATE", data)
	}
}

func (b *bot) describePlace(where store.Place) agent.Place {
	return agent.Place{
		Place:    where,
		Category: b.directory.channel(cmp.Or(where.Parent, where.Channel)).Parent,
		Lang:     cmp.Or(b.directory.lang(where.Server), b.Lang),
		IsPublic: b.directory.isPublic,
	}
}

// IsAgeRestricted tells the agent where personas marked NSFW may speak. A thread follows its
// parent. A DM, or a channel that Discord has not described, is not age-restricted.
func (b *bot) IsAgeRestricted(where store.Place) bool {
	return b.directory.channel(cmp.Or(where.Parent, where.Channel)).NSFW
}

// NameOf tells the Studio what a server or a channel is called.
func (b *bot) NameOf(id string) string {
	return cmp.Or(b.directory.guildName(id), b.directory.channel(id).Name)
}

// Locate implements agent.Venue. It reports false before Discord has described the bot and the
// server, where the bot may not send, and for the terminal's channels, whose ids are not numbers.
func (b *bot) Locate(ctx context.Context, where store.Place) (agent.Place, agent.Audience, bool) {
	isDescribed := b.application.Load() != nil && (where.Server == "" || b.directory.isDescribed(where.Server))
	if !isDescribed || idNumber(where.Channel) == 0 {
		return agent.Place{}, nil, false
	}
	if where.Parent != "" && b.directory.channel(where.Channel).ID == "" {
		b.fetchChannel(ctx, where.Channel) // The thread may have been archived since, and locked too.
	}
	place := b.agent.InChosenLanguage(ctx, b.describePlace(where))
	return place, audience{bot: b, place: where, asReply: where.Server != ""}, b.directory.maySend(where)
}
