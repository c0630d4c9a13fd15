package when

import (
	"strconv"
	"strings"
	"time"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// This file reads the forms of the grammar that name a length of time.

const dayLength = 24 * time.Hour

func readDelay(m match) (piece, bool) { return readLength(delay, m.named("length")) }

func readBareDelay(m match) (piece, bool) {
	p, ok := readDelay(m)
	p.isBare = true
	return p, ok && !startsWithAny(m.after(), "中", "目")
}

// readBareMinutes reads "in 20".
func readBareMinutes(m match) (piece, bool) {
	return piece{kind: delay, length: time.Duration(m.number("minute")) * time.Minute}, endOfTime.MatchString(m.after())
}

func readLead(m match) (piece, bool) {
	if m.named("length") == "" {
		return piece{kind: lead, days: 1}, true
	}
	return readLength(lead, m.named("length"))
}

// inDigits rewrites a length for i18n.ParseSpan. Of two wordings that start alike, the longer is first.
var inDigits = strings.NewReplacer(
	"a quarter of an ", "0.25", "quarter of an ", "0.25", "a quarter an ", "0.25", "3 quarters of an ", "0.75",
	" and a half", "半", "half an ", "0.5", "half a ", "0.5", "a half", "0.5", "half", "0.5",
	"a couple of ", "2", "a couple", "2", "couple of ", "2", "couple", "2", "another ", "1", "and ", "", "an ", "1", "a ", "1",
	" more", "", "minuets", "min", "mintues", "min", "wk", "week", "半日", "12時間", "半年", "6か月", ",", "", "-", "", "と", "",
)

var (
	halfBeforeUnit = lazyregexp.New(`(\d)半`)
	// lastMinutes matches the end of "1h30".
	lastMinutes  = lazyregexp.New(`h\d+$`)
	monthsOrYear = lazyregexp.New(`^(\d{1,3}) ?(?:(months?|.月)|years?|年)$`)
)

func readLength(k kind, words string) (piece, bool) {
	words = halfBeforeUnit.ReplaceAllString(inDigits.Replace(words), "${1}.5")
	if found := monthsOrYear.FindStringSubmatch(words); found != nil {
		months, _ := strconv.Atoi(found[1]) // The pattern allows only digits.
		if found[2] == "" {
			months *= 12
		}
		return piece{kind: k, months: months}, true
	}
	if lastMinutes.MatchString(words) {
		words += "m"
	}
	length, ok := i18n.ParseSpan(words)
	// Days are counted on the calendar, so that a change of the clocks does not move the hour.
	if length%dayLength == 0 && hasAny(words, "d", "w", "日", "週") && !strings.Contains(words, "sec") {
		return piece{kind: k, days: int(length / dayLength)}, ok
	}
	return piece{kind: k, length: length}, ok
}
