package studio

import (
	"context"
	"sync"

	"omen/internal/i18n"
)

// job is slow work that a page starts and then watches. It keeps the result of its last run.
type job[Result any] struct {
	work *background

	mu     sync.Mutex
	state  jobState[Result]
	cancel context.CancelFunc
}

type jobState[Result any] struct {
	IsRunning, IsDone bool
	// Done and Total count the steps of a job that reports them.
	Done, Total int
	Result      Result
	Failure     i18n.Text
}

// start does nothing while the job is running.
func (j *job[Result]) start(run func(context.Context) (Result, error)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.state.IsRunning {
		return
	}
	j.state = jobState[Result]{IsRunning: true}
	j.cancel = j.work.start(func(ctx context.Context) {
		result, err := run(ctx)
		j.mu.Lock()
		defer j.mu.Unlock()
		switch {
		case ctx.Err() != nil:
			j.state = jobState[Result]{}
		case err != nil:
			j.state = jobState[Result]{Failure: i18n.Describe(err)}
		default:
			j.state = jobState[Result]{IsDone: true, Result: result}
		}
	})
}

func (j *job[Result]) progress(done, total int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.state.Done = done
	j.state.Total = total
}

func (j *job[Result]) stop() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.cancel != nil {
		j.cancel()
	}
}

func (j *job[Result]) current() jobState[Result] {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.state
}
