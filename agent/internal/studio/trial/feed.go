package trial

import (
	"context"
	"sync"

	"omen/agent/internal/chat"
)

// Event is something that happens during a turn.
type Event struct {
	Kind EventKind `json:"kind"`
	Text string    `json:"text"`
}

// EventKind says what an Event's Text is.
type EventKind string

const (
	// Speaker has the name of whoever begins a reply.
	Speaker EventKind = "speaker"
	// Words has all of that reply so far.
	Words EventKind = "words"
	// Trace tells of a skill call or a thought.
	Trace EventKind = "trace"
	// Failure has the notice that stands in place of the reply.
	Failure EventKind = "failure"
)

// feed is the audience of one turn. It queues events, as an audience must not block.
type feed struct {
	mu      sync.Mutex
	waiting []Event
	// news has a value while events are waiting, and is closed at the end of the turn.
	news     chan struct{}
	hasEnded bool
}

func newFeed() *feed { return &feed{news: make(chan struct{}, 1)} }

func (f *feed) add(event Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.hasEnded {
		return
	}
	if last := len(f.waiting) - 1; last >= 0 && event.Kind == Words && f.waiting[last].Kind == Words {
		f.waiting = f.waiting[:last]
	}
	f.waiting = append(f.waiting, event)
	select {
	case f.news <- struct{}{}:
	default:
	}
}

func (f *feed) end() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.hasEnded = true
	close(f.news)
}

// relay tells each event until the end, and returns the text of any Failure.
func (f *feed) relay(tell func(Event)) (failure string) {
	for range f.news {
		f.mu.Lock()
		events := f.waiting
		f.waiting = nil
		f.mu.Unlock()
		for _, event := range events {
			if event.Kind == Failure {
				failure = event.Text
			}
			tell(event)
		}
	}
	return failure
}

func (f *feed) Open(_ context.Context, post chat.Post) chat.Reply {
	f.add(Event{Kind: Speaker, Text: post.Speaker.Name})
	return f
}

func (f *feed) Show(text string, _ []string) { f.add(Event{Kind: Words, Text: text}) }

func (f *feed) Close(text string, _ []string) error {
	f.Show(text, nil)
	return nil
}

func (f *feed) Fail(notice string, _ []string) { f.add(Event{Kind: Failure, Text: notice}) }

// The page shows what is stored, so these have nothing to do.

func (*feed) Remove(context.Context, chat.Posted) error     { return nil }
func (*feed) React(context.Context, string, string) error   { return nil }
func (*feed) Unreact(context.Context, string, string) error { return nil }
