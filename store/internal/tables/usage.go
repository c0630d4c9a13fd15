package tables

import (
	"context"
	"sync"
	"time"

	"omen/store"
)

// wholeBot owns the usage of all servers together.
const wholeBot = "*"

// spendTimeout bounds a write of usage, which no single caller may cancel.
const spendTimeout = 30 * time.Second

// spendQueue lets all the usage that arrives during one write share the next. Every turn
// adds to the whole bot's row, so with a write each, turns would wait in line for it.
type spendQueue struct {
	writing sync.Mutex
	mu      sync.Mutex
	next    *spendBatch
}

type spendBatch struct {
	items []serverUsage
	// err is set, under spendQueue.writing, by the caller who writes the batch.
	err error
}

type serverUsage struct {
	server string
	store.Usage
}

func (q *spendQueue) join(item serverUsage) *spendBatch {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.next == nil {
		q.next = &spendBatch{}
	}
	q.next.items = append(q.next.items, item)
	return q.next
}

// take closes a batch to newcomers. It reports false if another caller has taken the batch.
func (q *spendQueue) take(batch *spendBatch) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.next != batch {
		return false
	}
	q.next = nil
	return true
}

func (s *Store) Spend(ctx context.Context, server string, spent store.Usage) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	batch := s.spending.join(serverUsage{server, spent})
	s.spending.writing.Lock()
	defer s.spending.writing.Unlock()
	if s.spending.take(batch) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), spendTimeout)
		defer cancel()
		batch.err = s.update(ctx, func(t *txn) { t.addUsage(batch.items) })
	}
	return batch.err
}

func (t *txn) addUsage(items []serverUsage) {
	t.lock("usage")
	sums := map[string]store.Usage{}
	for _, item := range items {
		for _, owner := range []string{item.server, wholeBot} {
			sum, known := sums[owner]
			if !known {
				sum = t.usageOn(item.Day, owner)
			}
			if sum.Day < item.Day { // The batch spans midnight.
				sum = store.Usage{Day: item.Day}
			}
			sum.Tokens += item.Tokens
			sum.Estimated += item.Estimated
			sum.Cost += item.Cost
			sums[owner] = sum
		}
	}
	for owner, sum := range sums {
		t.put(usage, owner, nil, sum)
	}
}

func (t *txn) usageOn(day, owner string) store.Usage {
	if spent := get[store.Usage](t, usage, owner, nil); spent.Day >= day {
		return spent
	}
	return store.Usage{Day: day}
}

func (s *Store) Spent(ctx context.Context, server, day string) (here, everywhere store.Usage, _ error) {
	both, err := read(ctx, s, func(t *txn) [2]store.Usage {
		return [2]store.Usage{t.usageOn(day, server), t.usageOn(day, wholeBot)}
	})
	return both[0], both[1], err
}
