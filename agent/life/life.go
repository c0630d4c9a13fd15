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
	// longestCatchUp is how many ticks of an absence are simulated. Earlier ticks
	// would leave no trace.
	longestCatchUp = 500
	// rememberedFor is how long a deed is kept after it ends.
	rememberedFor = 24 * time.Hour
	maxDeeds      = 100
	groggyFor     = 20 * time.Minute
)

// Each use of randomness in a tick has dice of its own.
const (
	diceForWhim = iota
	diceForOutcome
)

// Life is a stored life with the rules that move it. Both have Gifts: Life.Gifts were
// given, and Rules.Gifts can be.
type Life struct {
	store.Life
	*Rules
	zone *time.Location
	seed uint64
}

// Resume continues a stored life, or begins a new one, and advances it by the rules
// until now. The same arguments give the same life, so readers agree without
// writing. The rules may have been edited since the life was stored.
func Resume(rules *Rules, stored store.Life, now time.Time, seed uint64) *Life {
	l := &Life{Life: stored, Rules: rules, zone: now.Location(), seed: seed}
	l.Deeds = slices.Clone(stored.Deeds)
	l.Life.Gifts = slices.Clone(stored.Gifts)
	l.Levels = Amounts{}
	for _, n := range rules.Needs {
		level, known := stored.Levels[n.ID]
		if !known {
			level = n.Start
		}
		l.setLevel(n, level)
	}
	if l.At.IsZero() {
		l.At = now
		l.beginBest()
	}
	if skipped := now.Sub(l.At)/rules.Tick.Duration - longestCatchUp; skipped > 0 {
		l.At = l.At.Add(skipped * rules.Tick.Duration)
	}
	for !l.Next().After(now) {
		l.Step()
	}
	return l
}

// Next returns the time of the next tick.
func (l *Life) Next() time.Time { return l.At.Add(l.Tick.Duration) }

// Step advances the life by one tick. If the present deed ends, or must give way to an
// appointment, the rules choose the next.
func (l *Life) Step() {
	for _, n := range l.Needs {
		l.Levels[n.ID] += n.Drift
	}
	deed, action, busy := l.Doing(l.At)
	l.apply(l.effectsOf(deed, action), 1/float64(l.ticksOf(action)))
	l.At = l.Next()
	l.Open = false
	if !busy || !deed.Ends.After(l.At) {
		l.beginBest()
	} else if appointment, isUrgent := l.urgentAppointment(action); isUrgent {
		l.lastDeed().Ends = l.At
		l.begin(appointment)
		l.Open = true
	}
	l.forgetOldDeedsAndGifts()
}

func (l *Life) forgetOldDeedsAndGifts() {
	l.Deeds = slices.DeleteFunc(lastN(l.Deeds, maxDeeds), func(d store.Deed) bool {
		return l.At.Sub(d.Ends) > rememberedFor
	})
	// Gifts are limited by the calendar day, which has 25 hours when clocks go back.
	l.Life.Gifts = slices.DeleteFunc(l.Life.Gifts, func(g store.Gift) bool {
		return l.At.Sub(g.Time) > rememberedFor+time.Hour
	})
}

func lastN[T any](list []T, n int) []T { return list[max(len(list)-n, 0):] }

// Doing returns what is under way at a time in the present tick, if anything.
func (l *Life) Doing(now time.Time) (store.Deed, Action, bool) {
	if len(l.Deeds) == 0 {
		return store.Deed{}, Action{}, false
	}
	deed := *l.lastDeed()
	action, known := l.Action(deed.Action)
	if !known || !deed.Ends.After(l.Clock(now)) {
		return store.Deed{}, Action{}, false
	}
	return deed, action, true
}

func (l *Life) lastDeed() *store.Deed { return &l.Deeds[len(l.Deeds)-1] }

// ticksOf returns an action's duration in whole ticks, rounded up.
func (l *Life) ticksOf(a Action) int {
	return max(int(math.Ceil(float64(a.Duration.Duration)/float64(l.Tick.Duration))), 1)
}

// lengthOf returns how long an action really takes, as it lasts whole ticks.
func (l *Life) lengthOf(a Action) time.Duration { return time.Duration(l.ticksOf(a)) * l.Tick.Duration }

// effectsOf returns a deed's total effects, with those of its event. A failed deed
// has only the action's costs.
func (l *Life) effectsOf(deed store.Deed, a Action) Amounts {
	event, _ := a.eventOf(deed)
	effects := Amounts{}
	for _, n := range l.Needs {
		if amount := a.Effects[n.ID]; !deed.Failed || !n.isHelpedBy(amount) {
			effects[n.ID] = amount
		}
		effects[n.ID] += event.Effects[n.ID]
	}
	return effects
}

// eventOf returns the event that happened during a deed. Deed.Event counts from 1,
// and may name an event that has since left the rules.
func (a Action) eventOf(deed store.Deed) (event Event, happened bool) {
	if deed.Event < 1 || deed.Event > len(a.Events) {
		return Event{}, false
	}
	return a.Events[deed.Event-1], true
}

// apply adds a share of the effects to the needs.
func (l *Life) apply(effects Amounts, share float64) {
	for _, n := range l.Needs {
		l.setLevel(n, l.Levels[n.ID]+effects[n.ID]*share)
	}
}

// setLevel keeps a need within its bounds. It also removes floating-point error,
// or three thirds of a meal would fall short of a whole meal.
func (l *Life) setLevel(n Need, level float64) {
	if rounded := math.Round(level*100) / 100; math.Abs(level-rounded) < 1e-9 {
		level = rounded
	}
	l.Levels[n.ID] = min(max(level, n.Min), n.Max)
}

// dice returns random numbers that are the same for the same tick and purpose.
func (l *Life) dice(purpose uint64) *rand.Rand {
	return rand.New(rand.NewPCG(l.seed+purpose, uint64(l.At.UnixMilli())*0x9e3779b97f4a7c15))
}

// begin starts a deed, and decides at once whether it fails or has an event.
func (l *Life) begin(a Action) {
	dice := l.dice(diceForOutcome)
	deed := store.Deed{
		Action: a.ID,
		Began:  l.At,
		Ends:   l.At.Add(l.lengthOf(a)),
		Failed: dice.Float64() >= a.Chance,
	}
	for i, event := range a.Events {
		if !deed.Failed && dice.Float64() < event.Chance {
			deed.Event = i + 1
			break
		}
	}
	l.Deeds = append(l.Deeds, deed)
}

// IsPossible reports whether an action is within its hours, and has what it requires.
func (l *Life) IsPossible(a Action) bool {
	return a.At.Contains(l.localTime()) && len(l.Lacking(a)) == 0
}

// Lacking returns the needs that are too low for an action.
func (l *Life) Lacking(a Action) []Need {
	return slices.DeleteFunc(slices.Clone(l.Needs), func(n Need) bool {
		least, required := a.Requires[n.ID]
		return !required || l.Levels[n.ID] >= least
	})
}

// Settle makes the choice of the present deed final. If that choice is still open,
// and the action with the id is possible, that action replaces what the rules chose,
// unless they chose an appointment.
func (l *Life) Settle(id string) {
	isReplaceable := l.Open && !l.IsKeepingAppointment()
	if a, known := l.Action(id); isReplaceable && known && l.IsPossible(a) {
		l.Deeds = l.Deeds[:len(l.Deeds)-1]
		l.begin(a)
	}
	l.Open = false
}

// Talk records that someone has spoken to the character, which wakes a sleeper.
func (l *Life) Talk(now time.Time) {
	now = l.Clock(now)
	if _, action, _ := l.Doing(now); action.Asleep {
		l.Woken = now
		l.lastDeed().Ends = now
	}
	l.Talked = now
	l.Open = false
}

// Clock returns the life's own time, which an author may have stepped ahead.
func (l *Life) Clock(now time.Time) time.Time {
	if l.At.After(now) {
		return l.At
	}
	return now
}

// Groggy reports whether the character was woken just now.
func (l *Life) Groggy(now time.Time) bool { return l.Clock(now).Sub(l.Woken) < groggyFor }

// ErrEnough refuses a gift past its daily limit.
var ErrEnough = errors.New("you have had enough of that for today; decline it")

// Give applies a gift at once. The daily limit follows the calendar in the life's time zone.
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
	l.apply(gift.Effects, 1)
	return nil
}

// Record returns the life as it is to be stored.
func (l *Life) Record() store.Life {
	record := l.Life
	record.Levels = maps.Clone(l.Levels)
	return record
}
