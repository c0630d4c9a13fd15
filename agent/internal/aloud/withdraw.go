package aloud

import (
	"context"
	"errors"
	"slices"

	"omen/agent/internal/chat"
	"omen/store"
)

// This file keeps audio from outlasting the words that it reads.

func (job *reading) withdraw() {
	job.recording.Lock()
	defer job.recording.Unlock()
	job.cancel(errWithdrawn)
}

// Review must follow each erasure in a channel. It stops the readings whose words are gone, and
// lets the others go on, as starting over would pay for them again.
func (r *Reader) Review(ctx context.Context, channel string) {
	for _, job := range r.queueOf(channel) {
		if stands, err := r.stands(ctx, job); err != nil || !stands {
			job.withdraw()
		}
	}
}

// Stop ends those of a channel's readings that mayStop allows, given their askers. It reports whether there were any.
func (r *Reader) Stop(channel string, mayStop func(askers []string) bool) (hasStopped bool) {
	for _, job := range r.queueOf(channel) {
		if mayStop(job.Askers) {
			job.withdraw()
			hasStopped = true
		}
	}
	return hasStopped
}

// TakeBack stops the reading of some replies, and deletes their audio posts. It must come
// before the replies are erased, as that also erases the ids of those posts.
func (r *Reader) TakeBack(ctx context.Context, audience chat.Audience, channel string, seqs ...int64) (failed error) {
	if !r.IsOn() {
		return nil
	}
	for _, job := range r.queueOf(channel) {
		if slices.Contains(seqs, job.Seq) {
			job.withdraw()
		}
	}
	for _, seq := range seqs {
		post, err := r.Store.AudioPost(ctx, channel, seq)
		if post.ID != "" {
			err = audience.Remove(ctx, chat.Posted{IDs: []string{post.ID}, Via: post.Via})
		}
		failed = errors.Join(failed, err)
	}
	return failed
}

// Discard is TakeBack for a caller that goes on after a failure, which is only logged.
func (r *Reader) Discard(ctx context.Context, audience chat.Audience, channel string, seqs ...int64) {
	if err := r.TakeBack(ctx, audience, channel, seqs...); err != nil && ctx.Err() == nil {
		r.Log.Warn("could not delete a discarded reply's audio", "channel", channel, "error", err)
	}
}

// FollowDeletion is TakeBack for the replies whose words someone has deleted from the channel.
func (r *Reader) FollowDeletion(ctx context.Context, channel string, ids []string) {
	if !r.IsOn() {
		return
	}
	if err := r.takeBackDeleted(ctx, channel, ids); err != nil && ctx.Err() == nil {
		r.Log.Warn("could not delete the audio of a deleted reply", "channel", channel, "error", err)
	}
}

func (r *Reader) takeBackDeleted(ctx context.Context, channel string, ids []string) error {
	var seqs []int64
	for _, id := range ids {
		m, err := r.Store.Message(ctx, channel, id)
		if err != nil {
			return err
		}
		if slices.Contains(m.Posts, id) && !slices.Contains(seqs, m.Seq) {
			seqs = append(seqs, m.Seq)
		}
	}
	if seqs == nil {
		return nil
	}
	session, err := r.Store.Session(ctx, store.Place{Channel: channel})
	if err != nil {
		return err
	}
	if _, audience, isReachable := r.Locator.Locate(ctx, session.Place); isReachable {
		return r.TakeBack(ctx, audience, channel, seqs...)
	}
	return nil
}
