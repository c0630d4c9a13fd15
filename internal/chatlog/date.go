package chatlog

import (
	"strconv"
	"strings"
	"time"

	"omen/internal/lazyregexp"
)

// longestDate is more bytes than any date has.
const longestDate = 64

// dateLayouts are the forms in which send_date has been written, in capitals.
var dateLayouts = []string{
	time.RFC3339,
	"2006-01-02 15:04:05Z07:00",
	"2006-01-02T15:04:05Z0700",
	"2006-01-02T15:04:05",
	"2006-01-02 15:04:05",
	"January 2, 2006 3:04PM",
	"January 2, 2006 3:04 PM",
	"2006-1-2 15:4:5",
}

// humanized matches "2024-6-5 @14h 56m 50s 682ms" and "2024-07-12@01h31m37s", in capitals.
var humanized = lazyregexp.New(`^(\S+?) ?@(\d+)H ?(\d+)M ?(\d+)S(?: ?\d+MS)?$`)

// readDate returns the zero time for a date that it cannot read. A log keeps its own order,
// so that is no reason to refuse it.
func readDate(text string, zone *time.Location) time.Time {
	if len(text) > longestDate {
		return time.Time{}
	}
	date := parseDate(humanized.ReplaceAllString(strings.ToUpper(text), "$1 $2:$3:$4"), zone)
	if date.Year() < 2000 || date.Year() > 2200 {
		return time.Time{}
	}
	return date
}

func parseDate(text string, zone *time.Location) time.Time {
	// SillyTavern counts milliseconds. A smaller number is from a program that counts seconds.
	const leastMilliseconds = 1e11
	if count, err := strconv.ParseInt(text, 10, 64); err == nil {
		if count < leastMilliseconds {
			return time.Unix(count, 0).In(zone)
		}
		return time.UnixMilli(count).In(zone)
	}
	for _, layout := range dateLayouts {
		if date, err := time.ParseInLocation(layout, text, zone); err == nil {
			return date.In(zone)
		}
	}
	return time.Time{}
}
