// Package wait has the two small ways in which Omen's goroutines wait.
package wait

import (
	"context"
	"time"
)

// Sleep reports false if ctx ended first.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// Wake tells whoever waits on a channel of capacity one, and never blocks.
func Wake(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
