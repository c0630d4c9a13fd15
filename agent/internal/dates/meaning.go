package dates

import (
	"slices"
	"strconv"
	"strings"

	"omen/internal/i18n"
)

// This file says which days each form of the grammar means.

const (
	mostYearsBack   = 20
	mostDaysCounted = 9999
)

// match is a form that was found in a text.
type match struct {
	// text is the whole text, as words such as "next" may stand apart from the form.
	text          string
	names, groups []string
}

// group returns what the named part of the pattern matched, or "".
func (m match) group(name string) string {
	for i, group := range m.groups {
		if m.names[i] == name && group != "" {
			return group
		}
	}
	return ""
}

// number returns zero for a part that is missing.
func (m match) number(name string) int {
	n, _ := strconv.Atoi(m.group(name))
	return n
}

// month returns zero if the month is missing.
func (m match) month() int {
	if name := m.group("month"); name != "" && name[0] > '9' {
		return i18n.Month(name)
	}
	return m.number("month")
}

func (m match) mentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(m.text, word) })
}

func fromToday(first, last Day) func(Reader, match) []Period {
	return func(r Reader, _ match) []Period { return []Period{{r.today + first, r.today + last}} }
}

var yearsFromNow = map[string]int{
	"一昨年": -2, "去年": -1, "昨年": -1, "今年": 0, "来年": 1, "再来年": 2,
	"last year": -1, "this year": 0, "next year": 1,
}

// year returns zero if no year is stated.
func (r Reader) year(m match) int {
	if offset, stated := yearsFromNow[m.group("yearWord")]; stated {
		return r.today.Time().Year() + offset
	}
	return m.number("year")
}

func (r Reader) calendarDate(m match) []Period {
	year := r.year(m)
	month := m.month()
	day := m.number("day")
	switch {
	case r.looksBack && year == 0:
		return r.inEachPastYear(month, day)
	case r.looksBack:
		return []Period{calendarPeriod(year, month, day)}
	}
	if month > 12 { // The day was written first, as in 25/12.
		month, day = day, month
	}
	switch {
	case !exists(month, day):
		return nil
	case year == 0:
		return oneDay(r.nextDate(month, day))
	}
	return oneDay(date(year, month, day))
}

// exists reports whether any year has the date.
func exists(month, day int) bool {
	const leapYear = 2000
	return int(date(leapYear, month, day).Time().Month()) == month
}

func (r Reader) inEachPastYear(month, day int) []Period {
	last := r.history.Last.Time().Year()
	first := max(r.history.First.Time().Year(), last-mostYearsBack)
	var periods []Period
	for year := first; year <= last; year++ {
		periods = append(periods, calendarPeriod(year, month, day))
	}
	return periods
}

// calendarPeriod returns a whole year if month is zero, and a whole month if day is zero.
func calendarPeriod(year, month, day int) Period {
	first := date(year, max(month, 1), max(day, 1))
	switch {
	case month == 0:
		return Period{first, DayOf(first.Time().AddDate(1, 0, -1))}
	case day == 0:
		return Period{first, DayOf(first.Time().AddDate(0, 1, -1))}
	}
	return Period{first, first}
}

func (r Reader) nextDate(month, day int) Day {
	year := r.today.Time().Year()
	if thisYear := date(year, month, day); thisYear >= r.today {
		return thisYear
	}
	return date(year+1, month, day)
}

func (r Reader) countedDays(m match) []Period {
	return oneDay(r.today + Day(min(m.number("count"), mostDaysCounted)))
}

func (r Reader) daysAgo(m match) []Period {
	return oneDay(r.today - Day(min(m.number("count"), mostDaysCounted)))
}

func (r Reader) dayOfMonth(m match) []Period {
	year, month, today := r.today.Time().Date()
	day := m.number("day")
	if day < today {
		month++
	}
	return oneDay(date(year, int(month), day))
}

// monday returns the first day of the week that the text speaks of.
func (r Reader) monday(m match) Day {
	sinceMonday := (Day(r.today.Time().Weekday()) + 6) % 7
	monday := r.today - sinceMonday
	switch {
	case m.mentions("再来週"):
		return monday + 14
	case m.mentions("来週", "next week"):
		return monday + 7
	}
	return monday
}

var daysAfterMonday = map[string]Day{
	"mon": 0, "tue": 1, "wed": 2, "thu": 3, "fri": 4, "sat": 5, "sun": 6,
	"月": 0, "火": 1, "水": 2, "木": 3, "金": 4, "土": 5, "日": 6,
}

func (r Reader) weekday(m match) []Period {
	day := r.monday(m) + daysAfterMonday[m.group("weekday")]
	switch {
	case m.mentions("先週", "last week"):
		day -= 7
	case m.mentions("last " + m.group("weekday")):
		if day >= r.today {
			day -= 7
		}
	case day < r.today || day == r.today && m.mentions("next"):
		day += 7
	}
	return oneDay(day)
}

// weekOrWeekend leaves out the part of a weekend that has passed.
func (r Reader) weekOrWeekend(m match) []Period {
	monday := r.monday(m)
	saturday, sunday := monday+5, monday+6
	if m.mentions("weekend", "週末", "土日") {
		return []Period{{max(saturday, r.today), sunday}}
	}
	return []Period{{monday, sunday}}
}
