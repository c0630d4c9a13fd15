package turn

import (
	"context"
	"slices"

	"omen/agent/internal/chat"
	"omen/store"
)

// This file follows the deletion of messages from a channel.

// Deleted forgets messages that were deleted where they were posted. It also takes back the
// audio of replies, and the transcripts of voice messages, which their authors cannot delete.
func (d *Desk) Deleted(ctx context.Context, channel string, ids []string) error {
	d.Runner.Aloud.FollowDeletion(ctx, channel, ids)
	posts := d.transcriptPosts(ctx, channel, ids)
	err := d.Eraser.Erase(ctx, channel, store.Erasure{IDs: ids})
	if posts == nil {
		return err
	}
	session, _ := d.Runner.Store.Session(ctx, store.Place{Channel: channel}) // Without it, the channel is not found.
	if _, audience, isReachable := d.Locator.Locate(ctx, session.Place); isReachable {
		d.removeTranscript(ctx, audience, posts)
	}
	return err
}

// transcriptPosts ignores a failing store, which the erasure will report.
func (d *Desk) transcriptPosts(ctx context.Context, channel string, ids []string) (posts []string) {
	if !d.Ears.service.IsOn() {
		return nil
	}
	records, _ := d.Runner.Store.Parked(ctx, channel)
	for _, id := range ids {
		stored, _ := d.Runner.Store.Message(ctx, channel, id)
		records = append(records, stored)
	}
	for _, record := range records {
		if slices.Contains(ids, record.ID) {
			posts = append(posts, record.TranscriptPosts...)
		}
	}
	return posts
}

func (d *Desk) removeTranscript(ctx context.Context, audience chat.Audience, posts []string) {
	if err := audience.Remove(ctx, chat.Posted{IDs: posts}); err != nil && ctx.Err() == nil {
		d.Runner.Log.Warn("could not delete the transcript of a deleted voice message", "error", err)
	}
}
