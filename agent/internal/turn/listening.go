package turn

import (
	"context"
	"errors"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/inbox"
	"omen/internal/clip"
	"omen/store"
)

var (
	// errUnwanted ends the hearing of a message that needs neither a turn nor a notice.
	errUnwanted       = errors.New("the voice message needs no answer")
	errClipNotFetched = errors.New("the clip could not be downloaded")
	errClipCutShort   = errors.New("the clip's transcription was cut short")
)

// listening takes one voice message through the stages of store.Hearing. The message is parked at
// each stage, so that after a crash it goes on from there and is never paid for twice.
type listening struct {
	desk  *Desk
	queue *inbox.Queue
	item  inbox.Item
	state chat.State
}

// run leaves the message heard or out of the queue, unless ctx has ended.
func (l *listening) run(ctx context.Context, earlier *attempt) {
	err := errors.New("a panic")
	defer func() {
		if err != nil {
			l.drop(ctx, err)
		}
	}()
	defer l.desk.Runner.Log.RecoverPanic(l.channel())
	err = l.hear(ctx, earlier)
}

func (l *listening) channel() string { return l.item.Place.Channel }

func (l *listening) hear(ctx context.Context, earlier *attempt) error {
	if err := l.admit(ctx, earlier); err != nil {
		return err
	}
	if err := l.parkBatch(ctx); err != nil {
		return err
	}
	if err := l.takeUpParked(ctx); err != nil {
		return err
	}
	if l.item.Message.Voice.Hearing == store.ClipWaiting {
		if err := l.transcribe(ctx); err != nil {
			return err
		}
	}
	switch l.item.Message.Voice.Hearing {
	case store.ClipSent:
		return errClipCutShort
	case store.ClipTranscribed:
		return l.showTranscript(ctx)
	}
	return nil
}

// admit refuses a message that would get no turn, or has had one.
func (l *listening) admit(ctx context.Context, earlier *attempt) (err error) {
	r := l.desk.Runner
	m := l.item.Message
	if l.state, err = r.States.Of(ctx, l.item.Place.Place); err != nil {
		return err
	}
	stored, err := r.Store.Message(ctx, l.channel(), m.ID)
	if err != nil {
		return err
	}
	isReplayed := stored.Seq != 0 || slices.Contains(l.state.Session.Erased, m.ID)
	if isReplayed || slices.Contains(l.state.Server.Blocked, m.Author) {
		return errUnwanted
	}
	refusal := l.desk.checkLimits(l.state, []inbox.Item{l.item}, earlier)
	if refusal == nil {
		return nil
	}
	if refusal.isNews {
		l.notify(refusal.notice)
	}
	return errUnwanted
}

// parkBatch stores all the messages that now wait for the transcript.
func (l *listening) parkBatch(ctx context.Context) error {
	r := l.desk.Runner
	return r.Tasks.UnlessErased(ctx, l.channel(), func() error {
		messages := l.queue.MarkRunningParked()
		if messages == nil {
			return nil
		}
		return r.Store.Park(r.Lifetime, l.item.Place.Place, messages)
	})
}

// takeUpParked finds how far an earlier process had come with a message that has been read back.
func (l *listening) takeUpParked(ctx context.Context) error {
	if l.item.Message.Voice.Hearing != store.ClipWaiting {
		return nil
	}
	parked, err := l.desk.Runner.Store.Parked(ctx, l.channel())
	for _, record := range parked {
		voice := chat.VoiceMessageOf(record)
		if record.ID == l.item.Message.ID && voice != nil && voice.Hearing != store.ClipWaiting {
			l.item.Message.Text = record.Text
			l.item.Message.To = record.To
			return l.advance(*voice)
		}
	}
	return err
}

// advance keeps the message's progress in the queue and in the store, unless the message has been erased.
// Other erasures do not stop it, as what has been paid for must outlast them.
func (l *listening) advance(to chat.VoiceMessage) error {
	r := l.desk.Runner
	l.item.Message.Voice = &to
	return r.Tasks.UnlessErased(r.Lifetime, l.channel(), func() error {
		if !l.queue.SetHeard(l.item.Message) {
			return errUnwanted
		}
		return r.Store.Park(r.Lifetime, l.item.Place.Place, []store.Message{l.item.Record()})
	})
}

// transcribe takes the message from ClipWaiting to ClipTranscribed.
func (l *listening) transcribe(ctx context.Context) error {
	ears := l.desk.Ears
	if !ears.service.IsOn() { // The owner has turned it off while the message was parked.
		return errClipCutShort
	}
	select {
	case ears.slots <- struct{}{}:
		defer func() { <-ears.slots }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	file, err := l.fetchClip(ctx)
	if err != nil {
		return err
	}
	words, err := l.pay(ctx, file)
	if err != nil {
		return err
	}

	m := &l.item.Message
	m.Text = clip.To(words, maxMessageLength)
	if l.state.IsStory() {
		m.Text = chat.InCharacter(*m).Text
	}
	if m.Text == "" {
		return errUnwanted
	}
	if l.state.Cast.CalledBy(m.Text) != nil { // A name says more than the guess that was made without the words.
		m.To = ""
	}
	return l.advance(chat.VoiceMessage{Hearing: store.ClipTranscribed})
}

// showTranscript is the last stage. The message is answered even if its transcript cannot be posted.
func (l *listening) showTranscript(ctx context.Context) error {
	r := l.desk.Runner
	audience, canShow := l.item.Audience.(chat.VoiceAudience)
	if !canShow {
		return l.advance(chat.VoiceMessage{})
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	posts, err := audience.ShowTranscript(r.Lifetime, l.item.Message)
	if err != nil && r.Lifetime.Err() == nil {
		r.Log.Warn("could not post the transcript of a voice message", "channel", l.channel(), "error", err)
	}
	err = l.advance(chat.VoiceMessage{Posts: posts})
	if errors.Is(err, errUnwanted) {
		l.desk.removeTranscript(r.Lifetime, l.item.Audience, posts)
	}
	return err
}

// drop tells the member why the message was not heard, and leaves nothing of it. If the task was
// only interrupted, the message stays for whoever goes on.
func (l *listening) drop(task context.Context, cause error) {
	r := l.desk.Runner
	id := l.item.Message.ID
	// The service's own failure must not be lost to an erasure that came during the request.
	hasFailedForGood := l.item.Message.Voice.Hearing == store.ClipSent && l.desk.Locator.Owns(l.item.Place.ServerKey())
	if r.Lifetime.Err() != nil || task.Err() != nil && !hasFailedForGood {
		return
	}
	if !l.desk.Inbox.Holds(l.channel(), id) {
		return
	}
	if !errors.Is(cause, errUnwanted) {
		l.report(cause)
	}
	l.desk.Inbox.Withdraw(l.channel(), func(m chat.Message) bool { return m.ID == id })
	if err := l.desk.Eraser.DropParked(r.Lifetime, l.channel(), []string{id}); err != nil && r.Lifetime.Err() == nil {
		r.Log.Error("could not drop a voice message that was not heard", "channel", l.channel(), "error", err)
	}
}
