package desk

import (
	"context"
	"slices"

	"omen/agent/internal/chat"
	"omen/store"
)

// This file follows the edits and deletions of messages.

// Deleted forgets messages that were deleted where they were posted. It also takes back the
// audio of replies, and the transcripts of voice messages, which their authors cannot delete.
func (d *Desk) Deleted(ctx context.Context, channel string, ids []string) error {
	d.Aloud.FollowDeletion(ctx, channel, ids)
	posts := d.transcriptPosts(ctx, channel, ids)
	err := d.Eraser.Erase(ctx, channel, store.Erasure{IDs: ids})
	if posts == nil {
		return err
	}
	session, _ := d.Store.Session(ctx, store.Place{Channel: channel}) // Without it, the channel is not found.
	if _, audience, isReachable := d.Locator.Locate(ctx, session.Place); isReachable {
		d.removeTranscript(ctx, audience, posts)
	}
	return err
}

// transcriptPosts ignores a failing store, which the erasure will report.
func (d *Desk) transcriptPosts(ctx context.Context, channel string, ids []string) (posts []string) {
	if !d.Transcriber.service.IsOn() {
		return nil
	}
	records, _ := d.Store.Parked(ctx, channel)
	for _, id := range ids {
		stored, _ := d.Store.Message(ctx, channel, id)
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
		d.Log.Warn("could not delete the transcript of a deleted voice message", "error", err)
	}
}

// Edit takes a message's new text. A message that has become an aside is forgotten, as if deleted.
func (d *Desk) Edit(ctx context.Context, channel string, edited chat.Message) error {
	if edited.Voice != nil { // A voice message cannot be edited, and the venue does not have its transcript.
		return nil
	}
	edited, hasWords := d.inCharacter(ctx, store.Place{Channel: channel}, edited)
	if !hasWords {
		return d.Eraser.Erase(ctx, channel, store.Erasure{IDs: []string{edited.ID}})
	}
	return d.Eraser.Edit(ctx, channel, edited)
}
