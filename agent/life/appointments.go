package life

import (
	"cmp"
	"slices"
	"time"

	"omen/store"
)

// An action with hours is an appointment, which a character keeps once each time that the hours
// come round. It is begun at the first free moment, and other deeds are cut short for it.

// localTime returns the time of the present tick in the life's zone.
func (l *Life) localTime() time.Time { return l.At.In(l.zone) }

// isKeptAmong reports whether one of the deeds began the action in its present hours.
func (l *Life) isKeptAmong(deeds []store.Deed, a Action) bool {
	start := a.At.lastStart(l.localTime())
	return slices.ContainsFunc(deeds, func(d store.Deed) bool { return d.Action == a.ID && !d.Began.Before(start) })
}

// isDue reports whether an action is an appointment that is still to be kept, and could begin now.
func (l *Life) isDue(a Action) bool {
	if a.At.IsZero() || !l.IsPossible(a) || l.isKeptAmong(l.Deeds, a) {
		return false
	}
	if a.Asleep {
		return l.isBedtime(a) && !l.isTalking()
	}
	return true
}

// dueAppointments lists the appointments that could be kept now, by the end of their hours.
func (l *Life) dueAppointments() (due []Action) {
	for _, a := range l.Actions {
		if l.isDue(a) {
			due = append(due, a)
		}
	}
	now := l.localTime()
	slices.SortStableFunc(due, func(a, b Action) int { return cmp.Compare(a.At.left(now), b.At.left(now)) })
	return due
}

// urgentAppointment returns an appointment for which the present action must be cut short: one
// that would no longer fit into its hours a tick from now. An action that has hours of its own
// gives way only to an appointment that would otherwise be missed.
func (l *Life) urgentAppointment(present Action) (Action, bool) {
	return find(l.dueAppointments(), func(a Action) bool {
		leftAtNextTick := a.At.left(l.localTime()) - l.Tick.Duration
		if present.At.IsZero() {
			return leftAtNextTick < l.lengthOf(a)
		}
		return leftAtNextTick <= 0 && a.ID != present.ID
	})
}

// clashes reports whether an appointment that has yet to come would cut into the next stretch of time.
func (l *Life) clashes(stretch time.Duration) bool {
	now := l.localTime()
	return slices.ContainsFunc(l.Actions, func(a Action) bool {
		if a.At.IsZero() || a.At.Contains(now) || len(l.Lacking(a)) > 0 {
			return false
		}
		untilLatestStart := day - a.At.elapsed(now) + max(a.At.Length()-l.lengthOf(a), 0)
		return stretch >= untilLatestStart+l.Tick.Duration
	})
}

// IsKeepingAppointment reports whether the present deed is an appointment, which no model may replace.
func (l *Life) IsKeepingAppointment() bool {
	_, action, busy := l.Doing(l.At)
	return busy && !action.At.IsZero() && !l.isKeptAmong(l.Deeds[:len(l.Deeds)-1], action)
}
