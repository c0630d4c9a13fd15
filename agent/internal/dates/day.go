package dates

import "time"

const secondsPerDay = 24 * 60 * 60

// Day is a calendar day, counted from 1 January 1970.
type Day int32

// DayOf returns the day on which a time falls in its own zone.
func DayOf(t time.Time) Day {
	_, offset := t.Zone()
	return Day((t.Unix() + int64(offset)) / secondsPerDay)
}

// Time returns the start of the day in UTC.
func (d Day) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// date carries a month or day that is out of range over, as time.Date does.
func date(year, month, day int) Day {
	return DayOf(time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC))
}

// Period is a run of days, both ends included.
type Period struct{ First, Last Day }

func oneDay(d Day) []Period { return []Period{{d, d}} }
