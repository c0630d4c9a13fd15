package turn

import (
	"context"
	"slices"
	"strings"

	"omen/agent/internal/aloud"
	"omen/agent/internal/chat"
	"omen/agent/internal/inbox"
	"omen/agent/internal/limit"
	"omen/agent/internal/media"
	"omen/store"
)

// This file has voice messages transcribed before their turn, which then sees ordinary messages.

// clipsAtOnce bounds the memory that decoded audio takes, over all channels.
const clipsAtOnce = 4

// Ears has what voice messages are heard with.
type Ears struct {
	service    media.Service
	allowances limit.Allowances
	// slots is a semaphore of size clipsAtOnce.
	slots chan struct{}
}

// NewEars returns ears that hear nothing if the service is off.
func NewEars(service media.Service, allowances limit.Allowances) Ears {
	return Ears{service: service, allowances: allowances, slots: make(chan struct{}, clipsAtOnce)}
}

// expect returns a message that has just arrived as it is to be queued. With no service, the
// clip stays an attachment that cannot be opened.
func (e Ears) expect(m chat.Message) chat.Message {
	if m.Voice == nil || !e.service.IsOn() {
		m.Voice = nil
		return m
	}
	m.Voice = &chat.VoiceMessage{Clip: m.Voice.Clip, Hearing: store.ClipWaiting}
	m.Attachments = nil
	return m
}

func isUnheard(item inbox.Item) bool { return item.Message.IsUnheard() }

// transcribeAndServe serves a batch once each of its voice messages has its transcript, or has left it.
func (d *Desk) transcribeAndServe(ctx context.Context, q *inbox.Queue, batch []inbox.Item, earlier *attempt) error {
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

// withWordsForAudio has a quote of a member's voice message, or of a reply's audio, quote its stored words.
func withWordsForAudio(quote chat.Message, stored store.Message) *chat.Message {
	isAudio := func(file chat.Attachment) bool { return strings.HasPrefix(file.Name, aloud.FileName+".") }
	if stored.IsVoice || stored.IsReply() && slices.ContainsFunc(quote.Attachments, isAudio) {
		quote.Text = stored.Said()
		quote.Attachments = nil
	}
	return &quote
}
