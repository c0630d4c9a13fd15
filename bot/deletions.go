package bot

import (
	"context"
	"errors"
	"net/http"
	"slices"
)

// This file has the agent forget the messages and channels that are deleted on Discord.

func (b *bot) onMessagesDeleted(ctx context.Context, e eventIDs) error {
	ids := e.IDs
	if e.ID != "" {
		ids = append(ids, e.ID)
	}
	b.originals.change(e.Channel, ids, func(o *original) {
		o.handled = true
		o.deleted = true
	})
	err := b.agent.Deleted(ctx, e.Channel, ids)
	for _, id := range ids {
		if b.directory.channel(id).isThread() { // Replies in a thread may repeat the message that it was opened on.
			err = errors.Join(err, b.agent.Deleted(ctx, id, []string{id}))
		}
	}
	return err
}

func (b *bot) onChannelDeleted(ctx context.Context, e eventIDs) error {
	return b.agent.ChannelDeleted(ctx, e.Guild, e.ID)
}

// forgetDeletedChannels erases the channels that were deleted while the bot was
// away. Erasing cannot be undone, so Discord is asked to confirm each deletion.
func (b *bot) forgetDeletedChannels(ctx context.Context, guild eventIDs) {
	stored, err := b.agent.Channels(ctx, guild.ID)
	for _, id := range stored {
		listed := slices.ContainsFunc(guild.Channels, func(c eventIDs) bool { return c.ID == id })
		if !listed && b.isChannelDeleted(ctx, id) {
			err = errors.Join(err, b.agent.ChannelDeleted(ctx, guild.ID, id))
		}
	}
	if err != nil && ctx.Err() == nil {
		b.Log.Error("could not erase a deleted channel", "error", err)
	}
}

func (b *bot) isChannelDeleted(ctx context.Context, id string) bool {
	err := b.rest.do(ctx, call{method: http.MethodGet, path: "/channels/" + id})
	return errorCode(err) == codeUnknownChannel
}
