package bolt

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.etcd.io/bbolt"

	"omen/internal/testkit"
	"omen/store"
	"omen/store/internal/storetest"
	"omen/store/internal/tables"
)

func mustOpen(t *testing.T, path string) store.Store { return openWith(t, path, nil) }

func tempPath(t *testing.T) string { return filepath.Join(t.TempDir(), "omen.db") }

func TestStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return mustOpen(t, tempPath(t)) })
}

var key = bytes.Repeat([]byte{7}, 32)

func openWith(t *testing.T, path string, key []byte) store.Store {
	t.Helper()
	s, err := Open(path, Options{Key: key})
	testkit.Must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func TestSealedStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return openWith(t, tempPath(t), key) })
}

const secret = "合言葉はplum"

// fill puts the secret in every kind of record, among enough others to span pages.
func fill(t *testing.T, s store.Store, channel, text string) {
	place, ctx := store.Place{Channel: channel}, t.Context()
	messages := make([]store.Message, 200)
	for i := range messages {
		messages[i] = store.Message{ID: fmt.Sprint(i), Author: "a", Speaker: text, Text: text}
	}
	_, err := s.Hear(ctx, place, "ja", messages)
	testkit.Must(t, errors.Join(err, s.EndConversation(ctx, channel)))
	job := store.Job{Place: place, First: 1, Last: 200}
	testkit.Must(t, s.FinishJob(ctx, job, 0, store.Summary{First: 1, Last: 200, Text: text}, store.FactChanges{Add: []store.Fact{{About: "a", Text: text}}}))
}

func holds(t *testing.T, path, text string) bool {
	data, err := os.ReadFile(path)
	testkit.Must(t, err)
	return bytes.Contains(data, []byte(text))
}

func count(t *testing.T, s store.Store, channel string) int {
	messages, err := s.Messages(t.Context(), channel, 0, store.End)
	testkit.Must(t, err)
	return len(messages)
}

func TestErasedBytesLeaveTheFile(t *testing.T) {
	for name, then := range map[string]func(*testing.T, store.Store, string) store.Store{
		"within ten minutes": func(t *testing.T, s store.Store, _ string) store.Store {
			time.Sleep(10 * time.Minute)
			return s
		},
		"at a clean stop": func(t *testing.T, s store.Store, _ string) store.Store {
			testkit.Must(t, s.Close())
			return nil
		},
		"after a crash in the middle of a copy": func(t *testing.T, s store.Store, path string) store.Store {
			f := s.(*tables.Store).Backend.(*file)
			f.closed = true
			testkit.Must(t, errors.Join(f.db.Close(), os.WriteFile(path+".compact", []byte("half"), 0o600)))
			return mustOpen(t, path)
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				path := tempPath(t)
				s := mustOpen(t, path)
				fill(t, s, "kept", "stays")
				fill(t, s, "erased", secret)
				_, err := s.Erase(t.Context(), "erased", store.Erasure{Person: "a"})
				testkit.Must(t, err)
				testkit.Equal(t, holds(t, path, secret), true)

				if s = then(t, s, path); s == nil {
					testkit.Equal(t, holds(t, path, secret), false)
					s = mustOpen(t, path)
				}
				fill(t, s, "later", "new")
				left, _ := filepath.Glob(path + "*")
				testkit.Equal(t, []bool{holds(t, path, secret), holds(t, path, `"new"`), len(left) == 1}, []bool{false, true, true})
				testkit.Equal(t, count(t, s, "kept"), 200)
			})
		})
	}
}

func TestAKeyConvertsAPlainStoreAndNoOtherOpensIt(t *testing.T) {
	path := tempPath(t)
	plain := mustOpen(t, path)
	fill(t, plain, "c", secret)
	plain.Close()

	sealed := openWith(t, path, key)
	testkit.Equal(t, holds(t, path, secret), false)
	fill(t, sealed, "d", secret)
	sealed.Close()
	before, _ := os.ReadFile(path)
	for _, wrong := range [][]byte{nil, bytes.Repeat([]byte{8}, 32)} {
		_, err := Open(path, Options{Key: wrong})
		if after, _ := os.ReadFile(path); !errors.Is(err, store.ErrKey) || !bytes.Equal(before, after) {
			t.Errorf("got %v, want ErrKey and an unchanged file", err)
		}
	}
	sealed = openWith(t, path, key)
	facts, err := sealed.Facts(t.Context(), "c")
	testkit.Must(t, err)
	testkit.Equal(t, []any{facts[0].Text, count(t, sealed, "c"), holds(t, path, secret)}, []any{secret, 200, false})
}

func TestSecondOpenSaysInUse(t *testing.T) {
	t.Parallel()
	path := tempPath(t)
	mustOpen(t, path)
	if _, err := Open(path, Options{}); !errors.Is(err, store.ErrInUse) {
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
		_, err := Open(path, Options{})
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

	if _, err := Open(path, Options{}); err == nil {
		t.Error("the file kept its old format")
	}
	copies, _ := filepath.Glob(path + ".v*")
	if len(copies) != 1 {
		t.Fatalf("copies: %v", copies)
	}
	mustOpen(t, copies[0])
}

func TestAnErasureTakesTheCopyThatAMigrationLeft(t *testing.T) {
	path := tempPath(t)
	testkit.Must(t, os.WriteFile(path+".v1", []byte("a secret"), 0o600))
	s := mustOpen(t, path)
	_, err := s.Hear(t.Context(), store.Place{Channel: "hall"}, "en", []store.Message{{ID: "1", Author: "a", Text: "a secret"}})
	testkit.Must(t, err)
	_, err = s.Erase(t.Context(), "hall", store.Erasure{IDs: []string{"1"}})
	testkit.Must(t, err)
	testkit.Must(t, s.Close())
	copies, _ := filepath.Glob(path + ".v*")
	testkit.Equal(t, copies, nil)
}
