package when

import (
	"slices"
	"strings"
)

// Cut returns the words of the times in a short answer, and the rest of the answer.
func Cut(answer string) (words, rest string) {
	s := scan(answer)
	done := 0
	for _, ph := range s.phrases() {
		at := s.typed(ph.Span)
		start := max(at.Start, done)
		words += " " + answer[start:at.End]
		rest += answer[done:start] + " "
		done = at.End
	}
	return strings.TrimSpace(words), rest + answer[done:]
}

// Complete returns the time that an answer gives, with the day or the hour of the earlier
// words if it has none of its own. So "at 6" after "tomorrow after work" is tomorrow at 6.
func Complete(earlier, answer string) string {
	earlier, isWaking := strings.CutSuffix(earlier, Waking)
	before := scan(earlier)
	given := scan(answer).pieces
	hasDay := has(given, date, dayOfMonth, nearDay, week) || slices.ContainsFunc(given, func(p piece) bool { return p.isToday })
	var kept []kind // These are the kinds of piece that are taken from the earlier words.
	if !hasDay {
		kept = append(kept, week, nextMonth)
	}
	if !hasDay && !has(given, weekday) {
		kept = append(kept, date, dayOfMonth, nearDay, weekday)
	}
	if !has(given, clock) && len(ofKind(before.pieces, clock)) == 1 {
		kept = append(kept, clock)
	}
	if !has(given, dayPart) && !hasExactClock(given) {
		kept = append(kept, dayPart)
	}
	if has(given, delay, instant) {
		kept = nil
	}
	words := strings.TrimSpace(before.quote(earlier, ofKind(before.pieces, kept...)) + " " + answer)
	if isWaking {
		words += Waking
	}
	return words
}
