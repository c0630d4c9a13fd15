package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omen/internal/testkit"
)

func TestAnOversizedHistoryIsRefusedCheaply(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history.jsonl")
	refusal := func() string {
		var err error
		if allocated := testkit.Allocated(t, func() { _, err = readImport(path, func(int, int) {}) }); allocated > 64<<20 {
			t.Errorf("the refusal allocated %d MiB", allocated>>20)
		}
		return fmt.Sprint(err)
	}
	long := `{"id": 1, "speaker": "Aki", "time": "2026-03-01T21:00:00Z", "text": "` + strings.Repeat("長", 10*maxTextLength) + `"}`
	testkit.Must(t, os.WriteFile(path, []byte(strings.Repeat("\n", 4<<20)+long), 0o600))
	testkit.Contains(t, refusal(), "longer than 20000 characters")
	testkit.Must(t, os.Truncate(path, 10*maxHistorySize))
	testkit.Contains(t, refusal(), "limit of 512 MiB")
}
