// Package wait has helpers for goroutines that sleep or wait for a signal.
package wait

import (
	"context"
	"time"
)

// Sleep waits for d. It returns false if ctx ends first.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// Wake signals on a channel of capacity one. It never blocks: if a signal is
// already waiting, the new signal is dropped.
func Wake(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
