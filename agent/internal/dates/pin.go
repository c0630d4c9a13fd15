package dates

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"omen/internal/lazyregexp"
)

// This file writes dates in place of words such as "next Friday", which mean another day each week.

const (
	weekdays = `(?:mon|tues|wednes|thurs|fri|satur|sun)day`
	numbers  = `\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten`
)

// relativeDate matches the words for one day, week, month or year, as seen from today.
// A bare weekday is left alone, as it may as well mean every week.
var relativeDate = lazyregexp.New(`(?i)\b(?:(?:on )?(?:next|this|last|this coming) ` + weekdays + `|(?:on )?` + weekdays + ` next week|` +
	`(?:the )?day after tomorrow|tomorrow|yesterday|last night|tonight|today|(?:next|this|last) (?:weekend|week|month|year)|` +
	`in (?:` + numbers + `) (?:day|week|month)s?|(?:` + numbers + `) (?:day|week|month|year)s? ago)\b(?:['’]s)?|` +
	`(?:再来週|来週|今週|先週|今度|次)の?[日月火水木金土]曜日?|明後日|あさって|明日|あした|一昨日|おととい|昨日|今日|今夜|` +
	`今週末|来週末|再来[週月年]|来[週月年]|先[週月]|今月|去年|昨年|今年|[0-9]{1,3}(?:日|週間|[かヶカ]月|年)[後前]`)

// pinnedDay matches one day as Pin writes it.
var pinnedDay = lazyregexp.New(`day (\d\d? [A-Z][a-z]+ \d{4})|(\d{4}年\d\d?月\d\d?日)（`)

// LastPinned returns the last single day that Pin has written into a text, or zero.
func LastPinned(text string) (last Day) {
	for _, match := range pinnedDay.FindAllStringSubmatch(text, -1) {
		for i, layout := range []string{"2 January 2006", "2006年1月2日"} {
			if day, err := time.Parse(layout, match[i+1]); err == nil {
				last = max(last, DayOf(day))
			}
		}
	}
	return last
}

// Pin returns a text with a date in place of each relative one, and the last day that those name.
// That day is zero if the text has none.
func Pin(text string, now time.Time) (pinned string, last Day) {
	var out strings.Builder
	from := 0
	for _, at := range relativeDate.FindAllStringIndex(text, -1) {
		words := strings.ToLower(text[at[0]:at[1]])
		if isPartOfOtherWords(text[:at[0]], words, text[at[1]:]) {
			continue
		}
		period, unit := resolve(words, now)
		written := write(period.First, unit, len(words) != utf8.RuneCountInString(words))
		if endsInPreposition.MatchString(text[:at[0]]) {
			_, written, _ = strings.Cut(written, " ")
		}
		out.WriteString(text[from:at[0]] + written)
		from = at[1]
		last = max(last, period.Last)
	}
	return out.String() + text[from:], last
}

var endsInPreposition = lazyregexp.New(`(?i)\b(?:to|for|by|until|till|since|from|of|is|on) $`)

// isPartOfOtherWords is true of "my last year of school", "today's lunch" and 明日香.
func isPartOfOtherWords(before, words, after string) bool {
	before = strings.ToLower(before)
	follows := func(word string) bool { return strings.HasSuffix(before, word+" ") }
	isDetermined := follows("the") || follows("my") || follows("times") || follows("once")
	isPossessive := strings.HasSuffix(words, "'s") || strings.HasSuffix(words, "’s")
	isName := strings.HasPrefix(after, "香") || strings.HasPrefix(after, "子")
	return isDetermined || isPossessive || isName
}

// unit is how exactly some words name a time.
type unit int

const (
	aDay unit = iota
	aWeek
	aMonth
	aYear
)

var namesWeekday = lazyregexp.New(weekdays)

var numberWords = map[string]int{"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}

// resolve takes a match of relativeDate, in lower case.
func resolve(words string, now time.Time) (Period, unit) {
	m := match{text: words}
	steps := stepsIn(m)
	today := DayOf(now)
	year, month, _ := now.Date()
	switch {
	case m.mentions("曜", "週末", "this weekend", "next weekend") || namesWeekday.MatchString(words):
		// The grammar reads these.
	case m.mentions("year", "年"):
		return calendarPeriod(year+steps, 0, 0), aYear
	case m.mentions("month", "月"):
		first := date(year, int(month)+steps, 1).Time()
		return calendarPeriod(first.Year(), int(first.Month()), 0), aMonth
	case m.mentions("in ", " ago", "後", "前") && m.mentions("week", "週"):
		return oneDay(today + Day(7*steps))[0], aDay
	case m.mentions("week", "週"):
		monday := LookingAhead(now).monday(match{}) + Day(7*steps)
		return Period{monday, monday + 6}, aWeek
	case m.mentions("in ", " ago"):
		return oneDay(today + Day(steps))[0], aDay
	}
	period, _ := LookingAhead(now).Read(words)
	return period, aDay
}

// stepsIn returns how many units ahead some words point. It is negative for the past.
func stepsIn(m match) int {
	steps := 0
	for word := range strings.FieldsSeq(m.text) {
		digits := strings.TrimRightFunc(word, func(r rune) bool { return r < '0' || r > '9' })
		n, _ := strconv.Atoi(digits) // A word with no number counts for nothing.
		steps += n + numberWords[word]
	}
	switch {
	case m.mentions(" ago", "前"):
		return -steps
	case m.mentions("last", "先", "去", "昨"):
		return -1
	case m.mentions("再来"):
		return 2
	case m.mentions("next", "来"):
		return 1
	}
	return steps
}

// write returns a time as it may stand in a sentence. In English it opens with a preposition.
func write(first Day, u unit, isJapanese bool) string {
	t := first.Time()
	if isJapanese {
		weekday := []rune("日月火水木金土")[t.Weekday()]
		return [...]string{
			aDay:   fmt.Sprintf("%s（%c曜日）", t.Format("2006年1月2日"), weekday),
			aWeek:  t.Format("2006年1月2日の週"),
			aMonth: t.Format("2006年1月"),
			aYear:  t.Format("2006年"),
		}[u]
	}
	return t.Format([...]string{
		aDay:   "on Monday 2 January 2006",
		aWeek:  "in the week of 2 January 2006",
		aMonth: "in January 2006",
		aYear:  "in 2006",
	}[u])
}
