package main

import (
	"fmt"
	"strings"
	"time"

	"omen/agent"
	"omen/agent/life"
)

// timeline prints the deeds of `omen life` as they happen, and totals them for
// an author who is tuning the rules.
type timeline struct {
	lang     string
	firstDay time.Time

	timesDone map[string]int // by action
	lowest    life.Amounts
	highest   life.Amounts

	choices int
	// validAtOnce counts the choices where the model's first answer was possible.
	validAtOnce int
	// madeByRules counts the choices that the rules made in the model's place.
	madeByRules int
}

func newTimeline(lang string) *timeline {
	return &timeline{lang: lang, timesDone: map[string]int{}, lowest: life.Amounts{}, highest: life.Amounts{}}
}

// add prints and counts the newest deed of a life.
func (t *timeline) add(l *life.Life, decision agent.Decision) {
	const day = 24 * time.Hour
	if t.firstDay.IsZero() {
		t.firstDay = l.At.Truncate(day)
	}
	for _, reason := range decision.Refusals {
		fmt.Println("              ✗", reason)
	}
	var levels []string
	for _, need := range l.Needs {
		levels = append(levels, fmt.Sprintf("%s %4.1f", need.ID, l.Levels[need.ID]))
	}
	deed := l.Deeds[len(l.Deeds)-1]
	dayNumber := 1 + int(l.At.Sub(t.firstDay)/day)
	fmt.Printf("day %-3d %s %-10s %s  %s\n", dayNumber, l.At.Format("15:04"), deed.Action, strings.Join(levels, "  "), l.Tell(deed, t.lang))

	t.timesDone[deed.Action]++
	t.widenRanges(l.Levels)
	if !decision.IsAppointment {
		t.countChoice(decision)
	}
}

func (t *timeline) widenRanges(levels life.Amounts) {
	for need, level := range levels {
		if lowest, seen := t.lowest[need]; !seen || level < lowest {
			t.lowest[need] = level
		}
		if highest, seen := t.highest[need]; !seen || level > highest {
			t.highest[need] = level
		}
	}
}

func (t *timeline) countChoice(decision agent.Decision) {
	t.choices++
	switch {
	case decision.Action == "":
		t.madeByRules++
	case decision.Refusals == nil:
		t.validAtOnce++
	}
}

func (t *timeline) printTotals(rules *life.Rules) {
	var actions, needs []string
	for _, action := range rules.Actions {
		total := fmt.Sprintf("%s %d", action.ID, t.timesDone[action.ID])
		if !action.At.IsZero() {
			total += fmt.Sprintf(" (at: %s)", action.At)
		}
		actions = append(actions, total)
	}
	for _, need := range rules.Needs {
		span := fmt.Sprintf("%s %.1f to %.1f", need.ID, t.lowest[need.ID], t.highest[need.ID])
		if need.BestLow {
			span += " (best: low)"
		}
		needs = append(needs, span)
	}
	fmt.Printf("\nactions: %s\nneeds: %s\n", strings.Join(actions, ", "), strings.Join(needs, ", "))
}

func (t *timeline) printChoices() {
	fmt.Printf("choices: %d, of which %d were valid at once and %d fell to the rules\n", t.choices, t.validAtOnce, t.madeByRules)
}
