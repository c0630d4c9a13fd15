package desk

import (
	"context"
	"errors"
	"fmt"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/media"
	"omen/agent/internal/media/hearing"
	"omen/agent/internal/media/oggopus"
	"omen/store"
)

// This file takes a voice message's clip from the venue to the transcription service.

// fetchClip downloads and measures the clip.
func (tr *transcription) fetchClip(ctx context.Context) (_ oggopus.File, err error) {
	file := tr.item.Message.Voice.Clip
	if finder, canFind := tr.item.Audience.(chat.VoiceAudience); canFind && file.Open == nil {
		file, err = finder.FindClip(ctx, tr.item.Message.ID)
	}
	if err != nil || file.Open == nil {
		return oggopus.File{}, errClipNotFetched
	}
	if file.Size > hearing.MaxBytes {
		return oggopus.File{}, hearing.ErrTooLong
	}
	ogg, err := chat.Download(ctx, file, hearing.MaxBytes)
	if err != nil {
		return oggopus.File{}, fmt.Errorf("%w: %w", errClipNotFetched, err)
	}
	return hearing.Open(ogg)
}

// pay counts a clip against the day's allowance, and only then decodes it and has it transcribed.
// The allowance is given back unless the service may have done the work.
func (tr *transcription) pay(ctx context.Context, file oggopus.File) (string, error) {
	lifetime := tr.desk.Lifetime
	allowances := tr.desk.Transcriber.allowances
	place := tr.item.Place.Place
	author := tr.item.Message.Author
	cost := max(file.Length.Round(time.Second), time.Second)
	giveBack := func(cause error) error {
		return errors.Join(cause, allowances.Adjust(lifetime, place, author, store.MediaUse{Audio: -cost}))
	}
	if err := allowances.Take(lifetime, place, author, store.MediaUse{Audio: cost}); err != nil {
		return "", err
	}
	audio, err := hearing.Decode(file)
	if err != nil {
		return "", giveBack(err)
	}
	if err := context.Cause(ctx); err != nil {
		return "", giveBack(err)
	}
	if err := tr.advance(chat.VoiceMessage{Hearing: store.ClipSent}); err != nil {
		return "", giveBack(err)
	}
	words, err := tr.request(ctx, audio)
	if media.WasFree(err) || errors.Is(err, hearing.ErrOddAnswer) {
		return "", giveBack(err)
	}
	return words, err
}

// request outlasts the task, which any erasure in the channel ends, unless the message itself is erased.
func (tr *transcription) request(task context.Context, audio hearing.Clip) (string, error) {
	ctx, cancel := context.WithCancel(tr.desk.Lifetime)
	defer cancel()
	id := tr.item.Message.ID
	stopWatching := context.AfterFunc(task, func() {
		if !tr.desk.Inbox.Holds(tr.queue.Place.Channel, id) {
			cancel()
		}
	})
	defer stopWatching()
	return hearing.Transcribe(ctx, tr.desk.Transcriber.service, audio)
}
