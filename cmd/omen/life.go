package main

import (
	"flag"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"omen/agent"
	"omen/agent/life"
	"omen/agent/persona"
	"omen/internal/spelling"
)

const mostDays = 3650

// tally is what an author reads after a timeline.
type tally struct {
	deeds                    map[string]int
	lowest, highest          life.Amounts
	choices, atOnce, byRules int
}

func liveDays(args []string) error {
	var id string
	var days int
	var seed int64
	var byRules bool
	if _, err := parseFlags(args, 0, func(flags *flag.FlagSet) {
		flags.StringVar(&id, "persona", "", "")
		flags.IntVar(&days, "days", 1, "")
		flags.Int64Var(&seed, "seed", 1, "")
		flags.BoolVar(&byRules, "rules", false, "")
	}); err != nil {
		return err
	}
	if days < 1 || days > mostDays {
		return usagef("--days must be from 1 to %d", mostDays)
	}
	a, err := load(slog.LevelWarn)
	if err != nil {
		return err
	}
	p, err := livingPersona(a.personas.Current(), id)
	if err != nil {
		return err
	}
	if !byRules && a.needsModel() {
		return usagef("%s; --rules needs none", missingModel)
	}
	if !byRules {
		if err := a.installModel(); err != nil {
			return err
		}
		defer a.builtin.stop()
	}

	ctx, cancel := interruptible()
	defer cancel()
	t := tally{deeds: map[string]int{}, lowest: life.Amounts{}, highest: life.Amounts{}}
	var firstDay time.Time
	err = a.newAgent(opened{}, nil).Live(ctx, p, a.lang, days, uint64(seed), byRules, func(l *life.Life, choice agent.Decision) {
		if firstDay.IsZero() {
			firstDay = l.At.Truncate(24 * time.Hour)
		}
		for _, reason := range choice.Refusals {
			fmt.Println("              ✗", reason)
		}
		deed := l.Deeds[len(l.Deeds)-1]
		var levels []string
		for _, need := range l.Needs {
			levels = append(levels, fmt.Sprintf("%s %4.1f", need.ID, l.Levels[need.ID]))
		}
		fmt.Printf("day %-3d %s %-10s %s  %s\n", 1+l.At.Sub(firstDay)/(24*time.Hour), l.At.Format("15:04"), deed.Action, strings.Join(levels, "  "), l.Tell(deed, a.lang))
		t.add(l, choice)
	})
	t.print(p.Life, byRules)
	return err
}

func livingPersona(set *persona.Set, id string) (*persona.Persona, error) {
	var living []string
	for _, p := range set.Personas {
		if p.Life != nil {
			living = append(living, p.ID)
		}
	}
	switch p := set.Find(id); {
	case len(living) == 0:
		return nil, usagef("no persona has a life; docs/life.md shows how to write one")
	case id == "" && slices.Contains(living, set.Default.ID):
		return set.Default, nil
	case id == "":
		return set.ByID(living[0]), nil
	case p == nil || p.Life == nil:
		return nil, usagef("%q is no persona with a life; %s", id, spelling.Hint(id, living))
	default:
		return p, nil
	}
}

func (t *tally) add(l *life.Life, choice agent.Decision) {
	for id, level := range l.Levels {
		if t.choices == 0 {
			t.lowest[id], t.highest[id] = level, level
		}
		t.lowest[id], t.highest[id] = min(t.lowest[id], level), max(t.highest[id], level)
	}
	t.deeds[l.Deeds[len(l.Deeds)-1].Action]++
	if t.choices++; choice.Action == "" {
		t.byRules++
	} else if choice.Refusals == nil {
		t.atOnce++
	}
}

func (t *tally) print(rules *life.Rules, byRules bool) {
	var deeds, ranges []string
	for _, action := range rules.Actions {
		deeds = append(deeds, fmt.Sprint(action.ID, " ", t.deeds[action.ID]))
	}
	for _, need := range rules.Needs {
		ranges = append(ranges, fmt.Sprintf("%s %.1f to %.1f", need.ID, t.lowest[need.ID], t.highest[need.ID]))
		if need.BestLow {
			ranges[len(ranges)-1] += " (best: low)"
		}
	}
	fmt.Printf("\nactions: %s\nneeds: %s\n", strings.Join(deeds, ", "), strings.Join(ranges, ", "))
	if !byRules {
		fmt.Printf("choices: %d, of which %d were valid at once and %d fell to the rules\n", t.choices, t.atOnce, t.byRules)
	}
}
