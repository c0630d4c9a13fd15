package memory

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"omen/agent/llm"
	"omen/internal/testkit"
	"omen/store"
	"omen/store/bolt"
)

// countingStore counts the messages that are read.
type countingStore struct {
	store.Store
	read int
}

func (s *countingStore) Messages(ctx context.Context, channel string, first, last int64) ([]store.Message, error) {
	messages, err := s.Store.Messages(ctx, channel, first, last)
	s.read += len(messages)
	return messages, err
}

func TestARecentErasureDoesNotRebuildTheIndex(t *testing.T) {
	ctx := t.Context()
	file, err := bolt.Open(filepath.Join(t.TempDir(), "omen.db"), bolt.Options{})
	testkit.Must(t, err)
	defer file.Close()
	var history []store.Message
	for i := range 500 {
		history = append(history, store.Message{ID: fmt.Sprint(i), Author: "a", Text: fmt.Sprint("entry ", i), Time: time.Now(), Conversation: int64(i)})
	}
	history[497].Text = "zebra 縞馬 giraffe"
	history[498].Text = "okapi 麒麟 giraffe"
	_, err = file.Import(ctx, "hall", history)
	testkit.Must(t, err)
	records := &countingStore{Store: file}
	m := New(records, llm.Route{}, slog.Default())
	recall := func(text string) (found []string) {
		session, err := file.Session(ctx, store.Place{Channel: "hall"})
		testkit.Must(t, err)
		recalled, err := m.Recall(ctx, []store.Session{session}, Query{Text: text, Now: time.Now()})
		testkit.Must(t, err)
		for _, line := range recalled.Lines {
			found = append(found, line.Text)
		}
		return found
	}
	testkit.Equal(t, len(recall("giraffe")), 2)

	records.read = 0
	_, err = file.Erase(ctx, "hall", store.Erasure{IDs: []string{"497"}})
	testkit.Must(t, err)
	testkit.Equal(t, recall("giraffe"), []string{"okapi 麒麟 giraffe"})
	testkit.Equal(t, recall("zebra 縞馬"), nil)
	testkit.Equal(t, records.read, 2)
	index := m.channels["hall"].index
	testkit.Lacks(t, fmt.Sprint(index.docs, index.terms, index.words, index.families), "zebra", "縞馬")
}
