package terminal

import (
	"testing"
	"time"

	"omen/internal/testkit"
)

func TestAReactionWaitsWhileAReminderIsPrinted(t *testing.T) {
	screen := &Screen{}
	screen.mu.Lock() // The courier holds the lock while it prints.
	reacted := make(chan error, 1)
	go func() { reacted <- screen.React(t.Context(), "", "🎉") }()
	select {
	case <-reacted:
		t.Fatal("the reaction was printed in the middle of the reminder")
	case <-time.After(50 * time.Millisecond):
	}
	screen.mu.Unlock()
	testkit.Must(t, <-reacted)
}
