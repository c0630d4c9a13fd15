package prompt

import (
	"slices"
	"strings"

	"omen/internal/lazyregexp"
)

// This file mends a small model's confirmation of a reminder.

// clockTime captures a time of day. 「3時間」 is a length of time.
var clockTime = lazyregexp.New(`(\d\d?:\d\d)|(\d\d?時)(?:[^間]|$)`)

// withoutOtherTimes removes the later sentences that name a time which a reminder's note lacks. A small
// model begins with the right time, and then works "in three hours" out for itself, wrongly.
func withoutOtherTimes(reply, note string) string {
	sentences := replySentence.FindAllString(reply, -1)
	if !strings.HasPrefix(note, "⏰") || len(sentences) < 2 {
		return reply
	}
	isOtherTime := func(match []string) bool { return !strings.Contains(note, match[1]+match[2]) }
	later := slices.DeleteFunc(sentences[1:], func(sentence string) bool {
		return slices.ContainsFunc(clockTime.FindAllStringSubmatch(sentence, -1), isOtherTime)
	})
	return strings.TrimSpace(sentences[0] + strings.Join(later, ""))
}
