package i18n

import "time"

// FirstHourOfDay is when the night ends, and FirstLateHour when the evening does.
const FirstHourOfDay, FirstLateHour = 5, 23

var partsOfDay = []struct {
	untilHour int
	name      Text
}{
	{FirstHourOfDay, Text{EN: "the middle of the night", JA: "真夜中"}},
	{8, Text{EN: "early morning", JA: "早朝"}},
	{11, Text{EN: "morning", JA: "午前中"}},
	{14, Text{EN: "midday", JA: "お昼どき"}},
	{17, Text{EN: "afternoon", JA: "午後"}},
	{20, Text{EN: "early evening", JA: "夕方"}},
	{FirstLateHour, Text{EN: "evening", JA: "夜"}},
	{24, Text{EN: "late at night", JA: "深夜"}},
}

// PartOfDay names the part of the day that a time is in, by the clock of its own zone.
func PartOfDay(t time.Time, lang string) string {
	i := 0
	for t.Hour() >= partsOfDay[i].untilHour {
		i++
	}
	return partsOfDay[i].name.In(lang)
}
