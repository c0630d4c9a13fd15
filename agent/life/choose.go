package life

import (
	"cmp"
	"math"
	"slices"
	"time"

	"omen/store"
)

// What the rules weigh beside the needs. A need that is wholly unmet counts 1.
const (
	bedtimePull    = 2
	daySleepCost   = 0.9
	repeatCost     = 0.06 // for each of the last few deeds that was the same
	varietyPull    = 0.08 // for an action not done for a day
	whim           = 0.06
	staysUpForTalk = 10 * time.Minute
)

// IsNight reports whether a time is between 23:00 and 07:00.
func IsNight(t time.Time) bool { return t.Hour() >= 23 || t.Hour() < 7 }

// Ranked lists the actions from the one that would leave the needs best met. The
// impossible come last.
func (l *Life) Ranked() []Action {
	dice, scores := l.dice(0), map[string]float64{}
	for _, a := range l.Actions {
		if scores[a.ID] = l.relief(a) + l.habit(a) + whim*dice.Float64(); len(l.Lacking(a)) > 0 {
			scores[a.ID] = math.Inf(-1)
		}
	}
	return slices.SortedStableFunc(slices.Values(l.Actions), func(a, b Action) int { return cmp.Compare(scores[b.ID], scores[a.ID]) })
}

func (l *Life) choose() (best Action, possible bool) {
	best = l.Ranked()[0]
	return best, len(l.Lacking(best)) == 0
}

// stepsTowards returns the ids of the possible actions that would help a need, or else
// of those that would make one possible: work, for a broke shopper. It leaves sleep
// out, or a model goes to bed in the afternoon.
func (l *Life) stepsTowards(need Need) (steps []string) {
	wanted := []Need{need}
	for range l.Needs { // no chain is longer
		var lacking []Need
		for _, a := range l.Actions {
			if a.Asleep || !slices.ContainsFunc(wanted, func(n Need) bool { return n.helps(a.Effects[n.ID]) && math.Abs(a.Effects[n.ID]) >= (n.Max-n.Min)/5 }) {
				continue
			}
			if missing := l.Lacking(a); len(missing) > 0 {
				lacking = append(lacking, missing...)
			} else {
				steps = append(steps, a.ID)
			}
		}
		if wanted = lacking; steps != nil {
			break
		}
	}
	return steps
}

// relief counts a need the more, the worse it is met.
func (l *Life) relief(a Action) (relief float64) {
	for _, n := range l.Needs {
		before, after := n.unmet(l.Levels[n.ID]), n.unmet(l.Levels[n.ID]+a.Effects[n.ID])
		relief += before*before - after*after
	}
	return relief
}

func (l *Life) habit(a Action) (score float64) {
	same := func(d store.Deed) bool { return d.Action == a.ID }
	if a.Asleep {
		// A sleep belongs to the night if most of it falls there.
		now := l.At.In(l.zone)
		if now.Hour() >= 22 && IsNight(now.Add(time.Hour/2)) || IsNight(now) && IsNight(now.Add(min(a.Duration.Duration/3, 3*time.Hour))) {
			score = bedtimePull
		} else {
			score = -daySleepCost
		}
		if l.At.Sub(l.Talked) < staysUpForTalk {
			score -= 2 * bedtimePull
		}
		return score
	}
	if !slices.ContainsFunc(l.Deeds, same) {
		score += varietyPull
	}
	for _, deed := range l.Deeds[max(len(l.Deeds)-3, 0):] {
		if same(deed) {
			score -= repeatCost
		}
	}
	return score
}
