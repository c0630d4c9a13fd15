package agent

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"omen/internal/pgtest"
	"omen/internal/testkit"
	"omen/store"
	"omen/store/postgres"
)

// newPostgresRig returns a rig whose store is at the end of a link. It has the dearest plain
// turn: a persona with a life, a budget to check, and a summary to show.
func newPostgresRig(t testing.TB, delay time.Duration, connections int) (*rig, *pgtest.Link) {
	link := pgtest.NewLink(t, pgtest.New(t), delay)
	r := newRig(t, rigOptions{personas: hermit, change: func(c *Config) { c.Budget.WholeBot = 1 << 40 }})
	r.halt()
	// A connection that has been idle for a second is pinged before use, which a test cannot rule out.
	address := fmt.Sprint(link.Address, "&pool_max_conns=", connections)
	var err error
	r.store, _, err = postgres.Open(t.Context(), address, postgres.Options{Key: bytes.Repeat([]byte{7}, 32)})
	testkit.Must(t, err)
	r.config.Store = r.store
	r.Agent = New(r.config)

	// These turns also have each statement prepared.
	r.say(hall, "Aki", "hello")
	r.endAndSummarise(hall)
	for range 3 {
		r.mention(hall)
	}
	return r, link
}

// mention does all that the bot does for a message.
func (r *rig) mention(place Place) {
	m := message("Aki", "今日はいい天気だね")
	if _, err := r.Listening(r.Context(), place, m); err != nil {
		r.Error(err)
	}
	r.Hear(place, m, r)
	r.desk.Inbox.WaitFor(r.Context(), place.Channel)
}

func TestATurnOnPostgresTakesAtMostTenRoundTrips(t *testing.T) {
	r, link := newPostgresRig(t, 0, 1)
	// The fewest of a few turns leaves out any ping.
	fewest := int64(1000)
	for range 3 {
		before := link.RoundTrips.Load()
		r.mention(hall)
		fewest = min(fewest, link.RoundTrips.Load()-before)
	}
	testkit.Equal(t, strings.Join(r.heard(), " "), "ok ok ok ok ok ok ok")
	if fewest < 1 || fewest > 10 {
		t.Errorf("a turn took %d round trips", fewest)
	}
}

// BenchmarkTurnOnPostgres adds 2 ms to each round trip. The model answers at once.
func BenchmarkTurnOnPostgres(b *testing.B) {
	for _, channels := range []int{1, 50} {
		b.Run(fmt.Sprint(channels, " at once"), func(b *testing.B) {
			r, link := newPostgresRig(b, 2*time.Millisecond, 16)
			round := func() {
				done := make(chan struct{})
				for i := range channels {
					go func() {
						r.mention(Place{Place: store.Place{Channel: fmt.Sprint("c", i), Server: fmt.Sprint("s", i)}})
						done <- struct{}{}
					}()
				}
				for range channels {
					<-done
				}
			}
			for range 5 {
				round()
			}
			before := link.RoundTrips.Load()
			for b.Loop() {
				round()
			}
			b.ReportMetric(float64(link.RoundTrips.Load()-before)/float64(b.N*channels), "trips/turn")
		})
	}
}
