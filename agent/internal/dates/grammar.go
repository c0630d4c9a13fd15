package dates

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// form is one way to write a date. Its patterns match lower-case text.
//
// Some wordings count in one direction only. Looking back, the text is any message, in
// which "3/4" or "the 2nd" is seldom a date. Looking ahead, the text is known to ask
// about a day, so looser wordings are safe.
type form struct {
	both, back, ahead string
	// isCalendarDate marks a form such as "3 May", as opposed to "tomorrow".
	isCalendarDate bool
	meaning        func(Reader, match) []Period
}

// These are the parts of patterns. A meaning finds each by the name of its group.
const (
	year    = `(?P<year>\d{4})`
	month   = `(?P<month>\d\d?)`
	day     = `(?P<day>\d\d?)`
	count   = `(?P<count>\d+)`
	ordinal = `(?:st|nd|rd|th)`
	dayOf   = `\b` + day + ordinal + `? (?:of )?`
	// yearThen and thenYear are the year that may stand before or after a date.
	yearThen = `(?:(?:` + year + `年|(?P<yearWord>再来年|来年|今年|去年|昨年|一昨年)) ?の?)?`
	thenYear = `\b(?:\.?,? ?(?:of )?(?:` + year + `|(?P<yearWord>(?:next|this|last) year))\b)?`

	monthName = `(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|` +
		`sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	// "Sun" and "sat" are also ordinary words, so they need more to be taken for days.
	weekdayName = `\b(?P<weekday>mon|tue|wed|thu|fri)(?:|day|s|sday|nesday|rs|rsday)\b|\b(?P<weekday>sun|sat)(?:day|urday)\b|` +
		`(?:^|\b(?:on|for|this|next|last) )(?P<weekday>sun|sat)\b|(?P<weekday>[日月火水木金土])曜`
)

// grammar has the most exact forms first, and longer words before the words that they contain.
var grammar = []form{
	// 2026-05-03
	calendarDate(form{
		back:  `\b` + year + `[-/]` + month + `[-/]` + day + `\b`,
		ahead: year + `[-/.]` + month + `[-/.]` + day,
	}),
	// 5月3日, 5/3
	calendarDate(form{
		back:  yearThen + month + `月(?: ?` + day + `日)?`,
		ahead: yearThen + `\b` + month + `(?:/|月 ?)` + day + `(?:/` + year + `)?`,
	}),
	// 3rd of May, May 3
	calendarDate(form{both: dayOf + monthName + thenYear}),
	calendarDate(form{both: `\b` + monthName + `\.? ` + day + ordinal + `?` + thenYear}),
	// May 2026, in May, 2026
	calendarDate(form{back: `\b` + monthName + `,? (?:of )?` + year + `\b`}),
	calendarDate(form{back: `\b(?:in|of|last|this|since|during|early|mid|late)[ -]` + monthName + `\b`}),
	calendarDate(form{back: `\b(?P<year>(?:19|20)\d\d)(?:年|\b)`}),

	{ahead: count + ` ?(?:日後|days from now)|in ` + count + ` days?`, meaning: Reader.countedDays},
	{ahead: count + ` ?(?:日前|days? ago)`, meaning: Reader.daysAgo},
	{ahead: `\b` + day + `(?:日(?:[^間]|$)|` + ordinal + `\b)`, meaning: Reader.dayOfMonth},
	{ahead: weekdayName, meaning: Reader.weekday},
	{ahead: `next week(?:end)?|weekend|再?来週末?|週末|土日`, meaning: Reader.weekOrWeekend},

	{ahead: `しあさって|明々後日|明明後日`, meaning: fromToday(3, 3)},
	{ahead: `day after tomorrow|あさって|明後日`, meaning: fromToday(2, 2)},
	{ahead: `tomorrow|あした|あす|明日|明朝|明晩`, meaning: fromToday(1, 1)},
	{both: `day before yesterday|おととい|一昨日`, meaning: fromToday(-2, -2)},
	{both: `yesterday|きのう|昨日|last night|昨夜|昨晩`, meaning: fromToday(-1, -1)},
	{
		both:    `this morning|今朝`,
		back:    `earlier today|さっき`,
		ahead:   `^$|today|tonight|\bnow\b|current|this (?:afternoon|evening)|きょう|今日|本日|今夜|今晩|現在|^(?:今|いま)$`,
		meaning: fromToday(0, 0),
	},

	// People are vague about the past, so these periods are wide.
	{back: `last week|the other day|先週|この前|この間|こないだ`, meaning: fromToday(-14, -2)},
	{back: `last month|先月`, meaning: fromToday(-60, -14)},
	{back: `last year|去年|昨年`, meaning: fromToday(-730, -180)},
}

func calendarDate(f form) form {
	f.isCalendarDate = true
	f.meaning = Reader.calendarDate
	return f
}

// rule is a form, compiled for one direction.
type rule struct {
	form
	pattern *regexp.Regexp
}

// The rules take much memory, so each list is compiled at its first use.
var (
	rulesLookingBack  = sync.OnceValue(func() []rule { return compile(func(f form) string { return f.back }) })
	rulesLookingAhead = sync.OnceValue(func() []rule { return compile(func(f form) string { return f.ahead }) })
)

func compile(oneWay func(form) string) []rule {
	var rules []rule
	for _, f := range grammar {
		wordings := slices.DeleteFunc([]string{f.both, oneWay(f)}, func(wording string) bool { return wording == "" })
		if len(wordings) > 0 {
			rules = append(rules, rule{f, regexp.MustCompile(strings.Join(wordings, "|"))})
		}
	}
	return rules
}

// apply returns what the rule's first match in a text means, or nil if there is no match.
func (r rule) apply(reader Reader, text string) []Period {
	groups := r.pattern.FindStringSubmatch(text)
	if groups == nil {
		return nil
	}
	return r.meaning(reader, match{text: text, names: r.pattern.SubexpNames(), groups: groups})
}
