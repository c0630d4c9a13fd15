package life_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"omen/agent/life"
	"omen/agent/persona"
	"omen/internal/testkit"
	"omen/store"
)

func withActions(t *testing.T, actions string) *life.Rules {
	rules, err := persona.ParseLife("needs: {money: {start: 0}}\nactions: {" + actions + "}")
	testkit.Must(t, err)
	return rules
}

// starts lists the deeds that begin in some hours, as "15:04 id".
func starts(l *life.Life, hours time.Duration) (all []string) {
	for end := l.At.Add(hours * time.Hour); l.At.Before(end); l.Step() {
		if deed, _, busy := l.Doing(l.At); busy && deed.Began.Equal(l.At) {
			all = append(all, l.At.Format("15:04 ")+deed.Action)
		}
	}
	return all
}

func TestAnAppointmentIsKeptEveryDayWhoeverChooses(t *testing.T) {
	usual := masaru(t)
	rapid.Check(t, func(t *rapid.T) {
		from := time.Duration(rapid.IntRange(0, 24*60-1).Draw(t, "from")) * time.Minute
		length := time.Duration(rapid.IntRange(30, 10*60).Draw(t, "length")) * time.Minute
		stream := life.Action{
			ID: "stream", Chance: 1, Effects: life.Amounts{"boredom": 3}, // The needs never call for it.
			At:       life.Hours{From: from, Until: (from + length) % (24 * time.Hour)},
			Duration: life.Duration{Duration: time.Duration(rapid.IntRange(1, 4).Draw(t, "hours")) * time.Hour},
		}
		rules := *usual
		rules.Actions = append(slices.Clone(usual.Actions), stream)
		modelsChoice := rapid.SampledFrom([]string{"", "sleep", "work", "stream"}).Draw(t, "choice")
		start := morning.Add(time.Duration(rapid.IntRange(0, 29).Draw(t, "minute")) * time.Minute)

		keptOn := map[int]bool{}
		for l := life.Resume(&rules, store.Life{}, start, 1); l.At.Before(start.AddDate(0, 0, 8)); l.Step() {
			l.Settle(modelsChoice)
			deed, _, busy := l.Doing(l.At)
			if !busy {
				t.Fatalf("a dead end at %v", l.At)
			}
			if deed.Action != stream.ID {
				continue
			}
			if !stream.At.Contains(deed.Began) {
				t.Fatalf("it began at %v", deed.Began)
			}
			keptOn[deed.Began.Add(-from).Day()] = true
		}
		for day := start.Day() + 1; day < start.Day()+7; day++ {
			if !keptOn[day] {
				t.Fatalf("it was missed on day %d", day)
			}
		}
	})
}

func TestHowAppointmentsShareADay(t *testing.T) {
	for actions, want := range map[string][]string{
		// A deed is cut short only if the appointment would not fit otherwise.
		"walk: {duration: 4h}, 配信: {at: 10-11, duration: 1h}":    {"09:00 walk", "10:00 配信", "11:00 walk"},
		"walk: {duration: 4h}, lunch: {at: 12-15, duration: 2h}": {"09:00 walk", "13:00 lunch"},
		// The rules prefer what there is time for.
		"toil: {duration: 5h, effects: {money: 1}}, nap: {duration: 1h}, tea: {at: 10-11, duration: 5h}": {"09:00 nap", "10:00 tea"},
		// One appointment gives way to another at the last moment.
		"work: {at: 9-13, duration: 8h}, lunch: {at: 12-13}":            {"09:00 work", "12:30 lunch"},
		"walk: {duration: 6h}, shop: {at: 10-11, requires: {money: 1}}": {"09:00 walk"},
		"tea: {at: '11:00-11:30'}":                                      {"11:00 tea"},
	} {
		got := starts(life.Resume(withActions(t, actions), store.Life{}, morning, 1), 6)
		if !slices.Equal(got, want) {
			t.Errorf("%s gave %q", actions, got)
		}
	}
}

func TestANightOwlSleepsInItsOwnHours(t *testing.T) {
	l := life.Resume(withActions(t, "prowl: {duration: 1h}, sleep: {at: 10-18, duration: 8h, asleep: true}"), store.Life{}, morning, 1)
	testkit.Equal(t, starts(l, 3), []string{"09:00 prowl", "10:00 sleep"})
	l.Talk(l.At.Add(time.Minute))
	l.Step()
	testkit.Equal(t, starts(l, 1), []string{"12:30 sleep"})
	testkit.Lacks(t, fmt.Sprint(starts(l, 20)), "sleep")
}

func TestHoursFollowTheClockWhenItChanges(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	testkit.Must(t, err)
	rules := withActions(t, "toil: {duration: 1h, effects: {money: 1}}, watch: {at: 22-6, effects: {money: -5}}")
	l := life.Resume(rules, store.Life{}, time.Date(2026, 10, 31, 22, 0, 0, 0, zone), 1)
	var kept []string
	for range 18 { // This night has nine hours.
		if l.Open && l.IsKeepingAppointment() {
			kept = append(kept, l.At.Format("02 15:04"))
		}
		l.Step()
	}
	testkit.Equal(t, kept, []string{"31 22:00"})
}
