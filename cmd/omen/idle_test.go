package main

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"omen/internal/testkit"
)

func TestMemoryIsFreedOnceAfterEachBurst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var allocated, collections, freed atomic.Uint64
		read := func() heapWork { return heapWork{allocated.Load(), collections.Load()} }
		go afterEachBurst(t.Context(), read, func() { freed.Add(1) })
		work := func(cycles int) {
			for range cycles {
				allocated.Add(4 << 20)
				collections.Add(1)
				time.Sleep(idlePeriod / 2)
			}
		}
		for burst := range uint64(2) {
			work(100)
			testkit.Equal(t, freed.Load(), burst)
			time.Sleep(time.Minute)
			testkit.Equal(t, freed.Load(), burst+1)
		}
		work(burstCollections - 1)
		time.Sleep(time.Minute)
		testkit.Equal(t, freed.Load(), 2)
	})
}

func TestTheRuntimeReportsItsHeapWork(t *testing.T) {
	testkit.Equal(t, readHeapWork().allocated > 0, true)
}
