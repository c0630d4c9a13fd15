package aloud

import (
	"context"
	"errors"
	"strings"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/media"
	"omen/agent/internal/media/speech"
	"omen/store"
)

// This file takes one reply from the queue to its post.

// FileName is the name of each audio file, less its extension.
const FileName = "voice-message"

const (
	// queuePatience is how long a reply may wait to be read. After that the talk has moved on.
	queuePatience = 2 * time.Minute
	// servicePatience is how long the service may take over one reply.
	servicePatience = 2 * time.Minute

	// unpromptedPayer stands in for a member where a character speaks first or greets, so that
	// those replies cannot use up more than a member's share.
	unpromptedPayer = "unprompted"
)

func (r *Reader) read(ctx context.Context, job *reading) error {
	script := speech.ScriptOf(job.Said)
	if script.Text == "" {
		return nil
	}
	if err := r.takeSlot(ctx, job); err != nil {
		return err
	}
	defer func() { <-r.slots }()

	// An erasure may have come before the reading was in the queue, where Review finds it.
	if stands, err := r.stands(ctx, job); err != nil || !stands || !r.Locator.Owns(job.Place.ServerKey()) {
		return err
	}
	if !job.files.MayPostFiles() {
		return chat.ErrMayNotPostFiles
	}
	audio, err := r.makeAudio(ctx, job, script)
	if err != nil || ctx.Err() != nil {
		return err
	}
	// The upload is seen through even if the reading is withdrawn, as only its answer says which post to delete.
	posted, err := job.files.PostFile(r.Lifetime, fileOf(audio, job.Speaker))
	if err != nil {
		return errors.Join(chat.ErrNotPosted, err)
	}
	r.keepOrRemove(ctx, job, posted)
	return nil
}

// takeSlot waits for the channel's earlier readings, and then for one of the slots.
func (r *Reader) takeSlot(ctx context.Context, job *reading) error {
	ctx, cancel := context.WithTimeoutCause(ctx, queuePatience, media.ErrTooSlow)
	defer cancel()
	for _, earlier := range r.queueOf(job.Place.Channel) {
		if earlier == job {
			break
		}
		select {
		case <-earlier.done:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	select {
	case r.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// stands reports whether the stored reply still has the words that are being read. /continue only adds to them.
func (r *Reader) stands(ctx context.Context, job *reading) (bool, error) {
	found, err := r.Store.Messages(ctx, job.Place.Channel, job.Seq, job.Seq)
	return len(found) == 1 && strings.HasPrefix(found[0].Said(), job.Said), err
}

// makeAudio counts an estimate against the allowance before it asks, and the true length afterwards.
func (r *Reader) makeAudio(ctx context.Context, job *reading, script speech.Script) (speech.Audio, error) {
	if err := r.Allowances.Take(ctx, job.Place, job.payer(), store.MediaUse{Audio: script.Estimate}); err != nil {
		return speech.Audio{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, servicePatience, media.ErrTooSlow)
	defer cancel()
	audio, err := r.Service.Speak(ctx, script.Text, job.Voice.In(script.Lang))
	switch {
	case err != nil && ctx.Err() != nil: // The service may bill for what it had begun, so the estimate stands.
		return audio, context.Cause(ctx)
	case media.WasFree(err) || errors.Is(err, speech.ErrNoSuchVoice):
		r.adjustAllowance(job, -script.Estimate)
	case audio.Duration > 0:
		r.adjustAllowance(job, audio.Duration-script.Estimate)
	}
	return audio, err
}

func (job *reading) payer() string {
	if len(job.Askers) == 0 {
		return unpromptedPayer
	}
	return job.Askers[len(job.Askers)-1]
}

func (r *Reader) adjustAllowance(job *reading, change time.Duration) {
	err := r.Allowances.Adjust(r.Lifetime, job.Place, job.payer(), store.MediaUse{Audio: change})
	if err != nil && r.Lifetime.Err() == nil {
		r.Log.Error("could not store the length of a reply's audio", "channel", job.Place.Channel, "error", err)
	}
}

func fileOf(audio speech.Audio, speaker chat.Speaker) chat.FilePost {
	file := chat.FilePost{Speaker: speaker, Name: FileName + audio.Extension, Type: audio.Type, Data: audio.Data}
	if audio.Levels != nil {
		file.Voice = &chat.Waveform{Duration: audio.Duration, Levels: audio.Levels}
	}
	return file
}

// keepOrRemove ties a post to its reply, or deletes the post if the reply has been taken back meanwhile.
func (r *Reader) keepOrRemove(ctx context.Context, job *reading, posted chat.Posted) {
	if len(posted.IDs) == 0 {
		return
	}
	err := r.record(ctx, job, store.AudioPost{ID: posted.IDs[0], Via: posted.Via})
	if errors.Is(err, errWithdrawn) || errors.Is(err, store.ErrStale) {
		err = job.Audience.Remove(r.Lifetime, posted)
	}
	if err != nil && r.Lifetime.Err() == nil {
		r.Log.Warn("an audio post may outlast its reply", "channel", job.Place.Channel, "error", err)
	}
}

func (r *Reader) record(ctx context.Context, job *reading, post store.AudioPost) error {
	job.recording.Lock()
	defer job.recording.Unlock()
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return r.Store.PutAudioPost(r.Lifetime, job.Place.Channel, job.Seq, post)
}
