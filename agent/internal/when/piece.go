package when

import (
	"slices"
	"time"
)

// kind is a sort of piece.
type kind int

const (
	instant    kind = iota // 2027-01-05T10:00:00Z
	delay                  // in 20 minutes
	lead                   // 10 minutes before
	date                   // Jan 5
	dayOfMonth             // the 3rd
	nearDay                // tomorrow
	weekday                // Friday
	week                   // next week
	nextMonth              // next month
	dayPart                // morning
	clock                  // half past six
	zone                   // JST
	vague                  // later
	choice                 // 2 or 3 hours
	repeating              // every day
	bygone                 // yesterday
)

var (
	// dayKinds say on which day something is.
	dayKinds = []kind{date, dayOfMonth, nearDay, weekday, week, nextMonth}
	// hourKinds are more exact than a day.
	hourKinds = []kind{clock, delay, dayPart, instant, lead}
)

// part is a part of a day. Its value is the hour that it stands for when none is given.
type part int

const (
	earlyMorning part = 6
	morning      part = 8
	noon         part = 12
	afternoon    part = 15
	evening      part = 18
	night        part = 20
	midnight     part = 24
	// overnight ends on the next morning.
	overnight = midnight + morning
)

// piece is a few words that say one thing about a time.
type piece struct {
	Span
	kind  kind
	words string
	// at is the time of an instant.
	at time.Time
	// months, days and length make up a delay or a lead. days is also the number of a
	// dayOfMonth, and how far a nearDay or a dayPart is from today.
	months, days int
	length       time.Duration
	// hour and minute are those of a clock, whose minute is negative in "quarter to 5".
	hour, minute int
	// isExact is set for a clock whose hour is known to be out of 24.
	isExact bool
	part    part
	// isToday is set for a part that also names its day: "tonight".
	isToday bool
	// isBare is set for a delay with no "in" or 後, which may be how long something takes.
	isBare bool
}

func ofKind(pieces []piece, kinds ...kind) []piece {
	return slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return !slices.Contains(kinds, p.kind) })
}

func has(pieces []piece, kinds ...kind) bool {
	return slices.ContainsFunc(pieces, func(p piece) bool { return slices.Contains(kinds, p.kind) })
}

func hasExactClock(pieces []piece) bool {
	return slices.ContainsFunc(pieces, func(p piece) bool { return p.isExact })
}

func namesDay(pieces []piece) bool {
	return has(pieces, dayKinds...) || slices.ContainsFunc(pieces, piece.isPartOfNamedDay)
}

// isPartOfNamedDay holds for a part of a day that also says which day: "tonight", 明朝.
func (p piece) isPartOfNamedDay() bool { return p.kind == dayPart && (p.isToday || p.days > 0) }
