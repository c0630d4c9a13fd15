package bolt

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"omen/internal/testkit"
	"omen/store"
	"omen/store/internal/tables"
)

var (
	pageSize = os.Getpagesize()
	quiet    = slog.New(slog.DiscardHandler)
	// longText is a message that spans several pages.
	longText = strings.Repeat("長い話。", pageSize/2)
)

// sample is the file of a store that has every kind of page.
type sample struct {
	data []byte
	key  []byte
	// inUse lists the pages that hold something.
	inUse []int
}

// newSample can leave the file as a crash does between an erasure and its compaction.
func newSample(t *testing.T, key []byte, erased bool) sample {
	path := tempPath(t)
	s := openWith(t, path, key)
	fill(t, s, "talk", "話")
	_, err := s.Hear(t.Context(), store.Place{Channel: "long"}, "ja", []store.Message{{ID: "1", Author: "b", Text: longText}})
	testkit.Must(t, err)
	if erased {
		fill(t, s, "erased", secret)
		_, err = s.Erase(t.Context(), "erased", store.Erasure{Person: "a"})
		testkit.Must(t, err)
	}
	made := sample{key: key}
	testkit.Must(t, s.(*tables.Store).Backend.(*file).db.Update(func(*bbolt.Tx) error { return nil }))
	testkit.Must(t, s.(*tables.Store).Backend.(*file).db.View(func(tx *bbolt.Tx) error {
		for id := 0; id < int(tx.Size())/pageSize; id++ {
			page, err := tx.Page(id)
			if err != nil {
				return err
			}
			if page.Type == "free" {
				continue
			}
			for range page.OverflowCount {
				made.inUse = append(made.inUse, id)
				id++
			}
			made.inUse = append(made.inUse, id)
		}
		return nil
	}))
	made.data, err = os.ReadFile(path)
	testkit.Must(t, err)
	return made
}

func (s sample) withPage(id int, content []byte) []byte {
	data := bytes.Clone(s.data)
	copy(data[id*pageSize:], content)
	return data
}

func isNamedDamage(err error) bool {
	return err != nil && strings.Contains(err.Error(), "omen.db is damaged") && strings.Contains(err.Error(), "backup")
}

func refusesUntouched(t *testing.T, what string, data, key []byte) {
	t.Helper()
	path := tempPath(t)
	testkit.Must(t, os.WriteFile(path, data, 0o600))
	opened, err := Open(path, Options{Key: key, Log: quiet})
	if err == nil {
		opened.Close()
	}
	after, _ := os.ReadFile(path)
	if !isNamedDamage(err) || !bytes.Equal(after, data) {
		t.Errorf("%s: got %v, want the damage named and an unchanged file", what, err)
	}
}

func TestALostPageIsRefusedUntouched(t *testing.T) {
	noise := make([]byte, pageSize)
	rand.NewChaCha8([32]byte{}).Read(noise)
	for _, s := range []sample{newSample(t, nil, false), newSample(t, key, true)} {
		for _, id := range s.inUse {
			refusesUntouched(t, fmt.Sprint("zeros in page ", id), s.withPage(id, make([]byte, pageSize)), s.key)
			refusesUntouched(t, fmt.Sprint("noise in page ", id), s.withPage(id, noise), s.key)
		}
	}
}

func TestATruncatedFileIsRefusedUntouched(t *testing.T) {
	s := newSample(t, nil, false)
	for size := 100; size < s.inUse[len(s.inUse)-1]*pageSize; size += pageSize * 3 / 2 {
		refusesUntouched(t, fmt.Sprint("cut to ", size), s.data[:size], nil)
	}
}

func TestAFolderIsNotTakenForADamagedFile(t *testing.T) {
	_, err := Open(t.TempDir(), Options{})
	if err == nil || isDamage(err) {
		t.Fatalf("got %v", err)
	}
}

// A power cut may tear the header that was being written. The other header then serves.
func TestATornHeaderIsNotDamage(t *testing.T) {
	s := newSample(t, nil, false)
	for id := range 2 {
		data := bytes.Clone(s.data)
		data[id*pageSize+72] ^= 0xff
		path := tempPath(t)
		testkit.Must(t, os.WriteFile(path, data, 0o600))
		testkit.Equal(t, count(t, mustOpen(t, path), "talk"), 200)
	}
}

// use reads and writes all over a sample, and returns the errors.
func use(t *testing.T, s store.Store) error {
	_, errTalk := s.Messages(t.Context(), "talk", 0, store.End)
	_, errLong := s.Messages(t.Context(), "long", 0, store.End)
	_, errErase := s.Erase(t.Context(), "talk", store.Erasure{Person: "a"})
	return errors.Join(errTalk, errLong, errErase)
}

func TestDamageMetWhileRunningStopsAllChanges(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file be rewritten")
	}
	s := newSample(t, key, false)
	harms := [][]byte{nil, s.data[:pageSize], s.data[:3*pageSize], make([]byte, len(s.data))}
	for _, id := range s.inUse[2:] {
		harms = append(harms, s.withPage(id, make([]byte, pageSize)))
	}
	for i, harmed := range harms {
		path := tempPath(t)
		testkit.Must(t, os.WriteFile(path, s.data, 0o600))
		var log testkit.Log
		opened, err := Open(path, Options{Key: key, Log: log.Logger()})
		testkit.Must(t, err)
		testkit.Must(t, os.WriteFile(path, harmed, 0o600))

		err = use(t, opened)
		before, _ := os.ReadFile(path)
		if err != nil && !isNamedDamage(opened.EndConversation(t.Context(), "long")) {
			t.Fatalf("harm %d: a write went ahead after %v", i, err)
		}
		// If nothing has met the damage yet, the compaction at the stop does.
		err = errors.Join(err, opened.Close())
		after, _ := os.ReadFile(path)
		if !isNamedDamage(err) || !bytes.Equal(before, after) || strings.Count(log.String(), "is damaged") != 1 {
			t.Fatalf("harm %d: got %v and the log %s, want the damage named once and an unchanged file", i, err, &log)
		}
	}
}

func TestABugInAReadIsNotTakenForDamage(t *testing.T) {
	s := mustOpen(t, tempPath(t))
	err := s.(*tables.Store).View(t.Context(), func(tables.Tx) error { panic("a bug") })
	testkit.Contains(t, fmt.Sprint(err), "a bug")
	testkit.Equal(t, isNamedDamage(err), false)
	fill(t, s, "talk", "話")
}

func TestALargeStoreIsReadThroughOnlyOnRequest(t *testing.T) {
	path := tempPath(t)
	s := mustOpen(t, path)
	fill(t, s, "large", strings.Repeat("x", 24<<10))
	testkit.Must(t, errors.Join(Verify(s), s.Close()))
	data, err := os.ReadFile(path)
	testkit.Must(t, err)
	clear(data[len(data)/4:][:pageSize])
	testkit.Must(t, os.WriteFile(path, data, 0o600))

	s, err = Open(path, Options{Log: quiet})
	testkit.Must(t, err)
	defer s.Close()
	testkit.Equal(t, isNamedDamage(Verify(s)), true)
}
