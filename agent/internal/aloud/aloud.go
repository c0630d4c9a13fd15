// Package aloud reads finished replies aloud, beside the turns and never in their way.
//
// The work lives only in RAM. A reply whose audio a crash has cut short stays unspoken, so no
// audio is paid for twice.
package aloud

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/limit"
	"omen/agent/internal/media/speech"
	"omen/agent/internal/storage"
	"omen/internal/i18n"
	"omen/store"
)

// maxAtOnce is how many channels' audio is made at once, which bounds the audio in RAM.
const maxAtOnce = 4

// errWithdrawn ends a reading that is no longer wanted.
var errWithdrawn = errors.New("the reply's audio is no longer wanted")

// Config is what a Reader works with.
type Config struct {
	// Service is nil if the owner has set none.
	Service    speech.Service
	Store      storage.Store
	Allowances limit.Allowances
	Locator    *chat.Locator
	// NoticePace keeps a lasting fault from being told after every reply.
	NoticePace *limit.Pace
	Lifetime   context.Context
	Log        *diag.Log
}

// NoticeRate is how often a channel is told of one kind of fault.
var NoticeRate = limit.Rate{Turns: 1, Per: 10 * time.Minute}

// Reader reads each channel's replies in order. It is safe for concurrent use.
type Reader struct {
	Config
	// slots is a semaphore of size maxAtOnce.
	slots chan struct{}

	mu sync.Mutex
	// queues has the readings that are not over, by channel and oldest first.
	queues map[string][]*reading
}

// New returns a Reader, which has no goroutine until there is something to read.
func New(config Config) *Reader {
	return &Reader{Config: config, slots: make(chan struct{}, maxAtOnce), queues: map[string][]*reading{}}
}

// Reply is a stored and posted reply that is to be read aloud.
type Reply struct {
	Place    store.Place
	Audience chat.Audience
	Speaker  chat.Speaker
	// Seq and Said are those of its record.
	Seq  int64
	Said string
	// Voice is the service's name for the speaker's voice in each language, or empty for its default.
	Voice i18n.Text
	// Askers are the ids of the members whom it answers. The last one's allowance pays.
	Askers []string
	// Lang is the language of any notice.
	Lang string
}

// reading is one reply on its way to being audio.
type reading struct {
	Reply
	files  chat.FilePoster
	cancel context.CancelCauseFunc
	// recording is held while the post's id is stored. Whoever has withdrawn the reading and
	// then held this either finds the id in the store, or can leave the post to the reading.
	recording sync.Mutex
	done      chan struct{}
}

// IsOn reports whether the owner has set a speech service.
func (r *Reader) IsOn() bool { return r.Service != nil }

// Read has a reply read aloud after the channel's earlier replies, and returns at once.
func (r *Reader) Read(reply Reply) {
	files, takesFiles := reply.Audience.(chat.FilePoster)
	if !r.IsOn() || !takesFiles {
		return
	}
	ctx, cancel := context.WithCancelCause(r.Lifetime)
	job := &reading{Reply: reply, files: files, cancel: cancel, done: make(chan struct{})}
	channel := reply.Place.Channel
	r.mu.Lock()
	defer r.mu.Unlock()
	r.queues[channel] = append(r.queues[channel], job)
	go func() {
		defer r.leaveQueue(job)
		defer r.Log.RecoverPanic(channel)
		if err := r.read(ctx, job); err != nil && ctx.Err() == nil {
			r.report(job, err)
		}
	}()
}

func (r *Reader) leaveQueue(job *reading) {
	channel := job.Place.Channel
	job.cancel(nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.queues[channel] = slices.DeleteFunc(r.queues[channel], func(other *reading) bool { return other == job })
	if len(r.queues[channel]) == 0 {
		delete(r.queues, channel)
	}
	close(job.done)
}

func (r *Reader) queueOf(channel string) []*reading {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.queues[channel])
}

// Wait returns once the readings that have been asked for so far are over, or ctx has ended.
func (r *Reader) Wait(ctx context.Context) {
	var all []*reading
	r.mu.Lock()
	for _, queue := range r.queues {
		all = append(all, queue...)
	}
	r.mu.Unlock()
	for _, job := range all {
		select {
		case <-job.done:
		case <-ctx.Done():
		}
	}
}
