package when

import (
	"fmt"
	"time"

	"omen/agent/internal/dates"
	"omen/internal/i18n"
)

// Say writes a time as a person would confirm it, in now's zone: "tomorrow (Wed 30 Dec)
// at 08:00", or 明日（12月30日）の8:00.
func Say(t, now time.Time, lang string) string {
	t = t.In(now.Location())
	daysAhead := dates.DayOf(t) - dates.DayOf(now)
	// A near date is plain without its year, even across New Year.
	needsYear := t.Year() != now.Year() && (daysAhead < 0 || daysAhead > 180)
	if lang == i18n.Japanese {
		return fmt.Sprintf("%sの%d:%02d", japaneseDay(t, daysAhead, needsYear), t.Hour(), t.Minute())
	}
	return englishDay(t, daysAhead, needsYear) + t.Format(" at 15:04")
}

func englishDay(t time.Time, daysAhead dates.Day, needsYear bool) string {
	switch {
	case daysAhead == 0:
		return "today"
	case daysAhead == 1:
		return t.Format("tomorrow (Mon 2 Jan)")
	case needsYear:
		return t.Format("on Mon 2 Jan 2006")
	}
	return t.Format("on Mon 2 Jan")
}

func japaneseDay(t time.Time, daysAhead dates.Day, needsYear bool) string {
	date := t.Format("1月2日")
	switch {
	case daysAhead == 0:
		return "今日"
	case daysAhead == 1:
		return "明日（" + date + "）"
	case needsYear:
		date = t.Format("2006年") + date
	}
	return date + "（" + string([]rune("日月火水木金土")[t.Weekday()]) + "）"
}
