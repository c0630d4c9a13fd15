package memory

import (
	"regexp"
	"strconv"
	"time"

	"omen/internal/i18n"
)

// day counts calendar days from 1970.
type day int32

// dayOf uses the time's own zone, which is that of the place where it was said.
func dayOf(t time.Time) day {
	_, offset := t.Zone()
	return day((t.Unix() + int64(offset)) / 86400)
}

func (d day) time() time.Time { return time.Unix(int64(d)*86400, 0).UTC() }

// period is a run of days, both ends included.
type period struct{ first, last day }

const months = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`

// dateForms have groups for the year, month and day in the given order. Longer
// forms come first.
var dateForms = []struct {
	pattern *regexp.Regexp
	order   string
}{
	{regexp.MustCompile(`\b(\d{4})[-/](\d\d?)[-/](\d\d?)\b`), "ymd"},
	{regexp.MustCompile(`(?:(\d{4})年の?)?(\d\d?)月(?:(\d\d?)日)?`), "ymd"},
	{regexp.MustCompile(`\b(\d\d?)(?:st|nd|rd|th)? (?:of )?` + months + `\b(?:,? ?(\d{4}))?`), "dmy"},
	{regexp.MustCompile(`\b` + months + ` (\d\d?)(?:st|nd|rd|th)?\b(?:,? ?(\d{4}))?`), "mdy"},
	{regexp.MustCompile(`\b` + months + `,? (?:of )?(\d{4})\b`), "my"},
	{regexp.MustCompile(`\b(?:in|of|last|this|since|during|early|mid|late)[ -]` + months + `\b`), "m"},
	{regexp.MustCompile(`\b((?:19|20)\d\d)(?:年|\b)`), "y"},
}

// relativeDates give the first and last day, counted back from today.
var relativeDates = []struct {
	pattern  *regexp.Regexp
	from, to day
}{
	{regexp.MustCompile(`day before yesterday|一昨日|おととい`), 2, 2},
	{regexp.MustCompile(`yesterday|last night|昨日|きのう|昨夜|昨晩`), 1, 1},
	{regexp.MustCompile(`this morning|earlier today|今朝|さっき`), 0, 0},
	{regexp.MustCompile(`last week|the other day|先週|この前|この間|こないだ`), 14, 2},
	{regexp.MustCompile(`last month|先月`), 60, 14},
	{regexp.MustCompile(`last year|去年|昨年`), 730, 180},
}

// periodsIn finds the dates in a normalized text, and returns the text without
// the absolute ones. A date with no year stands for each year of the history.
func periodsIn(text string, today day, history period) (periods []period, rest string) {
	for _, form := range dateForms {
		text = form.pattern.ReplaceAllStringFunc(text, func(match string) string {
			parts := map[rune]int{}
			for i, group := range form.pattern.FindStringSubmatch(match)[1:] {
				n, err := strconv.Atoi(group)
				if err != nil && group != "" {
					n = i18n.Month(group)
				}
				parts[rune(form.order[i])] = n
			}
			first, last := parts['y'], parts['y']
			if first == 0 {
				last = history.last.time().Year()
				first = max(history.first.time().Year(), last-20)
			}
			for year := first; year <= last; year++ {
				periods = append(periods, periodOf(year, parts['m'], parts['d']))
			}
			return " "
		})
	}
	for _, relative := range relativeDates {
		if relative.pattern.MatchString(text) {
			return append(periods, period{today - relative.from, today - relative.to}), text
		}
	}
	return periods, text
}

func periodOf(year, month, dayOfMonth int) period {
	start := time.Date(year, time.Month(max(month, 1)), max(dayOfMonth, 1), 0, 0, 0, 0, time.UTC)
	next := start.AddDate(0, 0, 1)
	if month == 0 {
		next = start.AddDate(1, 0, 0)
	} else if dayOfMonth == 0 {
		next = start.AddDate(0, 1, 0)
	}
	return period{dayOf(start), dayOf(next) - 1}
}
