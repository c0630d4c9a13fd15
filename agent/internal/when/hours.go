package when

import (
	"slices"

	"omen/internal/lazyregexp"
)

// minutes returns the times of day that may be meant, likeliest first, in minutes after
// midnight. Those of the small hours that end a day are above 24 hours.
func (r reading) minutes(hasDay bool) ([]int, error) {
	parts := ofKind(r.pieces, dayPart)
	clocks := ofKind(r.pieces, clock)
	// In "tonight at midnight" and "this morning, first thing" the last part is the more exact.
	var p part
	for _, next := range parts {
		if p != 0 && next.part != p && !parts[0].isToday && next.part != midnight {
			return nil, unclear(severalTimes)
		}
		p = next.part
	}
	if len(clocks) == 0 {
		return r.minutesWithNoClock(p, hasDay)
	}
	c := clocks[0]
	hours := r.hours(c, p, hasDay)
	if hours == nil {
		return nil, unclear(severalTimes)
	}
	minutes := make([]int, len(hours))
	for i, hour := range hours {
		minutes[i] = hour*60 + c.minute
	}
	return minutes, nil
}

func (r reading) minutesWithNoClock(p part, hasDay bool) ([]int, error) {
	switch {
	case p != 0:
		return []int{int(p) * 60}, nil
	case !hasDay || r.saysToday():
		return nil, unclear(noHour)
	}
	return []int{hourOfADay * 60}, nil
}

func (r reading) saysToday() bool {
	return slices.ContainsFunc(r.pieces, func(p piece) bool { return p.isToday || p.kind == nearDay && p.days == 0 })
}

// hoursOf has the first and the last hour that each part of a day can have.
var hoursOf = map[part][2]int{
	earlyMorning: {0, 11},
	morning:      {0, 11},
	noon:         {10, 17},
	afternoon:    {12, 23},
	evening:      {14, 24},
	night:        {17, latestHour},
	midnight:     {21, latestHour},
	overnight:    {22, 33},
}

// hours returns the hours out of 24 that a clock may mean, or nil if it contradicts the part of the day.
func (r reading) hours(c piece, p part, hasDay bool) []int {
	if p != 0 {
		candidates := []int{c.hour % 12, c.hour%12 + 12, c.hour%12 + 24}
		if c.isExact {
			candidates = []int{c.hour, c.hour + 24}
		}
		for _, hour := range candidates {
			if hour >= hoursOf[p][0] && hour <= hoursOf[p][1] {
				return []int{hour}
			}
		}
		return nil
	}
	// Few people plan for the hours before this one, unless they are to be woken.
	const firstBusyHour = 7
	am, pm := c.hour%12, c.hour%12+12
	isStamp := slices.ContainsFunc(r.pieces, func(p piece) bool { return p.kind == date && isoDate.MatchString(p.words) })
	switch {
	case c.hour == 0 && r.saysToday():
		return []int{24}
	case c.isExact || isStamp:
		return []int{c.hour}
	case c.hour == 12 && r.saysToday():
		return []int{12, 24}
	case !hasDay || r.saysToday():
		return []int{am, pm}
	case am >= firstBusyHour || r.isWaking && am >= dayBreak:
		return []int{am}
	}
	return []int{pm}
}

var isoDate = lazyregexp.New(`^\d{4}-`)
