package advice

import (
	"sync"

	"omen/store"
)

// Board holds each open conversation's advice. Advice is drawn from the window, so it is
// never stored and goes with any erasure. A Board is safe for concurrent use, and its zero
// value is ready.
type Board struct {
	mu        sync.Mutex
	byChannel map[string]*verdict
}

// verdict holds in one conversation, and at one revision of the channel's memory, which
// another process may raise.
type verdict struct {
	persona      string
	advice       string
	conversation int64
	revision     int64
}

// For returns the advice for a persona's next reply, or "".
func (b *Board) For(session store.Session, persona string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	v := b.byChannel[session.Channel]
	if v == nil || v.persona != persona || v.conversation != session.Conversation || v.revision != session.Revision {
		return ""
	}
	return v.advice
}

// reserve returns the way to post a channel's next verdict. A verdict that comes after
// the channel has been dropped is lost.
func (b *Board) reserve(channel string) (post func(verdict)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byChannel == nil {
		b.byChannel = map[string]*verdict{}
	}
	slot := b.byChannel[channel]
	if slot == nil {
		slot = &verdict{}
		b.byChannel[channel] = slot
	}
	return func(v verdict) {
		b.mu.Lock()
		defer b.mu.Unlock()
		*slot = v
	}
}

// Drop forgets a channel's advice, and any that is being written for it.
func (b *Board) Drop(channel string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.byChannel, channel)
}
