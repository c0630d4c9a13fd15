package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
	"omen/store"
)

// placeOf asks Discord about a channel that no event has announced, such as a
// thread back from the archive.
func (b *bot) placeOf(ctx context.Context, guild, id string) agent.Place {
	if guild != "" && b.directory.channel(id).ID == "" {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		var found json.RawMessage
		if b.rest.do(ctx, call{method: http.MethodGet, path: "/channels/" + id, answer: &found}) == nil {
			b.directory.update("CHANNEL_CREATE", found) // if unreadable, it counts as a plain channel
		}
	}
	where := store.Place{Channel: id, Server: guild}
	if c := b.directory.channel(id); c.isThread() {
		where.Parent, where.Private = c.Parent, c.Type == discordgo.ChannelTypeGuildPrivateThread
	}
	return b.describe(where)
}

func (b *bot) describe(where store.Place) agent.Place {
	return agent.Place{
		Place: where, Category: b.directory.channel(cmp.Or(where.Parent, where.Channel)).Parent,
		Lang: cmp.Or(b.directory.lang(where.Server), b.Lang), IsPublic: b.directory.isPublic,
	}
}

// Locate implements agent.Venue. It passes over the terminal's channels.
func (b *bot) Locate(_ context.Context, where store.Place) (agent.Place, agent.Audience, bool) {
	_, err := strconv.ParseUint(where.Channel, 10, 64)
	return b.describe(where), audience{bot: b, place: where, refers: where.Server != ""}, err == nil && b.application.Load() != nil
}
