// Package schedule does all that happens later: summaries, advice, lives, openings and
// reminders. Each is a store.Job with a due time, and has a Worker here.
package schedule

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"omen/agent/internal/diag"
	"omen/agent/llm"
	"omen/internal/wait"
	"omen/store"
)

const (
	// pollEvery is how often the store is searched for jobs that are due.
	pollEvery = time.Second
	// longestRetry is the longest that a failed job waits.
	longestRetry = time.Hour
	// unstoredRetry is the wait of a job whose next time the store has refused.
	unstoredRetry = time.Minute
)

// Worker does one kind of job.
type Worker interface {
	// Do returns when the job is to run again, or the zero time if it is done. After an
	// error, which the Worker must itself report, the job stays due.
	Do(ctx context.Context, job store.Job) (next time.Time, _ error)
}

// Config is what a Scheduler works with.
type Config struct {
	Store store.Schedule
	// Owns reports whether this process serves a server.
	Owns func(server string) bool
	// Lifetime ends every job that is running.
	Lifetime context.Context
	Log      *diag.Log
	Now      func() time.Time
}

// Scheduler runs the jobs that are due. Jobs with the same subject run one after another,
// in a lane, and other jobs run side by side. It is safe for concurrent use.
type Scheduler struct {
	config  Config
	workers map[store.JobKind]registered
	wake    chan struct{}
	// listing lets one search for due jobs run at a time.
	listing *semaphore.Weighted

	mu sync.Mutex
	// lanes has those that are running, by subject.
	lanes map[string]*lane
	// heldUntil keeps a subject from running at every poll while the store refuses writes.
	heldUntil map[string]time.Time
	// yields has the subjects whose last job gave way to a person, so that none gives way for ever.
	yields map[string]*llm.Yields
}

type registered struct {
	Worker
	slots *semaphore.Weighted
}

type lane struct {
	// first is the job that opened the lane.
	first store.Job
	// waiting is under the Scheduler's lock.
	waiting []store.Job
	done    chan struct{}
}

// New returns a Scheduler that has no workers yet.
func New(config Config) *Scheduler {
	return &Scheduler{
		config:    config,
		workers:   map[store.JobKind]registered{},
		wake:      make(chan struct{}, 1),
		listing:   semaphore.NewWeighted(1),
		lanes:     map[string]*lane{},
		heldUntil: map[string]time.Time{},
		yields:    map[string]*llm.Yields{},
	}
}

// Register has a worker do the jobs of a kind, so many at once. It must come before any job runs.
func (s *Scheduler) Register(kind store.JobKind, atOnce int64, worker Worker) {
	s.workers[kind] = registered{worker, semaphore.NewWeighted(atOnce)}
}

// Wake has Run search for due jobs without delay.
func (s *Scheduler) Wake() { wait.Wake(s.wake) }

// Run starts jobs as they fall due. It returns after ctx has ended and those jobs have too.
func (s *Scheduler) Run(ctx context.Context) {
	// The restart may have mended what made summaries fail, so none waits for its retry.
	started := s.startDue(ctx, s.config.Now().Add(longestRetry), store.SummaryJob)
	every(ctx, pollEvery, s.wake, func() {
		started = append(slices.DeleteFunc(started, (*lane).isClosed), s.startDue(ctx, s.config.Now())...)
	})
	await(context.Background(), started)
}

// Settle runs the jobs of some kinds that are due, and waits for them. What fails stays due.
func (s *Scheduler) Settle(ctx context.Context, kinds ...store.JobKind) {
	s.Wait(ctx, kinds...)
	s.startDue(ctx, s.config.Now(), kinds...)
	s.Wait(ctx, kinds...)
}

// Wait returns once the running jobs of some kinds, or of every kind if none is named, have
// ended. It also returns when ctx ends.
func (s *Scheduler) Wait(ctx context.Context, kinds ...store.JobKind) {
	var lanes []*lane
	for _, l := range s.runningLanes() {
		if kinds == nil || slices.Contains(kinds, l.first.Kind) {
			lanes = append(lanes, l)
		}
	}
	await(ctx, lanes)
}

// Start runs a job that has just been stored. If its subject's lane is running, the job
// runs next there, in place of any other that waits.
func (s *Scheduler) Start(job store.Job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch l := s.lanes[job.Subject()]; {
	case l == nil:
		s.openLane(s.config.Lifetime, job)
	case !l.first.Due.Equal(job.Due): // Otherwise a poll has found this very job first.
		l.waiting = []store.Job{job}
	}
}

// startDue starts the due jobs of some kinds, or of every kind if none is named.
func (s *Scheduler) startDue(ctx context.Context, dueBy time.Time, kinds ...store.JobKind) []*lane {
	if s.listing.Acquire(ctx, 1) != nil {
		return nil
	}
	defer s.listing.Release(1)
	// A lane that ends during the search may have done a job that the search still lists.
	wasRunning := s.runningLanes()
	jobs, err := s.config.Store.Jobs(ctx, dueBy)
	if err != nil && ctx.Err() == nil {
		s.config.Log.Error("could not list the jobs that are due", "error", err)
	}
	jobs = slices.DeleteFunc(jobs, func(job store.Job) bool {
		_, isKnown := s.workers[job.Kind]
		isWanted := isKnown && (kinds == nil || slices.Contains(kinds, job.Kind))
		return !isWanted || wasRunning[job.Subject()] != nil || !s.config.Owns(job.ServerKey())
	})

	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.config.Now()
	maps.DeleteFunc(s.heldUntil, func(_ string, until time.Time) bool { return !now.Before(until) })
	opened := map[string]*lane{}
	for _, job := range jobs {
		subject := job.Subject()
		_, isHeld := s.heldUntil[subject]
		switch {
		case opened[subject] != nil:
			opened[subject].waiting = append(opened[subject].waiting, job)
		case s.lanes[subject] == nil && !isHeld:
			opened[subject] = s.openLane(ctx, job)
		}
	}
	return slices.Collect(maps.Values(opened))
}

func (s *Scheduler) runningLanes() map[string]*lane {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.lanes)
}

// openLane needs the lock.
func (s *Scheduler) openLane(ctx context.Context, first store.Job) *lane {
	l := &lane{first: first, done: make(chan struct{})}
	s.lanes[first.Subject()] = l
	go func() {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.config.Lifetime, cancel)()
		job, hasJob := first, true
		for hasJob {
			isDone := s.runJob(ctx, job)
			job, hasJob = s.nextInLane(l, first.Subject(), isDone)
		}
	}()
	return l
}

// nextInLane closes the lane if no job waits, or if the last job is not done: a channel's
// summaries are written in order.
func (s *Scheduler) nextInLane(l *lane, subject string, isLastDone bool) (store.Job, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !isLastDone || len(l.waiting) == 0 {
		delete(s.lanes, subject)
		close(l.done)
		return store.Job{}, false
	}
	next := l.waiting[0]
	l.waiting = l.waiting[1:]
	return next, true
}

func (s *Scheduler) runJob(ctx context.Context, job store.Job) (isDone bool) {
	worker := s.workers[job.Kind]
	if worker.slots.Acquire(ctx, 1) != nil {
		return false
	}
	defer worker.slots.Release(1)
	next, err := s.do(ctx, worker, job)
	if err != nil {
		return false
	}
	err = s.config.Store.RescheduleJob(ctx, job, next)
	if err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrStale) {
		s.config.Log.Error("could not store a job's next time", "channel", job.Channel, "error", err)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.heldUntil[job.Subject()] = s.config.Now().Add(unstoredRetry)
	}
	return next.IsZero()
}

// do has a job that panics wait for the longest retry.
func (s *Scheduler) do(ctx context.Context, worker Worker, job store.Job) (next time.Time, _ error) {
	next = s.config.Now().Add(longestRetry)
	defer s.config.Log.RecoverPanic(job.Channel)
	ctx, settle := s.countYields(ctx, job.Subject())
	defer settle()
	return worker.Do(ctx, job)
}

// countYields returns the context for a subject's job, and a function to call when the job has
// ended. The count starts again after a job that did not give way.
func (s *Scheduler) countYields(ctx context.Context, subject string) (_ context.Context, settle func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	yields := cmp.Or(s.yields[subject], &llm.Yields{})
	delete(s.yields, subject)
	before := yields.Count()
	return llm.WithYields(ctx, yields), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if yields.Count() > before {
			s.yields[subject] = yields
		}
	}
}

func (l *lane) isClosed() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

func await(ctx context.Context, lanes []*lane) {
	for _, l := range lanes {
		select {
		case <-l.done:
		case <-ctx.Done():
			return
		}
	}
}

// every calls work at an interval, and whenever it is woken, until ctx ends. wake may be nil.
func every(ctx context.Context, interval time.Duration, wake <-chan struct{}, work func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-wake:
		case <-ctx.Done():
			return
		}
		work()
	}
}
