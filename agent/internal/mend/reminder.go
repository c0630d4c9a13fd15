package mend

import (
	"slices"
	"strconv"
	"strings"

	"omen/internal/lazyregexp"
)

// This file mends a small model's confirmation of a reminder.

// clockTime captures the hour and any minutes of a time of day. 「3時間」 is a length of time.
var clockTime = lazyregexp.New(`(\d\d?)(?::(\d\d)|時(?:(\d\d?)分|[^間]|$))`)

// timesIn returns a text's times of day as minutes on a 12-hour clock, on which 20:00 is also "8:00 pm".
func timesIn(text string) (times []int) {
	for _, match := range clockTime.FindAllStringSubmatch(strings.ReplaceAll(text, "時半", "時30分"), -1) {
		hour, _ := strconv.Atoi(match[1])
		minute, _ := strconv.Atoi(match[2] + match[3]) // With no minutes it is zero.
		times = append(times, hour%12*60+minute)
	}
	return times
}

// WithoutOtherTimes removes the later sentences that name a time which a reminder's note lacks. A small
// model begins with the right time, and then works "in three hours" out for itself, wrongly.
func WithoutOtherTimes(reply, note string) string {
	sentences := sentencesOf(reply)
	noted := timesIn(note)
	if noted == nil || len(sentences) < 2 {
		return reply
	}
	isOtherTime := func(time int) bool { return !slices.Contains(noted, time) }
	later := slices.DeleteFunc(sentences[1:], func(sentence string) bool {
		return slices.ContainsFunc(timesIn(sentence), isOtherTime)
	})
	return strings.TrimSpace(sentences[0] + strings.Join(later, ""))
}
