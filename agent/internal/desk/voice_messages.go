package desk

import (
	"context"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/inbox"
	"omen/agent/internal/limit"
	"omen/agent/internal/media"
	"omen/agent/internal/turn"
	"omen/store"
)

// This file has voice messages transcribed before their turn, which then sees ordinary messages.

// clipsAtOnce bounds the memory that decoded audio takes, over all channels.
const clipsAtOnce = 4

// Transcriber has what voice messages are heard with.
type Transcriber struct {
	service    media.Service
	allowances limit.Allowances
	// slots is a semaphore of size clipsAtOnce.
	slots chan struct{}
}

// NewTranscriber returns a Transcriber that hears nothing if the service is off.
func NewTranscriber(service media.Service, allowances limit.Allowances) Transcriber {
	return Transcriber{service: service, allowances: allowances, slots: make(chan struct{}, clipsAtOnce)}
}

// expect returns a message that has just arrived as it is to be queued. With no service, the
// clip stays an attachment that cannot be opened.
func (t Transcriber) expect(m chat.Message) chat.Message {
	if m.Voice == nil || !t.service.IsOn() {
		m.Voice = nil
		return m
	}
	m.Voice = &chat.VoiceMessage{Clip: m.Voice.Clip, Hearing: store.ClipWaiting}
	m.Attachments = nil
	return m
}

func isUnheard(item inbox.Item) bool { return item.Message.IsUnheard() }

// transcribeAndServe serves a batch once each of its voice messages has its transcript, or has left it.
func (d *Desk) transcribeAndServe(ctx context.Context, q *inbox.Queue, batch []inbox.Item, earlier *turn.Attempt) error {
	for {
		i := slices.IndexFunc(batch, isUnheard)
		if i < 0 {
			return d.serve(ctx, q, batch, earlier)
		}
		tr := transcription{desk: d, queue: q, item: batch[i]}
		tr.run(ctx, earlier)
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if batch = q.Running(); len(batch) == 0 {
			return nil
		}
	}
}
