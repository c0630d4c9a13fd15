// Package desk lets messages in, or tells why not. It has voice messages transcribed, and sees
// that each channel has one turn at a time.
package desk

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"omen/agent/internal/aloud"
	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/erase"
	"omen/agent/internal/inbox"
	"omen/agent/internal/limit"
	"omen/agent/internal/storage"
	"omen/agent/internal/turn"
	"omen/internal/i18n"
	"omen/store"
)

// maxMessageLength is in characters.
const maxMessageLength = 8000

var (
	tooLong = i18n.Text{
		EN: "That message is too long for me. The limit is %d characters.",
		JA: "メッセージが長すぎます。%d文字までにしてください。",
	}
	tooBusy = i18n.Text{
		EN: "Too many messages are waiting here, so I skipped some. Please say it again in a moment.",
		JA: "メッセージがたまっているため、いくつか読み飛ばしました。少し待ってからもう一度どうぞ。",
	}
)

// Turns is the part of a turn.Runner that answers messages.
type Turns interface {
	Plan(ctx context.Context, s chat.State, waiting []inbox.Item, earlier *turn.Attempt) turn.Plan
	Resume(ctx context.Context, s chat.State, first inbox.Item, earlier *turn.Attempt) error
}

// Desk works off the channels' queues. It is safe for concurrent use.
type Desk struct {
	Turns         Turns
	Conversations turn.Conversations
	// Idle is the silence that ends a conversation.
	Idle time.Duration
	// Lifetime ends when the agent stops waiting for its turns.
	Lifetime context.Context
	Now      func() time.Time
	Log      *diag.Log
	Stats    *limit.Stats

	Store       storage.Store
	States      *chat.States
	Inbox       *inbox.Inbox
	Stops       *inbox.Stops
	Locator     *chat.Locator
	Tasks       *erase.Tasks
	Eraser      *erase.Eraser
	Aloud       *aloud.Reader
	Transcriber Transcriber

	Ledger *limit.Ledger
	// TurnPace limits each member's turns, and NoticePace the notices of a spent budget.
	TurnPace   *limit.Pace
	NoticePace *limit.Pace

	// sideWork is the writes and notices that no turn waits for.
	sideWork   sync.WaitGroup
	sideWorkMu sync.Mutex
	isDrained  bool
	// clockChecked is when followClock last looked, in Unix seconds.
	clockChecked atomic.Int64
}

// Hear has a message answered, and returns at once.
func (d *Desk) Hear(place chat.Place, m chat.Message, audience chat.Audience) {
	m, hasWords := d.inCharacter(d.Lifetime, place.Place, m)
	if !hasWords || d.Inbox.Holds(place.Channel, m.ID) {
		return
	}
	item := inbox.Item{Place: place, Audience: audience, Message: d.Transcriber.expect(m), Time: d.Now()}
	// A voice message has a cost of its own, so it never shares another message's turn for free.
	item.Unpaid = !item.Message.IsUnheard() && d.Inbox.HasWaitingFrom(place.Channel, m.Author)
	if !item.Unpaid {
		if allowed, isNews := d.TurnPace.Take(m.Author); !allowed {
			d.Stats.TooFast.Add(1)
			if isNews {
				d.startSideWork(place.Channel, func() { d.notify(item, limit.TooFast) })
			}
			return
		}
	}
	if utf8.RuneCountInString(m.Text) > maxMessageLength {
		d.Stats.TooLong.Add(1)
		d.BetweenTurns(place.Place, func(context.Context) error {
			d.notify(item, tooLong, maxMessageLength)
			return nil
		})
		return
	}
	d.enqueue(item)
}

// BetweenTurns has a chore done while the channel has no turn. done is closed after the
// chore, or at once if the chore is refused.
func (d *Desk) BetweenTurns(place store.Place, chore func(context.Context) error) (done <-chan struct{}) {
	item := inbox.Item{Place: chat.Place{Place: place}, Chore: chore, Done: make(chan struct{})}
	if !d.enqueue(item) {
		close(item.Done)
	}
	return item.Done
}

func (d *Desk) enqueue(item inbox.Item) (accepted bool) {
	receipt := d.Inbox.Add(item)
	if receipt.NewQueue != nil {
		go d.runQueue(receipt.NewQueue)
	}
	if receipt.Overflowed {
		d.Stats.TooMany.Add(1)
	}
	if receipt.IsFirstOverflow {
		d.startSideWork(item.Place.Channel, func() { d.notify(item, tooBusy) })
	}
	if receipt.IsBehindWork && item.HasMessage() && !item.Parked {
		d.parkWaiting(item.Place.Place)
	}
	return receipt.Accepted
}

// parkWaiting has the messages that wait behind a running turn stored, so that a crash loses none.
func (d *Desk) parkWaiting(place store.Place) {
	d.startSideWork(place.Channel, func() {
		err := d.Tasks.UnlessErased(d.Lifetime, place.Channel, func() error {
			messages := d.Inbox.MarkParked(place.Channel)
			if messages == nil {
				return nil
			}
			return d.Store.Park(d.Lifetime, place, messages)
		})
		if err != nil && d.Lifetime.Err() == nil {
			d.Log.Error("could not store a waiting message; it is still answered unless Omen stops first", "channel", place.Channel, "error", err)
		}
	})
}

// notify answers a message with a notice in place of a reply.
func (d *Desk) notify(item inbox.Item, notice i18n.Text, args ...any) {
	lang := chat.LanguageOf(item.Message.Text, item.Place.Lang, item.Place.Lang)
	item.Audience.Open(d.Lifetime, chat.Post{Answers: item.Message}).Fail(notice.In(lang, args...), nil)
}

func (d *Desk) startSideWork(channel string, work func()) {
	d.sideWorkMu.Lock()
	defer d.sideWorkMu.Unlock()
	if d.isDrained {
		return
	}
	d.sideWork.Go(func() {
		defer d.Log.RecoverPanic(channel)
		work()
	})
}

// Drain waits for the writes and notices that are under way, and refuses any more.
func (d *Desk) Drain() {
	d.sideWorkMu.Lock()
	d.isDrained = true
	d.sideWorkMu.Unlock()
	d.sideWork.Wait()
}

// Interrupt abandons whatever is running or waiting in a channel.
func (d *Desk) Interrupt(channel string) {
	if d.Inbox.Withdraw(channel, func(chat.Message) bool { return true }) {
		d.Tasks.Stop(erase.ErrDismissed, func(place store.Place) bool { return place.Channel == channel })
	}
}

// Suspend stops the work of the servers that this process no longer owns.
func (d *Desk) Suspend() {
	d.Tasks.Stop(erase.ErrSuspended, func(place store.Place) bool { return !d.Locator.Owns(place.ServerKey()) })
}
