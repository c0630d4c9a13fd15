package main

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"omen/internal/wait"
)

const (
	// The bot is idle if it allocates less than idleBytes in an idlePeriod.
	idlePeriod = 250 * time.Millisecond
	idleBytes  = 64 << 10
	// burstCollections is how many garbage collections make a burst of work. Giving
	// memory back takes one more, so a larger number makes that a smaller share.
	burstCollections = 5
)

// heapWork is what the process has done since it started.
type heapWork struct{ allocated, collections uint64 }

func readHeapWork() heapWork {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/cycles/automatic:gc-cycles"}}
	metrics.Read(samples)
	return heapWork{allocated: samples[0].Value.Uint64(), collections: samples[1].Value.Uint64()}
}

// freeMemoryWhenIdle gives the system back what a burst of work, such as connecting
// to Discord, has left unused. Go would keep that memory for minutes.
func freeMemoryWhenIdle(ctx context.Context) {
	afterEachBurst(ctx, readHeapWork, debug.FreeOSMemory)
}

// afterEachBurst calls act whenever the process falls idle after a burst, until ctx ends.
func afterEachBurst(ctx context.Context, read func() heapWork, act func()) {
	var previous, atLastAct heapWork
	for wait.Sleep(ctx, idlePeriod) {
		now := read()
		isIdle := now.allocated-previous.allocated < idleBytes
		if isIdle && now.collections-atLastAct.collections >= burstCollections {
			act()
			atLastAct = now
		}
		previous = now
	}
}
