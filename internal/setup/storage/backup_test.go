package storage

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omen/internal/disk"
	"omen/internal/testkit"
	"omen/store"
)

// Backups of a damaged store would in time push the good backups out.
func TestADamagedRecordIsNotBackedUp(t *testing.T) {
	dir := t.TempDir()
	path, backup := filepath.Join(dir, "omen.db"), filepath.Join(dir, "backup.db")
	opener := Opener{Log: slog.New(slog.DiscardHandler)}
	source, err := opener.Open(path)
	testkit.Must(t, err)
	defer source.Close()
	_, err = source.Hear(t.Context(), store.Place{Channel: "c"}, "ja", []store.Message{{ID: "1", Author: "a", Text: strings.Repeat("話", 100)}})
	testkit.Must(t, err)

	data, err := os.ReadFile(path)
	testkit.Must(t, err)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	testkit.Must(t, err)
	defer file.Close()
	_, err = file.WriteAt(make([]byte, 30), int64(bytes.Index(data, []byte("話"))))
	testkit.Must(t, err)

	testkit.Contains(t, fmt.Sprint(opener.BackUp(t.Context(), source.Store, backup)), "omen.db is damaged")
	testkit.Equal(t, disk.Exists(backup), false)
}
