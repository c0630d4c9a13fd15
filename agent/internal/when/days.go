package when

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"omen/agent/internal/dates"
	"omen/internal/lazyregexp"
)

// days returns the days that may be meant, likeliest first. It returns nil if the pieces name no day.
func (r reading) days() ([]dates.Day, error) {
	var days []dates.Day
	for _, p := range r.pieces {
		named, err := r.daysOf(p)
		switch {
		case err != nil:
			return nil, err
		case named == nil:
			continue
		case days == nil:
			days = named
		}
		days = slices.DeleteFunc(days, func(day dates.Day) bool { return !slices.Contains(named, day) })
		if len(days) == 0 {
			return nil, unclear(severalTimes)
		}
	}
	weekdays := ofKind(r.pieces, weekday)
	if days == nil && len(weekdays) > 0 {
		day := r.weekdayOf(weekdays[0])
		days = []dates.Day{day, day + 7}
	}
	// Next to a date, a weekday only has to agree with it.
	for _, p := range weekdays {
		days = slices.DeleteFunc(days, func(day dates.Day) bool { return (day-r.weekdayOf(p))%7 != 0 })
		if len(days) == 0 {
			return nil, unclear(severalTimes)
		}
	}
	if days == nil && has(r.pieces, week, nextMonth) {
		return nil, unclear(noDay)
	}
	return days, nil
}

// daysOf returns nil for a piece that names no day by itself.
func (r reading) daysOf(p piece) ([]dates.Day, error) {
	switch {
	case p.kind == delay:
		return []dates.Day{dates.DayOf(r.afterDelay(p))}, nil
	case p.kind == date:
		return r.dateOf(p)
	case p.kind == dayOfMonth:
		return r.dayOfMonth(p.days)
	case p.kind != nearDay && !p.isPartOfNamedDay():
		return nil, nil
	}
	day := dates.DayOf(r.now) + dates.Day(p.days)
	if r.now.Hour() < dayBreak {
		return []dates.Day{day - 1, day}, nil
	}
	return []dates.Day{day}, nil
}

var plainDates = strings.NewReplacer(
	"the ", "",
	"new year's eve", "12/31", "new years eve", "12/31", "大晦日", "12/31", "大みそか", "12/31",
	"new year's day", "1/1", "new years day", "1/1", "元日", "1/1",
	"christmas eve", "12/24", "xmas eve", "12/24",
	"christmas day", "12/25", "xmas day", "12/25",
)

var (
	digitRun = lazyregexp.New(`\d+`)
	isoDate  = lazyregexp.New(`^\d{4}-`)
)

func (r reading) dateOf(p piece) ([]dates.Day, error) {
	words := plainDates.Replace(p.words)
	if isoDate.MatchString(words) {
		words = strings.TrimSuffix(words, "t")
	}
	period, ok := dates.LookingAhead(r.now).Read(words)
	// A day that the month lacks would have been carried over into the next.
	isItsDay := func(digits string) bool {
		return strings.TrimLeft(digits, "0") == strconv.Itoa(period.First.Time().Day())
	}
	if !ok || !slices.ContainsFunc(digitRun.FindAllString(words, -1), isItsDay) {
		return nil, unclear(noSuchTime)
	}
	return []dates.Day{period.First}, nil
}

func (r reading) dayOfMonth(day int) ([]dates.Day, error) {
	year, month, today := r.now.Date()
	if day < today || has(r.pieces, nextMonth) {
		month++
	}
	t := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	if t.Day() != day {
		return nil, unclear(noSuchTime)
	}
	return []dates.Day{dates.DayOf(t)}, nil
}

var plainWeekdays = strings.NewReplacer("(", "", ")", "曜", "weds", "wed", "thur ", "thu ", "今度の", "next ", "次の", "next ")

func (r reading) weekdayOf(p piece) dates.Day {
	words := plainWeekdays.Replace(p.words + " ")
	for _, w := range ofKind(r.pieces, week) {
		words += w.words
	}
	period, _ := dates.LookingAhead(r.now).Read(words) // The grammar takes only weekdays that dates can read.
	// Nobody calls tomorrow "next Wednesday".
	if strings.HasPrefix(p.words, "next ") && period.First == dates.DayOf(r.now)+1 {
		return period.First + 7
	}
	return period.First
}
