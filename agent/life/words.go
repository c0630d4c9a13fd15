package life

import (
	"slices"
	"strings"
	"time"

	"omen/internal/i18n"
	"omen/store"
)

// This file puts a life into words. Models judge numbers poorly, so they get none.

// pressingAbove is how unmet a need must be, from 0 to 1, to be called pressing.
const pressingAbove = 0.7

var (
	failed      = i18n.Text{EN: "it did not work out", JA: "うまくいかなかった"}
	withOutcome = i18n.Text{EN: "%s (%s)", JA: "%s（%s）"}
	gotGift     = i18n.Text{EN: "🎁 Was given %s", JA: "🎁 %sをもらった"}
	needIs      = i18n.Text{EN: "%s: %s", JA: "%s：%s"}
	pressing    = i18n.Text{EN: "This is pressing: %s. What helps: %s.", JA: "差し迫っていること：%s。効くのは %s です。"}
	bedtime     = i18n.Text{EN: "It is time for bed: %s.", JA: "もう寝る時間です：%s。"}
	separator   = i18n.Text{EN: "; ", JA: "、"}
)

// Describe gives the present level of each of the needs.
func (l *Life) Describe(needs []Need, lang string) string {
	words := make([]string, len(needs))
	for i, n := range needs {
		words[i] = needIs.In(lang, n.Name.In(lang), n.Word(l.Levels[n.ID]).In(lang))
	}
	return strings.Join(words, separator.In(lang))
}

// Pressing tells which needs are badly met and what would help, and whether it is
// time to sleep. Without these hints, a small model lets a character starve beside
// a full larder.
func (l *Life) Pressing(lang string) (lines []string) {
	for _, n := range l.Needs {
		if n.unmet(l.Levels[n.ID]) <= pressingAbove {
			continue
		}
		if steps := l.stepsTowards(n); steps != nil {
			lines = append(lines, pressing.In(lang, l.Describe([]Need{n}, lang), strings.Join(steps, ", ")))
		}
	}
	if best := l.Ranked()[0]; best.Asleep && l.IsPossible(best) {
		lines = append(lines, bedtime.In(lang, best.ID))
	}
	return lines
}

// Moment is one entry of the recent day.
type Moment struct {
	Time time.Time
	Text string
}

// Past lists the deeds that have ended and the gifts, oldest first.
func (l *Life) Past(now time.Time, lang string) (moments []Moment) {
	for i, deed := range l.Deeds {
		repeats := i > 0 && l.Deeds[i-1].Action == deed.Action && !deed.Failed && deed.Event == 0
		ended := !deed.Ends.After(l.Clock(now))
		if _, known := l.Action(deed.Action); known && ended && !repeats {
			moments = append(moments, Moment{deed.Began.In(l.zone), l.Tell(deed, lang)})
		}
	}
	for _, given := range l.Life.Gifts {
		if gift, known := l.Gift(given.ID); known {
			moments = append(moments, Moment{given.Time.In(l.zone), gotGift.In(lang, gift.Name.In(lang))})
		}
	}
	slices.SortStableFunc(moments, func(a, b Moment) int { return a.Time.Compare(b.Time) })
	return moments
}

// Lately tells the last five moments in one line. It is empty if there are none.
func (l *Life) Lately(now time.Time, lang string) string {
	var texts []string
	for _, moment := range lastN(l.Past(now, lang), 5) {
		texts = append(texts, moment.Text)
	}
	return strings.Join(texts, " → ")
}

// Tell names a deed, with how it went.
func (l *Life) Tell(deed store.Deed, lang string) string {
	action, _ := l.Action(deed.Action)
	name := action.Name.In(lang)
	if deed.Failed {
		return withOutcome.In(lang, name, failed.In(lang))
	}
	if event, happened := action.eventOf(deed); happened {
		return withOutcome.In(lang, name, event.Description.In(lang))
	}
	return name
}

var (
	whenPeopleSleep = i18n.Text{EN: "%s, when people sleep", JA: "みんなが眠っている%s"}
	timeForBed      = i18n.Text{EN: "%s, and time for bed", JA: "そろそろ寝る時間の%s"}
)

// TimeOfDay names the part of the day that the life has reached.
func (l *Life) TimeOfDay(lang string) string {
	now := l.At.In(l.zone)
	part := i18n.PartOfDay(now, lang)
	switch {
	case now.Hour() < i18n.FirstHourOfDay:
		return whenPeopleSleep.In(lang, part)
	case now.Hour() >= i18n.FirstLateHour:
		return timeForBed.In(lang, part)
	}
	return part
}
