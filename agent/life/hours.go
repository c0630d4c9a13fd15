package life

import (
	"fmt"
	"time"
)

const day = 24 * time.Hour

// Hours is a part of every day, by the clock on the wall. The zero value is the whole day.
type Hours struct {
	// From and Until count from midnight, and Until is not included. If Until is
	// less than From, the hours run past midnight.
	From, Until time.Duration
}

// IsZero reports whether the hours are the whole day.
func (h Hours) IsZero() bool { return h == Hours{} }

// Length returns how long the hours last.
func (h Hours) Length() time.Duration {
	if h.Until > h.From {
		return h.Until - h.From
	}
	return h.Until + day - h.From
}

// Contains reports whether a time, in its own zone, is within the hours.
func (h Hours) Contains(t time.Time) bool { return h.left(t) > 0 }

// String writes hours such as 21:00-23:00.
func (h Hours) String() string {
	clock := func(d time.Duration) string { return fmt.Sprintf("%02d:%02d", d/time.Hour, d%time.Hour/time.Minute) }
	return clock(h.From) + "-" + clock(h.Until)
}

// MarshalText writes the hours as an author would.
func (h Hours) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

func sinceMidnight(t time.Time) time.Duration {
	hour, minute, second := t.Clock()
	return time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute + time.Duration(second)*time.Second
}

// elapsed returns how far the clock has moved since the hours last began.
func (h Hours) elapsed(t time.Time) time.Duration { return (sinceMidnight(t) - h.From + day) % day }

// left returns the time until the hours end. It is not positive outside them.
func (h Hours) left(t time.Time) time.Duration { return h.Length() - h.elapsed(t) }

// lastStart returns when the hours last began. It goes by the calendar, as clocks may have changed since.
func (h Hours) lastStart(t time.Time) time.Time {
	year, month, date := t.Date()
	if sinceMidnight(t) < h.From {
		date--
	}
	return time.Date(year, month, date, 0, int(h.From/time.Minute), 0, 0, t.Location())
}
