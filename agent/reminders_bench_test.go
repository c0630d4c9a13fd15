package agent

import (
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"omen/internal/testkit"
	"omen/store"
)

// fillWithReminders shares reminders among a hundred servers, the first of which has the hall.
// They fall due between an hour and two days from now.
func (r *rig) fillWithReminders(count int) {
	const servers = 100
	eachServer := count / servers
	ctx := r.Context()
	records := r.turns.Store
	var adding errgroup.Group
	adding.SetLimit(200) // Concurrent writes share a sync.
	for server := range servers {
		place := hall.Place
		if server > 0 {
			place = store.Place{Channel: fmt.Sprint("c", server), Server: fmt.Sprint("s", server)}
		}
		asked := store.Message{ID: "asked", Author: "someone", Text: "remind me", Time: time.Now()}
		_, err := records.Hear(ctx, place, "en", []store.Message{asked})
		testkit.Must(r, err)
		testkit.Must(r, records.EndConversation(ctx, place.Channel))
		for i := range eachServer {
			reminder := store.Reminder{
				ID: fmt.Sprint(i), Place: place, Message: asked.ID, Author: fmt.Sprint(server, "/", i/20),
				Text: "洗濯物を取り込む", Due: time.Now().Add(time.Hour + time.Duration(i*servers+server)*time.Second),
			}
			limits := store.ReminderLimits{EachMember: 20, EachServer: eachServer}
			adding.Go(func() error { return records.AddReminder(ctx, reminder, asked, 0, limits) })
		}
	}
	testkit.Must(r, adding.Wait())
}

// BenchmarkWaitingReminders compares a turn, and all that an idle bot does in a second, with and
// without reminders that are not yet due. The model answers at once.
func BenchmarkWaitingReminders(b *testing.B) {
	for _, count := range []int{0, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			r := newRig(b, rigOptions{personas: `personas: {a: {name: Nagi, prompt: p, skills: [set_reminder]}}`})
			r.fillWithReminders(count)
			r.Settle(b.Context())
			b.Run("idle second", func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					r.jobs.Settle(b.Context())
					r.upkeep.Sweep(b.Context())
				}
			})
			b.Run("turn", func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					r.mention(hall)
				}
			})
		})
	}
}
