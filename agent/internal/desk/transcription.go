package desk

import (
	"context"
	"errors"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/inbox"
	"omen/agent/internal/turn"
	"omen/internal/clip"
	"omen/store"
)

var (
	// errUnwanted ends the hearing of a message that needs neither a turn nor a notice.
	errUnwanted       = errors.New("the voice message needs no answer")
	errClipNotFetched = errors.New("the clip could not be downloaded")
	errClipCutShort   = errors.New("the clip's transcription was cut short")
)

// transcription takes one voice message through the stages of store.Hearing. The message is parked at
// each stage, so that after a crash it goes on from there and is never paid for twice.
type transcription struct {
	desk  *Desk
	queue *inbox.Queue
	item  inbox.Item
	state chat.State
}

// run leaves the message heard or out of the queue, unless ctx has ended.
func (tr *transcription) run(ctx context.Context, earlier *turn.Attempt) {
	err := diag.ErrPanicked
	defer func() {
		if err != nil {
			tr.drop(ctx, err)
		}
	}()
	defer tr.desk.Log.RecoverPanic(tr.channel())
	err = tr.runStages(ctx, earlier)
}

func (tr *transcription) channel() string { return tr.item.Place.Channel }

func (tr *transcription) runStages(ctx context.Context, earlier *turn.Attempt) error {
	if err := tr.admit(ctx, earlier); err != nil {
		return err
	}
	if err := tr.parkBatch(ctx); err != nil {
		return err
	}
	if err := tr.takeUpParked(ctx); err != nil {
		return err
	}
	if tr.item.Message.Voice.Hearing == store.ClipWaiting {
		if err := tr.transcribe(ctx); err != nil {
			return err
		}
	}
	switch tr.item.Message.Voice.Hearing {
	case store.ClipSent:
		return errClipCutShort
	case store.ClipTranscribed:
		return tr.showTranscript(ctx)
	}
	return nil
}

// admit refuses a message that would get no turn, or has had one.
func (tr *transcription) admit(ctx context.Context, earlier *turn.Attempt) (err error) {
	d := tr.desk
	m := tr.item.Message
	if tr.state, err = d.States.Of(ctx, tr.item.Place.Place); err != nil {
		return err
	}
	stored, err := d.Store.Message(ctx, tr.channel(), m.ID)
	if err != nil {
		return err
	}
	isReplayed := stored.Seq != 0 || slices.Contains(tr.state.Session.Erased, m.ID)
	if isReplayed || slices.Contains(tr.state.Server.Blocked, m.Author) {
		return errUnwanted
	}
	refusal := d.checkLimits(tr.state, []inbox.Item{tr.item}, earlier)
	if refusal == nil {
		return nil
	}
	if refusal.isNews {
		tr.notify(refusal.notice)
	}
	return errUnwanted
}

// parkBatch stores all the messages that now wait for the transcript.
func (tr *transcription) parkBatch(ctx context.Context) error {
	d := tr.desk
	return d.Tasks.UnlessErased(ctx, tr.channel(), func() error {
		messages := tr.queue.MarkRunningParked()
		if messages == nil {
			return nil
		}
		return d.Store.Park(d.Lifetime, tr.item.Place.Place, messages)
	})
}

// takeUpParked finds how far an earlier process had come with a message that has been read back.
func (tr *transcription) takeUpParked(ctx context.Context) error {
	if tr.item.Message.Voice.Hearing != store.ClipWaiting {
		return nil
	}
	parked, err := tr.desk.Store.Parked(ctx, tr.channel())
	for _, record := range parked {
		voice := chat.VoiceMessageOf(record)
		if record.ID == tr.item.Message.ID && voice != nil && voice.Hearing != store.ClipWaiting {
			tr.item.Message.Text = record.Text
			tr.item.Message.To = record.To
			return tr.advance(*voice)
		}
	}
	return err
}

// advance keeps the message's progress in the queue and in the store, unless the message has been erased.
// Other erasures do not stop it, as what has been paid for must outlast them.
func (tr *transcription) advance(to chat.VoiceMessage) error {
	d := tr.desk
	tr.item.Message.Voice = &to
	return d.Tasks.UnlessErased(d.Lifetime, tr.channel(), func() error {
		if !tr.queue.SetHeard(tr.item.Message) {
			return errUnwanted
		}
		return d.Store.Park(d.Lifetime, tr.item.Place.Place, []store.Message{tr.item.Record()})
	})
}

// transcribe takes the message from ClipWaiting to ClipTranscribed.
func (tr *transcription) transcribe(ctx context.Context) error {
	transcriber := tr.desk.Transcriber
	if !transcriber.service.IsOn() { // The owner has turned it off while the message was parked.
		return errClipCutShort
	}
	select {
	case transcriber.slots <- struct{}{}:
		defer func() { <-transcriber.slots }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	file, err := tr.fetchClip(ctx)
	if err != nil {
		return err
	}
	words, err := tr.pay(ctx, file)
	if err != nil {
		return err
	}

	m := &tr.item.Message
	m.Text = clip.To(words, maxMessageLength)
	if tr.state.IsStory() {
		m.Text = chat.InCharacter(*m).Text
	}
	if m.Text == "" {
		return errUnwanted
	}
	if tr.state.Cast.CalledBy(m.Text) != nil { // A name says more than the guess that was made without the words.
		m.To = ""
	}
	return tr.advance(chat.VoiceMessage{Hearing: store.ClipTranscribed})
}

// showTranscript is the last stage. The message is answered even if its transcript cannot be posted.
func (tr *transcription) showTranscript(ctx context.Context) error {
	d := tr.desk
	audience, canShow := tr.item.Audience.(chat.VoiceAudience)
	if !canShow {
		return tr.advance(chat.VoiceMessage{})
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	posts, err := audience.ShowTranscript(d.Lifetime, tr.item.Message)
	if err != nil && d.Lifetime.Err() == nil {
		d.Log.Warn("could not post the transcript of a voice message", "channel", tr.channel(), "error", err)
	}
	err = tr.advance(chat.VoiceMessage{Posts: posts})
	if errors.Is(err, errUnwanted) {
		d.removeTranscript(d.Lifetime, tr.item.Audience, posts)
	}
	return err
}

// drop tells the member why the message was not heard, and leaves nothing of it. If the task was
// only interrupted, the message stays for whoever goes on.
func (tr *transcription) drop(task context.Context, cause error) {
	d := tr.desk
	id := tr.item.Message.ID
	// The service's own failure must not be lost to an erasure that came during the request.
	hasFailedForGood := tr.item.Message.Voice.Hearing == store.ClipSent && d.Locator.Owns(tr.item.Place.ServerKey())
	if d.Lifetime.Err() != nil || task.Err() != nil && !hasFailedForGood {
		return
	}
	if !d.Inbox.Holds(tr.channel(), id) {
		return
	}
	if !errors.Is(cause, errUnwanted) {
		tr.notifyFailure(cause)
	}
	d.Inbox.Withdraw(tr.channel(), func(m chat.Message) bool { return m.ID == id })
	if err := d.Eraser.DropParked(d.Lifetime, tr.channel(), []string{id}); err != nil && d.Lifetime.Err() == nil {
		d.Log.Error("could not drop a voice message that was not heard", "channel", tr.channel(), "error", err)
	}
}
