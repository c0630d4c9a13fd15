package skill

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"omen/internal/i18n"
)

const monthNames = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`

var (
	fullDate     = regexp.MustCompile(`(\d{4})[-/年](\d\d?)[-/月](\d\d?)`)
	monthAndDay  = regexp.MustCompile(`(\d\d?)[/月](\d\d?)`)
	namedMonth   = regexp.MustCompile(`\b` + monthNames + ` (\d\d?)(?:\D|$)|\b(\d\d?)(?:st|nd|rd|th)? (?:of )?` + monthNames)
	daysAhead    = regexp.MustCompile(`(\d+) ?(?:日後|days from now)|in (\d+) days?`)
	dayOfMonth   = regexp.MustCompile(`(\d\d?)(?:日(?:[^間]|$)|(?:st|nd|rd|th)\b)`)
	weekdayNames = regexp.MustCompile(`\b(sun|mon|tue|wed|thu|fri|sat)(?:|day|s|sday|nesday|rs|rsday|urday)\b|([日月火水木金土])曜`)
	weekNames    = regexp.MustCompile(`next week(?:end)?|weekend|再?来週末?|週末|土日`)

	// Longer words come before those that they contain.
	nearDays = []struct {
		words *regexp.Regexp
		ahead int
	}{
		{regexp.MustCompile(`しあさって|明々後日|明明後日`), 3},
		{regexp.MustCompile(`day after tomorrow|あさって|明後日`), 2},
		{regexp.MustCompile(`tomorrow|あした|あす|明日|明朝|明晩`), 1},
		{regexp.MustCompile(`おととい|一昨日`), -2},
		{regexp.MustCompile(`yesterday|きのう|昨日`), -1},
		{regexp.MustCompile(`^$|today|tonight|\bnow\b|current|this (?:morning|afternoon|evening)|きょう|今日|本日|今夜|今晩|今朝|現在|^(?:今|いま)$`), 0},
	}
)

// daysOf reads a day or a run of days in people's words. It returns the first
// and how many; words that it cannot read get the coming week.
func daysOf(when string, now time.Time) (first time.Time, count int, understood bool) {
	when = strings.TrimSpace(strings.ToLower(norm.NFKC.String(when)))
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	if day, ok := calendarDay(when, today); ok {
		return day, 1, true
	}

	// Weeks start on Monday.
	sinceMonday := (int(today.Weekday()) + 6) % 7
	monday := today.AddDate(0, 0, -sinceMonday)
	nextWeek := strings.Contains(when, "来週") || strings.Contains(when, "next week")
	if strings.Contains(when, "再来週") {
		monday = monday.AddDate(0, 0, 14)
	} else if nextWeek {
		monday = monday.AddDate(0, 0, 7)
	}
	if m := weekdayNames.FindStringSubmatch(when); m != nil {
		day := monday.AddDate(0, 0, max(strings.Index("montuewedthufrisatsun", m[1]), strings.Index("月火水木金土日", m[2]))/3)
		if day.Before(today) || day.Equal(today) && strings.Contains(when, "next") {
			day = day.AddDate(0, 0, 7)
		}
		return day, 1, true
	}
	if strings.Contains(when, "weekend") || strings.Contains(when, "週末") || strings.Contains(when, "土日") {
		if saturday := monday.AddDate(0, 0, 5); !saturday.Before(today) {
			return saturday, 2, true
		}
		return today, 1, true
	}
	if nextWeek {
		return monday, 7, true
	}
	for _, near := range nearDays {
		if near.words.MatchString(when) {
			return today.AddDate(0, 0, near.ahead), 1, true
		}
	}
	return today, 7, false
}

// calendarDay reads a day given in numbers. With no year or month, it is the next such day.
func calendarDay(when string, today time.Time) (time.Time, bool) {
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits)
		return n
	}
	date := func(year, month, day int) time.Time {
		return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	}
	coming := func(month, day int) (time.Time, bool) {
		if month > 12 { // day first, as in 25/12
			month, day = day, month
		}
		if d := date(today.Year(), month, day); !d.Before(today) {
			return d, true
		}
		return date(today.Year()+1, month, day), true
	}
	if m := fullDate.FindStringSubmatch(when); m != nil {
		return date(number(m[1]), number(m[2]), number(m[3])), true
	} else if m := monthAndDay.FindStringSubmatch(when); m != nil {
		return coming(number(m[1]), number(m[2]))
	} else if m := namedMonth.FindStringSubmatch(when); m != nil {
		return coming(i18n.Month(m[1]+m[4]), number(m[2]+m[3]))
	} else if m := daysAhead.FindStringSubmatch(when); m != nil {
		return today.AddDate(0, 0, min(number(m[1]+m[2]), 9999)), true
	} else if m := dayOfMonth.FindStringSubmatch(when); m != nil {
		month := int(today.Month())
		if number(m[1]) < today.Day() {
			month++
		}
		return date(today.Year(), month, number(m[1])), true
	}
	return today, false
}

// DayIn returns the words of a message that name its day or days,
// or "" if it names none.
func DayIn(message string) string {
	now := time.Now()
	first, count, named := daysOf(message, now)
	if !named || strings.TrimSpace(message) == "" {
		return ""
	}
	message = strings.ToLower(norm.NFKC.String(message))
	patterns := []*regexp.Regexp{fullDate, monthAndDay, namedMonth, daysAhead, dayOfMonth, weekdayNames, weekNames}
	for _, near := range nearDays {
		patterns = append(patterns, near.words)
	}
	for _, pattern := range patterns {
		words := pattern.FindString(message)
		if day, days, _ := daysOf(words, now); words != "" && day.Equal(first) && days == count {
			return words
		}
	}
	return message
}
