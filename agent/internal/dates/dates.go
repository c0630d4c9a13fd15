// Package dates reads the dates in English and Japanese text.
//
// Many dates are ambiguous: "3 May" is in the past to someone who remembers, and in
// the future to someone who plans. So a Reader looks either back or ahead.
package dates

import (
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// Reader reads dates as they are meant on one day.
type Reader struct {
	today     Day
	looksBack bool
	// history has the years that a date with no year may mean, when looking back.
	history Period
}

// LookingAhead returns a Reader for which an ambiguous date is the next such day.
func LookingAhead(now time.Time) Reader { return Reader{today: DayOf(now)} }

// LookingBack returns a Reader for which a date with no year stands for that date in
// each year of the history.
func LookingBack(now time.Time, history Period) Reader {
	return Reader{today: DayOf(now), looksBack: true, history: history}
}

func (r Reader) rules() []rule {
	if r.looksBack {
		return rulesLookingBack()
	}
	return rulesLookingAhead()
}

func normalize(text string) string { return strings.ToLower(norm.NFKC.String(text)) }

// Read returns the one period that a text names most exactly, and reports whether the
// text names any. Looking ahead, an empty text means today.
func (r Reader) Read(text string) (Period, bool) {
	text = strings.TrimSpace(normalize(text))
	for _, rule := range r.rules() {
		if periods := rule.apply(r, text); len(periods) > 0 {
			return periods[len(periods)-1], true
		}
	}
	return Period{}, false
}

// Words returns, in lower case, a part of the text that Read takes for the same period
// as the whole text. It returns "" if the text names no period.
func (r Reader) Words(text string) string {
	period, named := r.Read(text)
	if !named || strings.TrimSpace(text) == "" {
		return ""
	}
	text = normalize(text)
	for _, rule := range r.rules() {
		words := rule.pattern.FindString(text)
		if words == "" {
			continue
		}
		if alone, _ := r.Read(words); alone == period {
			return words
		}
	}
	return text
}

// Extract returns the periods of all the calendar dates in a text and of one relative
// date, such as "yesterday". It also returns the text without the calendar dates.
// The text must be in lower case and in Unicode's form NFKC.
func (r Reader) Extract(text string) (periods []Period, rest string) {
	for _, rule := range r.rules() {
		if rule.isCalendarDate {
			text = rule.pattern.ReplaceAllStringFunc(text, func(words string) string {
				periods = append(periods, rule.apply(r, words)...)
				return " "
			})
		} else if relative := rule.apply(r, text); relative != nil {
			return append(periods, relative...), text
		}
	}
	return periods, text
}
