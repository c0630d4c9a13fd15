package testkit

import (
	"runtime"
	"testing"
)

// Allocated returns how many bytes the process allocates while work runs. A test
// that uses it must not be parallel.
//
// Under the race detector it skips the test, because sync.Pool then drops items at
// random, and the count for the same work varies several times over.
func Allocated(t testing.TB, work func()) int {
	t.Helper()
	if RaceEnabled {
		t.Skip("the race detector keeps pools from reusing memory")
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}
