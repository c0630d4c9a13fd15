package bolt

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"omen/internal/testkit"
	"omen/store"
)

// BenchmarkRecentlyReported lists fifty replies among a million messages in 1,000 channels.
func BenchmarkRecentlyReported(b *testing.B) {
	const channels, messagesEach = 1000, 1000
	s, err := Open(filepath.Join(b.TempDir(), "omen.db"), Options{})
	testkit.Must(b, err)
	defer s.Close()
	reports := s.(store.Reports)
	past := make([]store.Message, messagesEach)
	for i := range past {
		past[i] = store.Message{ID: fmt.Sprint(i), Author: "aki", Text: "こんにちは", Time: time.Now()}
	}
	report := json.RawMessage(`"` + strings.Repeat("x", 3000) + `"`)
	var fill errgroup.Group
	fill.SetLimit(100)
	for i := range channels {
		fill.Go(func() error {
			place := store.Place{Channel: fmt.Sprint("channel", i), Server: fmt.Sprint("server", i%10)}
			_, err := s.UpdateSession(b.Context(), place, func(*store.Session) {})
			if err == nil {
				_, err = s.Import(b.Context(), place.Channel, past)
			}
			for n := 0; n < store.MaxReports && err == nil; n++ {
				_, err = reports.SaveReportedReply(b.Context(), place.Channel, 0, store.Message{Persona: "masaru", Text: "やあ", Time: time.Now()}, report)
			}
			return err
		})
	}
	testkit.Must(b, fill.Wait())
	for b.Loop() {
		found, err := reports.RecentlyReported(b.Context(), "", 50)
		testkit.Must(b, err)
		testkit.Equal(b, len(found), 50)
	}
}
