package persona

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"omen/agent/life"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// This file reads the hours of an action, in the ways that people write them.

const (
	halfDay = 12 * time.Hour
	fullDay = 24 * time.Hour
	// latestHour allows for Japanese timetables, in which 25:00 is one in the morning.
	latestHour = 29
)

var (
	notHours       = i18n.Text{EN: "%q is not a start and an end, such as 21:00-23:00", JA: "%q は時間帯として読めません。21:00-23:00 のように、始まりと終わりを書いてください"}
	noSuchTime     = i18n.Text{EN: "%q has a time that is not on the clock", JA: "%q には、存在しない時刻があります"}
	ambiguousHours = i18n.Text{EN: "%q could end in the afternoon or the next morning; use the 24-hour clock, as in 09:00-17:00 or 09:00-05:00", JA: "%q では、終わりが午後か翌朝か分かりません。09:00-17:00 や 09:00-05:00 のように24時間制で書いてください"}
	emptyHours     = i18n.Text{EN: "%q ends when it starts; leave at: out for any time of day", JA: "%q は始まりと終わりが同じです。いつでもよければ at: を省いてください"}
	longHours      = i18n.Text{EN: "%q is longer than a day; leave at: out for any time of day", JA: "%q は24時間を超えています。いつでもよければ at: を省いてください"}
	shortHours     = i18n.Text{EN: "%q is shorter than a tick, so the action could be missed; widen the hours or shorten the tick", JA: "%q は tick より短いため、行動を始められない日ができます。時間帯を広げるか、tick を短くしてください"}
)

var (
	hoursSeparator = lazyregexp.New(`[\p{Pd}~−ー]+|to|until|till|から`)
	clockPattern   = lazyregexp.New(`^(?:翌[朝日]?)?(午前|午後)?翌?(\d{1,2})(?:[:.時]?(\d\d)分?|時(\d)分|時(半)|時)?(?:([ap])\.?m\.?)?$`)
)

// clockTime is one end of some hours.
type clockTime struct {
	sinceMidnight time.Duration
	// namesHalf is set if the time says am or pm, and couldBePM if it might be on a 12-hour clock.
	namesHalf, couldBePM bool
}

// hours reads the value of at:. A life looks at the clock only once in a tick.
func (d *document) hours(n *yaml.Node, tick time.Duration) life.Hours {
	text := d.halfWidthScalar(n)
	if n.Kind != yaml.ScalarNode {
		return life.Hours{}
	}
	hours, problem := parseHours(text)
	if problem == nil && !hours.IsZero() && hours.Length() < tick {
		problem = &shortHours
	}
	if problem != nil {
		d.fail(n, *problem, n.Value)
	}
	return hours
}

// parseHours takes half-width text. A problem is a format for that text.
func parseHours(text string) (_ life.Hours, problem *i18n.Text) {
	text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	ends := hoursSeparator.Split(strings.TrimSuffix(strings.TrimPrefix(text, "from"), "まで"), -1)
	if len(ends) != 2 {
		return life.Hours{}, &notHours
	}
	start, problem := parseClock(ends[0])
	if problem != nil {
		return life.Hours{}, problem
	}
	end, problem := parseClock(ends[1])
	if problem != nil {
		return life.Hours{}, problem
	}
	if end.sinceMidnight-start.sinceMidnight == fullDay {
		return life.Hours{}, nil
	}
	if end.sinceMidnight-start.sinceMidnight > fullDay {
		return life.Hours{}, &longHours
	}
	if start.couldBePM && end.couldBePM && end.sinceMidnight < start.sinceMidnight {
		return life.Hours{}, &ambiguousHours
	}

	// If only one end says am or pm, as in 9-11pm, the shorter reading is meant.
	hours := hoursBetween(start.sinceMidnight, end.sinceMidnight)
	switch {
	case hours.Length() > halfDay && start.couldBePM && end.namesHalf:
		hours = hoursBetween(start.sinceMidnight+halfDay, end.sinceMidnight)
	case hours.Length() > halfDay && end.couldBePM && start.namesHalf:
		hours = hoursBetween(start.sinceMidnight, end.sinceMidnight+halfDay)
	}
	if hours.Length() == fullDay {
		return life.Hours{}, &emptyHours
	}
	return hours, nil
}

// hoursBetween writes midnight as 00:00 at the start, and as 24:00 at the end.
func hoursBetween(start, end time.Duration) life.Hours {
	return life.Hours{From: start % fullDay, Until: cmp.Or(end%fullDay, fullDay)}
}

func parseClock(text string) (_ clockTime, problem *i18n.Text) {
	parts := clockPattern.FindStringSubmatch(text)
	if parts == nil {
		return clockTime{}, &notHours
	}
	half := parts[1] + parts[6] // Japanese names the half before the hour, and English after it.
	hourDigits := parts[2]
	minuteDigits := parts[3] + parts[4]
	isHalfPast := parts[5] != ""

	hour, _ := strconv.Atoi(hourDigits)
	minute, _ := strconv.Atoi(minuteDigits) // No minutes give zero.
	if isHalfPast {
		minute = 30
	}
	namesHalf := half != ""
	if hour > latestHour || minute > 59 || (namesHalf && hour > 12) {
		return clockTime{}, &noSuchTime
	}
	clock := clockTime{namesHalf: namesHalf, couldBePM: !namesHalf && hour <= 12 && hourDigits[0] != '0'}
	switch half {
	case "a", "午前":
		hour %= 12
	case "p", "午後":
		hour = hour%12 + 12
	}
	if isNextDay := strings.Contains(text, "翌"); isNextDay {
		hour = hour%24 + 24
		clock.couldBePM = false
	}
	clock.sinceMidnight = time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute
	return clock, nil
}
