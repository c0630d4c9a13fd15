package bolt

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"omen/store"
	"omen/store/internal/storetest"
)

func mustOpen(t *testing.T, path string) store.Store {
	t.Helper()
	s, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func tempPath(t *testing.T) string { return filepath.Join(t.TempDir(), "omen.db") }

func TestStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return mustOpen(t, tempPath(t)) })
}

func TestSecondOpenSaysInUse(t *testing.T) {
	t.Parallel()
	path := tempPath(t)
	mustOpen(t, path)
	if _, err := Open(path); !errors.Is(err, store.ErrInUse) {
		t.Fatalf("got %v, want ErrInUse", err)
	}
}

func TestUnreadableFilesAreRefusedUntouched(t *testing.T) {
	boltFile := func(bucket, version string) func(string) error {
		return func(path string) error {
			db, err := bbolt.Open(path, 0o600, nil)
			if err != nil {
				return err
			}
			defer db.Close()
			return db.Update(func(tx *bbolt.Tx) error {
				b, _ := tx.CreateBucket([]byte(bucket))
				return b.Put(versionKey, []byte(version))
			})
		}
	}
	for want, create := range map[string]func(string) error{
		"upgrade Omen":      boltFile("meta", "99"),
		"another program":   boltFile("other", "1"),
		"not an Omen store": func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("メモ"), 4096), 0o600) },
	} {
		path := tempPath(t)
		if err := create(path); err != nil {
			t.Fatal(err)
		}
		before, _ := os.ReadFile(path)
		_, err := Open(path)
		after, _ := os.ReadFile(path)
		if err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(before, after) {
			t.Errorf("got %v, want %q and an unchanged file", err, want)
		}
	}
}

func TestMigrationCopiesTheFileFirst(t *testing.T) {
	path := tempPath(t)
	mustOpen(t, path).Close()
	released := migrations
	migrations = append(migrations[:len(migrations):len(migrations)], func(*bbolt.Tx) error { return nil })
	mustOpen(t, path).Close()
	migrations = released

	if _, err := Open(path); err == nil {
		t.Error("the file kept its old format")
	}
	copies, _ := filepath.Glob(path + ".v*")
	if len(copies) != 1 {
		t.Fatalf("copies: %v", copies)
	}
	mustOpen(t, copies[0])
}
