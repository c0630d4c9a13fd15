package inbox

import (
	"context"
	"errors"
	"sync"
)

// This file lets /stop reach a turn without waiting in the channel's queue.

// ErrStopped is the cause with which a stop ends the writing.
var ErrStopped = errors.New("a member has stopped the reply")

// Stops knows the reply that is being written in each channel. It is safe for concurrent use,
// and its zero value is ready.
type Stops struct {
	mu        sync.Mutex
	byChannel map[string]Writing
}

// Writing is a turn that has begun to write.
type Writing struct {
	// Askers are the ids of the members who have asked for it.
	Askers []string

	// stopped ends, by stop, when a member stops the turn.
	stopped context.Context
	stop    context.CancelFunc
	ended   chan struct{}
}

// Stop ends the writing. ended is closed once the turn has stored its end.
func (w Writing) Stop() (ended <-chan struct{}) {
	w.stop()
	return w.ended
}

// In returns what is being written in a channel.
func (s *Stops) In(channel string) (_ Writing, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	writing, found := s.byChannel[channel]
	return writing, found
}

// Begin returns the context in which a speech is to be written. A stop holds until End is
// called, so it also ends the turn's later speeches, and a turn that starts over.
func (s *Stops) Begin(ctx context.Context, channel string, askers []string) context.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	writing, found := s.byChannel[channel]
	if !found {
		writing = Writing{Askers: askers, ended: make(chan struct{})}
		writing.stopped, writing.stop = context.WithCancel(context.Background())
		if s.byChannel == nil {
			s.byChannel = map[string]Writing{}
		}
		s.byChannel[channel] = writing
	}
	ctx, cancel := context.WithCancelCause(ctx)
	if writing.stopped.Err() != nil {
		cancel(ErrStopped)
	}
	context.AfterFunc(writing.stopped, func() { cancel(ErrStopped) })
	return ctx
}

// End notes that the channel's turn or chore is over.
func (s *Stops) End(channel string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if writing, found := s.byChannel[channel]; found {
		delete(s.byChannel, channel)
		close(writing.ended)
	}
}

// IsStoppedIn reports whether a member has stopped the channel's turn.
func (s *Stops) IsStoppedIn(channel string) bool {
	writing, found := s.In(channel)
	return found && writing.stopped.Err() != nil
}

// IsStopped reports whether a stop has ended a context.
func IsStopped(ctx context.Context) bool { return errors.Is(context.Cause(ctx), ErrStopped) }
