package when

import (
	"slices"
	"strings"
	"time"

	"omen/agent/internal/dates"
)

const (
	// hourOfADay is the hour of a day that is given alone.
	hourOfADay = 9
	// dayBreak ends the night. Until then people have not slept, and speak as on the evening before.
	dayBreak = 4
	// soon is how near a bare hour must be to be meant whatever the time of day.
	soon = 3 * time.Hour
	// latestHour is the highest that Japanese writes for the small hours, as in 25時.
	latestHour = 29
)

// reading works out the time that some pieces name.
type reading struct {
	pieces   []piece
	now      time.Time
	isWaking bool
}

func (r reading) resolve() (time.Time, error) {
	if err := r.check(); err != nil {
		return time.Time{}, err
	}
	leads := ofKind(r.pieces, lead)
	if len(leads) == 0 {
		return r.event()
	}
	before := leads[0]
	// A lead of whole days can be taken off a day that has no hour.
	isByDays := before.length == 0 && has(r.pieces, dayKinds...)
	if !isByDays && !has(r.pieces, clock, instant) {
		return time.Time{}, unclear(noHour)
	}
	event, err := r.event()
	if err != nil {
		return time.Time{}, err
	}
	return addMonths(event, -before.months).AddDate(0, 0, -before.days).Add(-before.length), nil
}

// check returns an error for pieces that cannot name one time, whatever they say.
func (r reading) check() error {
	ownZone, _ := r.now.Zone()
	isOtherZone := func(p piece) bool {
		return p.kind == zone && !strings.EqualFold(strings.Replace(p.words, "日本時間", "jst", 1), ownZone)
	}
	isImpossible := func(p piece) bool { return p.kind == clock && (p.hour > latestHour || max(p.minute, -p.minute) > 59) }
	hasSeveral := func(kinds ...kind) bool { return len(ofKind(r.pieces, kinds...)) > 1 }
	switch {
	case has(r.pieces, repeating):
		return unclear(repeats)
	case has(r.pieces, bygone):
		return past()
	case has(r.pieces, choice) || hasSeveral(clock, instant) || hasSeveral(delay) || hasSeveral(lead):
		return unclear(severalTimes)
	case has(r.pieces, vague) && !has(r.pieces, clock, instant, delay, dayPart):
		return unclear(noHour)
	case slices.ContainsFunc(r.pieces, isOtherZone):
		return unclear(otherZone)
	case slices.ContainsFunc(r.pieces, isImpossible):
		return unclear(noSuchTime)
	}
	return nil
}

// event returns the time that the pieces name, before any lead is taken off.
func (r reading) event() (time.Time, error) {
	if instants := ofKind(r.pieces, instant); len(instants) > 0 {
		if has(r.pieces, delay) || has(r.pieces, dayKinds...) {
			return time.Time{}, unclear(severalTimes)
		}
		return instants[0].at, nil
	}
	if delays := ofKind(r.pieces, delay); len(delays) > 0 {
		d := delays[0]
		hasHour := has(r.pieces, clock, dayPart)
		if has(r.pieces, dayKinds...) || hasHour && d.length > 0 {
			return time.Time{}, unclear(severalTimes)
		}
		if !hasHour {
			return r.afterDelay(d), nil
		}
	}
	days, err := r.days()
	if err != nil {
		return time.Time{}, err
	}
	minutes, err := r.minutes(days != nil)
	if err != nil {
		return time.Time{}, err
	}
	if days == nil {
		return r.next(minutes)
	}
	for _, day := range days {
		for _, m := range minutes {
			if t := r.at(day, m); t.After(r.now) {
				return t, nil
			}
		}
	}
	return time.Time{}, past()
}

func (r reading) afterDelay(d piece) time.Time {
	if d.length > 0 {
		return r.now.Add(d.length)
	}
	return addMonths(r.now, d.months).AddDate(0, 0, d.days)
}

// addMonths stops at the last day of a shorter month, where AddDate would run on into the next.
func addMonths(t time.Time, months int) time.Time {
	moved := t.AddDate(0, months, 0)
	if moved.Day() != t.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

// next returns the first time to come that has one of the minutes of the day.
func (r reading) next(minutes []int) (time.Time, error) {
	today := dates.DayOf(r.now)
	var times []time.Time
	for day := today - 1; day <= today+1; day++ {
		for _, m := range minutes {
			if t := r.at(day, m); t.After(r.now) {
				times = append(times, t)
			}
		}
	}
	if times == nil {
		return time.Time{}, past()
	}
	slices.SortFunc(times, time.Time.Compare)
	first := times[0]
	// Few people want to be woken in the evening, or reminded in the small hours.
	switch {
	case len(minutes) == 1 || first.Sub(r.now) <= soon:
		return first, nil
	case r.isWaking && first.Hour() > 12+dayBreak && len(times) > 1:
		return times[1], nil
	case !r.isWaking && first.Hour() >= 1 && first.Hour() <= dayBreak:
		return time.Time{}, unclear(eitherHalf)
	}
	return first, nil
}

// at returns the time at which a day's clocks show some minutes after midnight.
func (r reading) at(day dates.Day, minutes int) time.Time {
	wanted := day.Time().Add(time.Duration(minutes) * time.Minute)
	// Around a change of the clocks, either offset may hold. An hour that comes twice is the
	// first that is still ahead, and an hour that is skipped comes just after the change.
	byNewOffset, _ := r.underOffsetAt(wanted.Add(dayLength), wanted)
	byOldOffset, isOnClocks := r.underOffsetAt(wanted.Add(-dayLength), wanted)
	isSkipped := byNewOffset.Hour() != wanted.Hour() && byOldOffset.After(byNewOffset)
	if (isOnClocks && byOldOffset.After(r.now)) || isSkipped {
		return byOldOffset
	}
	return byNewOffset
}

// underOffsetAt reads the clock time of wall by the offset from UTC that holds at another
// time. It reports whether that offset also holds at the result.
func (r reading) underOffsetAt(other, wall time.Time) (t time.Time, holds bool) {
	_, offset := other.In(r.now.Location()).Zone()
	t = wall.Add(-time.Duration(offset) * time.Second).In(r.now.Location())
	_, offsetThen := t.Zone()
	return t, offsetThen == offset
}
