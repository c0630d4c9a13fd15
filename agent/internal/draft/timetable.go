package draft

import (
	"fmt"
	"strconv"
	"time"

	"golang.org/x/text/unicode/norm"

	"omen/agent/life"
	"omen/internal/lazyregexp"
)

// These are hours of the day, and lengths in hours. They leave the night, from 23:00, for sleep.
const (
	earliestStart = 7
	latestWork    = 19
	latestHabit   = 22
	usualWork     = 10
	usualHabit    = 20
	workLength    = 3
	habitLength   = 1
)

// timetable has the appointments of a drafted life, which never overlap.
type timetable struct{ Work, Habit life.Hours }

// timetableFor takes the model's two times, in whatever form, and moves them as little as it must.
func timetableFor(workTime, habitTime string) timetable {
	work := startHour(workTime, usualWork, latestWork)
	habit := startHour(habitTime, usualHabit, latestHabit)
	switch {
	case habit == work && work > earliestStart:
		habit = work - habitLength
	case habit >= work && habit < work+workLength:
		habit = work + workLength
	}
	return timetable{Work: hoursFrom(work, workLength), Habit: hoursFrom(habit, habitLength)}
}

func hoursFrom(start, length int) life.Hours {
	return life.Hours{From: time.Duration(start) * time.Hour, Until: time.Duration(start+length) * time.Hour}
}

var (
	firstHour = lazyregexp.New(`\d{1,2}`)
	afterNoon = lazyregexp.New(`(?i)^\D*[\d:.]+ ?p\.?m|^\D*(?:午後|夕方|夜)`)
)

// startHour reads the first hour in a text, and returns usual if there is none.
func startHour(text string, usual, latest int) int {
	text = norm.NFKC.String(text)
	hour, err := strconv.Atoi(firstHour.FindString(text))
	if err != nil {
		return usual
	}
	const lastHourOfNight = 3
	isEvening := hour < 12 && afterNoon.MatchString(text)
	if isEvening {
		hour += 12
	} else if hour <= lastHourOfNight {
		hour += 24
	}
	return min(max(hour, earliestStart), latest)
}

// hoursUpTo lists the times at which an appointment may start.
func hoursUpTo(latest int) (times []string) {
	for hour := earliestStart; hour <= latest; hour++ {
		times = append(times, fmt.Sprintf("%02d:00", hour))
	}
	return times
}
