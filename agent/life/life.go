package life

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"omen/store"
)

const (
	// longestCatchUp is how many ticks of an absence are lived. Earlier ones
	// would leave no trace.
	longestCatchUp = 500
	remembered     = 24 * time.Hour
	maxDeeds       = 100
	groggyFor      = 20 * time.Minute
)

// Life is a stored life with the rules that move it.
type Life struct {
	store.Life
	*Rules
	zone *time.Location
	seed uint64
}

// Resume takes up a stored life, or begins one, and lives it by the rules until
// now. The same arguments give the same life, so that readers agree without
// writing. The rules may have been edited since it was stored.
func Resume(rules *Rules, stored store.Life, now time.Time, seed uint64) *Life {
	l := &Life{Life: stored, Rules: rules, zone: now.Location(), seed: seed}
	l.Levels, l.Deeds, l.Life.Gifts = Amounts{}, slices.Clone(l.Deeds), slices.Clone(stored.Gifts)
	for _, n := range rules.Needs {
		level, known := stored.Levels[n.ID]
		if !known {
			level = n.Start
		}
		l.Levels[n.ID] = level
	}
	l.add(nil, 0)
	if l.At.IsZero() {
		l.At = now
		l.begin(l.choose())
	}
	if missed := now.Sub(l.At)/rules.Tick.Duration - longestCatchUp; missed > 0 {
		l.At = l.At.Add(missed * rules.Tick.Duration)
	}
	for !l.Next().After(now) {
		l.Step()
	}
	return l
}

// Next returns the time of the next tick.
func (l *Life) Next() time.Time { return l.At.Add(l.Tick.Duration) }

// Step lives one tick. If the present deed ends, the rules choose the next.
func (l *Life) Step() {
	for _, n := range l.Needs {
		l.Levels[n.ID] += n.Drift
	}
	deed, action, busy := l.Doing(l.At)
	l.add(l.effects(deed, action), 1/float64(l.ticks(action)))
	if l.At, l.Open = l.Next(), false; !busy || !deed.Ends.After(l.At) {
		l.begin(l.choose())
	}
	l.Deeds = slices.DeleteFunc(l.Deeds[max(len(l.Deeds)-maxDeeds, 0):], func(d store.Deed) bool { return l.At.Sub(d.Ends) > remembered })
	l.Life.Gifts = slices.DeleteFunc(l.Life.Gifts, func(g store.Gift) bool { return l.At.Sub(g.Time) > remembered+time.Hour })
}

// Doing returns what is under way at a time in the present tick, if anything.
func (l *Life) Doing(now time.Time) (store.Deed, Action, bool) {
	if len(l.Deeds) > 0 {
		deed := l.Deeds[len(l.Deeds)-1]
		if action, known := l.Action(deed.Action); known && deed.Ends.After(l.Clock(now)) {
			return deed, action, true
		}
	}
	return store.Deed{}, Action{}, false
}

func (l *Life) ticks(a Action) int {
	return max(int(math.Ceil(float64(a.Duration.Duration)/float64(l.Tick.Duration))), 1)
}

func (l *Life) effects(deed store.Deed, a Action) Amounts {
	effects := Amounts{}
	for _, n := range l.Needs {
		if amount := a.Effects[n.ID]; !deed.Failed || !n.helps(amount) {
			effects[n.ID] = amount
		}
		if deed.Event > 0 && deed.Event <= len(a.Events) {
			effects[n.ID] += a.Events[deed.Event-1].Effects[n.ID]
		}
	}
	return effects
}

// add applies a share of the effects, and keeps every need in bounds.
func (l *Life) add(effects Amounts, share float64) {
	for _, n := range l.Needs {
		level := l.Levels[n.ID] + effects[n.ID]*share
		if near := math.Round(level*100) / 100; math.Abs(level-near) < 1e-9 { // or three thirds of a meal would fall short of one
			level = near
		}
		l.Levels[n.ID] = min(max(level, n.Min), n.Max)
	}
}

// dice are the same for the same tick.
func (l *Life) dice(purpose uint64) *rand.Rand {
	return rand.New(rand.NewPCG(l.seed+purpose, uint64(l.At.UnixMilli())*0x9e3779b97f4a7c15))
}

func (l *Life) begin(a Action, possible bool) {
	if l.Open = possible; !possible {
		return
	}
	dice := l.dice(1)
	deed := store.Deed{Action: a.ID, Began: l.At, Ends: l.At.Add(time.Duration(l.ticks(a)) * l.Tick.Duration), Failed: dice.Float64() >= a.Chance}
	for i, event := range a.Events {
		if dice.Float64() < event.Chance && deed.Event == 0 && !deed.Failed {
			deed.Event = i + 1
		}
	}
	l.Deeds = append(l.Deeds, deed)
}

// Lacking returns the needs that are too low for an action.
func (l *Life) Lacking(a Action) []Need {
	return slices.DeleteFunc(slices.Clone(l.Needs), func(n Need) bool {
		least, required := a.Requires[n.ID]
		return !required || l.Levels[n.ID] >= least
	})
}

// Settle closes an open choice. If the action is known and possible, it takes
// the place of the rules' own.
func (l *Life) Settle(id string) {
	if a, known := l.Action(id); l.Open && known && len(l.Lacking(a)) == 0 {
		l.Deeds = l.Deeds[:len(l.Deeds)-1]
		l.begin(a, true)
	}
	l.Open = false
}

// Talk notes that someone has spoken, which wakes a sleeper.
func (l *Life) Talk(now time.Time) {
	now = l.Clock(now)
	if _, action, _ := l.Doing(now); action.Asleep {
		l.Woken, l.Deeds[len(l.Deeds)-1].Ends = now, now
	}
	l.Talked, l.Open = now, false
}

// Clock returns the life's own time, which an author may have stepped ahead.
func (l *Life) Clock(now time.Time) time.Time {
	if l.At.After(now) {
		return l.At
	}
	return now
}

// Groggy reports whether it was woken just now.
func (l *Life) Groggy(now time.Time) bool { return l.Clock(now).Sub(l.Woken) < groggyFor }

// ErrEnough refuses a gift past its daily limit.
var ErrEnough = errors.New("you have had enough of that for today; decline it")

// Give applies a gift at once. Days are those of the life's zone.
func (l *Life) Give(gift Gift, now time.Time) error {
	given := 0
	for _, g := range l.Life.Gifts {
		if g.ID == gift.ID && g.Time.In(l.zone).YearDay() == now.In(l.zone).YearDay() {
			given++
		}
	}
	if given >= gift.PerDay {
		return ErrEnough
	}
	l.Life.Gifts = append(l.Life.Gifts, store.Gift{ID: gift.ID, Time: now})
	l.add(gift.Effects, 1)
	return nil
}

// Record returns the life as it is to be stored.
func (l *Life) Record() store.Life {
	record := l.Life
	record.Levels = maps.Clone(l.Levels)
	return record
}
