package testkit

import "runtime"

// Allocated returns how many bytes the process allocates while work runs. A test
// that uses it must not be parallel.
func Allocated(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}
