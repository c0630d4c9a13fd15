package bot

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// maxQueuedWork is how much work may wait in all lanes together. Past it, the shards wait.
const maxQueuedWork = 16384

// lanes runs the work of each lane in order, and no lane waits for another. A lane has a
// goroutine only while it has work.
type lanes struct {
	mu      sync.Mutex
	waiting map[string][]func()
	// slots is a semaphore of size maxQueuedWork.
	slots   chan struct{}
	running sync.WaitGroup
}

func newLanes() *lanes {
	return &lanes{waiting: map[string][]func(){}, slots: make(chan struct{}, maxQueuedWork)}
}

// add puts work at the end of a lane. done is closed after the work, which is skipped
// once ctx has ended.
func (l *lanes) add(ctx context.Context, lane string, work func()) (done <-chan struct{}) {
	finished := make(chan struct{})
	select {
	case l.slots <- struct{}{}:
	case <-ctx.Done():
		close(finished)
		return finished
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	queue, isRunning := l.waiting[lane]
	l.waiting[lane] = append(queue, func() {
		defer close(finished)
		<-l.slots
		if ctx.Err() == nil {
			work()
		}
	})
	if !isRunning {
		l.running.Go(func() { l.run(lane) })
	}
	return finished
}

// awaitQueued returns when the work that any lane has now is done, or when ctx ends.
func (l *lanes) awaitQueued(ctx context.Context) {
	l.mu.Lock()
	busy := slices.Collect(maps.Keys(l.waiting))
	l.mu.Unlock()
	// A lane runs its work in order, so an empty task ends only after all that was queued before it.
	var ends []<-chan struct{}
	for _, lane := range busy {
		ends = append(ends, l.add(ctx, lane, func() {}))
	}
	for _, end := range ends {
		await(ctx, end)
	}
}

func (l *lanes) run(lane string) {
	for batch := l.take(lane); batch != nil; batch = l.take(lane) {
		for _, work := range batch {
			work()
		}
	}
}

// take empties a lane. If it was empty already, the lane is gone.
func (l *lanes) take(lane string) []func() {
	l.mu.Lock()
	defer l.mu.Unlock()
	batch := l.waiting[lane]
	if batch == nil {
		delete(l.waiting, lane)
	} else {
		l.waiting[lane] = nil
	}
	return batch
}
