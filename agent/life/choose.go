package life

import (
	"cmp"
	"math"
	"slices"
	"time"

	"omen/store"
)

// These weigh an action beside its effect on the needs. For scale, meeting a need
// that was wholly unmet scores 1.
const (
	bedtimeBonus    = 2
	daySleepPenalty = 0.9
	// repeatPenalty applies for each of the last recentDeeds that was the same action.
	repeatPenalty = 0.06
	recentDeeds   = 3
	// varietyBonus applies to an action that has not been done for a day.
	varietyBonus = 0.08
	// clashPenalty applies to an action that an appointment would cut short.
	clashPenalty = 0.3
	// maxWhim is the largest random addition to a score.
	maxWhim = 0.06
)

// staysUpForTalk is how long a conversation keeps a character from going to bed.
const staysUpForTalk = 10 * time.Minute

// IsNight reports whether a time is between 23:00 and 07:00.
func IsNight(t time.Time) bool { return t.Hour() >= 23 || t.Hour() < 7 }

// Ranked lists the actions, best first, mainly by how well each would meet the
// needs. Impossible actions come last.
func (l *Life) Ranked() []Action {
	dice := l.dice(diceForWhim)
	scores := map[string]float64{}
	for _, a := range l.Actions {
		scores[a.ID] = l.needScore(a) + l.habitScore(a) + maxWhim*dice.Float64()
		if !l.IsPossible(a) {
			scores[a.ID] = math.Inf(-1)
		}
	}
	bestFirst := func(a, b Action) int { return cmp.Compare(scores[b.ID], scores[a.ID]) }
	return slices.SortedStableFunc(slices.Values(l.Actions), bestFirst)
}

// beginBest begins an appointment that is due, or else the best action, if any is possible.
func (l *Life) beginBest() {
	best := l.Ranked()[0]
	if due := l.dueAppointments(); due != nil {
		best = due[0]
	}
	l.Open = l.IsPossible(best)
	if l.Open {
		l.begin(best)
	}
}

// stepsTowards returns the ids of the possible actions that would help a need. If
// there are none, it looks for actions that would make one possible, such as work
// for a shopper with no money. It leaves sleep out, or a model would go to bed in
// the afternoon.
func (l *Life) stepsTowards(need Need) []string {
	wanted := []Need{need}
	for range l.Needs { // No chain of requirements is longer than the list of needs.
		var steps []string
		var lacking []Need
		for _, a := range l.Actions {
			if a.Asleep || !a.At.Contains(l.localTime()) || !slices.ContainsFunc(wanted, a.helpsMuch) {
				continue
			}
			if missing := l.Lacking(a); len(missing) > 0 {
				lacking = append(lacking, missing...)
			} else {
				steps = append(steps, a.ID)
			}
		}
		if steps != nil {
			return steps
		}
		wanted = lacking
	}
	return nil
}

// helpsMuch reports whether the action improves a need by a fifth of its range or more.
func (a Action) helpsMuch(n Need) bool {
	effect := a.Effects[n.ID]
	return n.isHelpedBy(effect) && math.Abs(effect) >= (n.Max-n.Min)/5
}

// needScore measures how much an action would improve the needs. Squaring makes
// a badly met need count for more.
func (l *Life) needScore(a Action) float64 {
	score := 0.0
	for _, n := range l.Needs {
		before := n.unmet(l.Levels[n.ID])
		after := n.unmet(l.Levels[n.ID] + a.Effects[n.ID])
		score += before*before - after*after
	}
	return score
}

// habitScore favours sleep at night, and by day variety and what there is time for.
func (l *Life) habitScore(a Action) float64 {
	if a.Asleep {
		return l.sleepScore(a)
	}
	if l.clashes(l.lengthOf(a)) {
		return -clashPenalty
	}
	isSame := func(d store.Deed) bool { return d.Action == a.ID }
	if !slices.ContainsFunc(l.Deeds, isSame) {
		return varietyBonus
	}
	score := 0.0
	for _, deed := range lastN(l.Deeds, recentDeeds) {
		if isSame(deed) {
			score -= repeatPenalty
		}
	}
	return score
}

func (l *Life) sleepScore(sleep Action) float64 {
	score := -daySleepPenalty
	if l.isBedtime(sleep) && !l.clashes(worthwhileSleep(sleep)) {
		score = bedtimeBonus
	}
	if l.isTalking() {
		score -= 2 * bedtimeBonus
	}
	return score
}

func (l *Life) isTalking() bool { return l.At.Sub(l.Talked) < staysUpForTalk }

// worthwhileSleep is the least that is worth going to bed for, shortly before morning or an appointment.
func worthwhileSleep(sleep Action) time.Duration { return min(sleep.Duration.Duration/3, 3*time.Hour) }

// isBedtime goes by the sleep's own hours if it has any, and otherwise by the night.
func (l *Life) isBedtime(sleep Action) bool {
	now := l.localTime()
	if !sleep.At.IsZero() {
		hoursJustBegan := sleep.At.elapsed(now) < l.Tick.Duration
		return hoursJustBegan || sleep.At.left(now) > worthwhileSleep(sleep)
	}
	nightIsNear := now.Hour() >= 22 && IsNight(now.Add(time.Hour/2))
	enoughNightLeft := IsNight(now) && IsNight(now.Add(worthwhileSleep(sleep)))
	return nightIsNear || enoughNightLeft
}
