package when

import "slices"

// minutes returns the times of day that may be meant, likeliest first, in minutes after
// midnight. Those of the small hours that end a day are above 24 hours.
func (r reading) minutes(hasDay bool) ([]int, error) {
	parts := ofKind(r.pieces, dayPart)
	clocks := ofKind(r.pieces, clock)
	// In "tonight at midnight" and "this morning, first thing" the last part is the more exact.
	var partOfDay part
	for _, next := range parts {
		conflicts := partOfDay != 0 && next.part != partOfDay
		narrows := parts[0].isToday || next.part == midnight
		if conflicts && !narrows {
			return nil, unclear(severalTimes)
		}
		partOfDay = next.part
	}
	if len(clocks) == 0 {
		return r.minutesWithNoClock(partOfDay, hasDay)
	}
	c := clocks[0]
	var hours []int
	if partOfDay != 0 {
		hours = partOfDay.hoursFor(c)
	} else {
		hours = r.hoursWithNoPart(c, hasDay)
	}
	if hours == nil {
		return nil, unclear(severalTimes)
	}
	minutes := make([]int, len(hours))
	for i, hour := range hours {
		minutes[i] = hour*60 + c.minute
	}
	return minutes, nil
}

func (r reading) minutesWithNoClock(partOfDay part, hasDay bool) ([]int, error) {
	switch {
	case partOfDay != 0:
		return []int{int(partOfDay) * 60}, nil
	case !hasDay || r.saysToday():
		return nil, unclear(noHour)
	}
	return []int{hourOfADay * 60}, nil
}

func (r reading) saysToday() bool {
	return slices.ContainsFunc(r.pieces, func(p piece) bool { return p.isToday || p.kind == nearDay && p.days == 0 })
}

// partHours has the hours that each part of a day can have.
var partHours = map[part]struct{ first, last int }{
	earlyMorning: {0, 11},
	morning:      {0, 11},
	noon:         {10, 17},
	afternoon:    {12, 23},
	evening:      {14, 24},
	night:        {17, latestHour},
	midnight:     {21, latestHour},
	overnight:    {22, 33},
}

// hoursFor returns the hour that a clock means in this part of the day, or nil if the two contradict each other.
func (p part) hoursFor(c piece) []int {
	candidates := []int{c.hour % 12, c.hour%12 + 12, c.hour%12 + 24}
	if c.isExact {
		candidates = []int{c.hour, c.hour + 24}
	}
	for _, hour := range candidates {
		if hour >= partHours[p].first && hour <= partHours[p].last {
			return []int{hour}
		}
	}
	return nil
}

// hoursWithNoPart returns the hours out of 24 that a clock may mean, likeliest first.
func (r reading) hoursWithNoPart(c piece, hasDay bool) []int {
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
