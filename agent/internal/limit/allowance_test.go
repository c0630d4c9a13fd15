package limit

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"omen/agent/internal/media"
	"omen/agent/internal/storage"
	"omen/internal/testkit"
	"omen/store"
	"omen/store/bolt"
)

var (
	hall       = store.Place{Server: "home", Channel: "hall"}
	onePicture = store.MediaUse{Pictures: 1}
)

// newAllowances returns allowances in Japan, whose clock stands a minute before midnight there.
func newAllowances(t *testing.T, daily store.MediaUse) (Allowances, *time.Time) {
	records, err := bolt.Open(filepath.Join(t.TempDir(), "omen.db"), bolt.Options{})
	testkit.Must(t, err)
	t.Cleanup(func() { records.Close() })
	now := time.Date(2026, 4, 1, 14, 59, 0, 0, time.UTC)
	return Allowances{Daily: daily, Store: storage.Extend(records), Zone: time.FixedZone("JST", 9*60*60), Now: func() time.Time { return now }}, &now
}

func TestAMemberHasAFifthOfAServersDay(t *testing.T) {
	kept, now := newAllowances(t, store.MediaUse{Pictures: 3})
	inRAM := kept
	inRAM.Store = storage.Extend(struct{ store.Store }{})
	start := *now
	for _, a := range []Allowances{kept, inRAM} {
		*now = start
		take := func(place store.Place, member string, want error) {
			t.Helper()
			if err := a.Take(t.Context(), place, member, onePicture); !errors.Is(err, want) {
				t.Fatalf("%s got %v, want %v", member, err, want)
			}
		}
		take(hall, "あき", nil) // A fifth is rounded up.
		take(hall, "あき", ErrMembersShareUsed)
		take(hall, "", nil)
		take(hall, "", nil)
		take(hall, "haru", ErrServersShareUsed)
		take(store.Place{Server: "away", Channel: "porch"}, "あき", nil)

		testkit.Must(t, a.Adjust(t.Context(), hall, "あき", store.MediaUse{Pictures: -1}))
		take(hall, "あき", nil)
		*now = now.Add(time.Minute)
		take(hall, "あき", nil)
	}
}

func TestAudioIsRefusedWholeAndCountedApartFromPictures(t *testing.T) {
	a, _ := newAllowances(t, store.MediaUse{Audio: 5 * time.Minute})
	ctx := t.Context()
	testkit.Must(t, a.Take(ctx, hall, "aki", store.MediaUse{Audio: 40 * time.Second}))
	testkit.Equal(t, errors.Is(a.Take(ctx, hall, "aki", store.MediaUse{Audio: 21 * time.Second}), ErrMembersShareUsed), true)
	testkit.Must(t, a.Take(ctx, hall, "aki", store.MediaUse{Audio: 20 * time.Second}))
	testkit.Must(t, a.Adjust(ctx, hall, "aki", store.MediaUse{Audio: time.Hour, Pictures: -5}))
	testkit.Must(t, a.Take(ctx, hall, "aki", store.MediaUse{Pictures: 1000}))
	used, err := a.Today(ctx, hall)
	testkit.Must(t, err)
	testkit.Equal(t, used.Total, store.MediaUse{Pictures: 1000, Audio: 61 * time.Minute})
}

func TestGaugesShowOnlyWhatIsOn(t *testing.T) {
	a, _ := newAllowances(t, store.MediaUse{Audio: time.Hour})
	testkit.Must(t, a.Take(t.Context(), hall, "aki", store.MediaUse{Pictures: 2, Audio: 65 * time.Second}))
	testkit.Must(t, a.Take(t.Context(), hall, "haru", onePicture))
	const audio = "今日の音声（分:秒） 1:05 / 60:00 1:05 / 12:00"
	on := media.Service{Model: "m"}
	for services, want := range map[media.Config]string{
		{}:                  "",
		{Image: on}:         "今日の絵 3（上限なし） 2（上限なし）",
		{Transcription: on}: audio,
		{VoicevoxURL: "v"}:  audio,
	} {
		gauges, err := Gauges{Allowances: a, Services: services}.Read(t.Context(), hall, "aki")
		testkit.Must(t, err)
		got := ""
		for _, g := range gauges {
			got += fmt.Sprintf("%s %s %s", g.Title.JA, g.Server.JA, g.Member.JA)
		}
		testkit.Equal(t, got, want)
	}
}
