package turn

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"omen/store"
)

// This file has /stop, which reaches a turn without waiting in the channel's queue. It ends only
// the writing. The turn then stores and posts what it has, and ends as any other does.

var errStopped = errors.New("a member has stopped the reply")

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

// begin returns the context in which a speech is to be written. A stop holds until end is
// called, so it also ends the turn's later speeches, and a turn that starts over.
func (s *Stops) begin(ctx context.Context, channel string, askers []string) context.Context {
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
		cancel(errStopped)
	}
	context.AfterFunc(writing.stopped, func() { cancel(errStopped) })
	return ctx
}

// end notes that the channel's turn or chore is over.
func (s *Stops) end(channel string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if writing, found := s.byChannel[channel]; found {
		delete(s.byChannel, channel)
		close(writing.ended)
	}
}

func (s *Stops) isStoppedIn(channel string) bool {
	writing, found := s.In(channel)
	return found && writing.stopped.Err() != nil
}

func isStopped(ctx context.Context) bool { return errors.Is(context.Cause(ctx), errStopped) }

// stoppable returns the context in which the turn is to write.
func (t *turn) stoppable(ctx context.Context) context.Context {
	var askers []string
	for _, m := range t.Fresh {
		askers = append(askers, m.Author)
	}
	return t.runner.Stops.begin(ctx, t.channel(), askers)
}

// keepIfStopped takes the error with which the writing has ended. After a stop, it makes the words
// that were shown the speech's, or returns errStopped if there is nothing to keep.
func (t *turn) keepIfStopped(ctx, stoppable context.Context, err error) error {
	if err == nil || !isStopped(stoppable) || ctx.Err() != nil {
		return err
	}
	current := t.speech()
	t.editSpeech(func(record *store.Message) { record.Text = cmp.Or(record.Text, strings.TrimSpace(current.draft)) })
	record := current.snapshot()
	hasDoneAnything := record.Steps != nil || len(current.notes) > 0
	if record.Said() == "" && (t.isRetry() || !hasDoneAnything) {
		return errStopped
	}
	return nil
}
