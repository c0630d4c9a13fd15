package studio

import (
	"context"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/living"
	"omen/agent/internal/studio/plot"
	"omen/agent/life"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/store"
)

// This file plots a simulated week of a character's life.

const (
	day      = 24 * time.Hour
	weekDays = 7
	week     = weekDays * day
	// maxTicks cuts the week short for a life whose tick is less than two minutes.
	maxTicks = 5040
	// pointSpacing thins the curves of such a life.
	pointSpacing = 15 * time.Minute
	// colours is how many the style sheet has.
	colours = 10
)

var weekdayNames = i18n.Text{EN: "Mon Tue Wed Thu Fri Sat Sun", JA: "月 火 水 木 金 土 日"}

type lifePlot struct {
	Days        []plottedDay
	Actions     []plottedAction
	Needs       []plottedNeed
	IsShortened bool
}

type plottedDay struct {
	Name  string
	Deeds []plot.Box
}

type plottedAction struct {
	Name        string
	Colour      int
	HoursPerDay float64
}

type plottedNeed struct {
	life.Need
	plot.Curve
	Lowest, Highest float64
}

// plotLife lives the week that `omen life --rules` would, up to the end of its Sunday.
func plotLife(ctx context.Context, lives living.Lives, p *persona.Persona, lang string) *lifePlot {
	shown := &lifePlot{}
	for name := range strings.FieldsSeq(weekdayNames.In(lang)) {
		shown.Days = append(shown.Days, plottedDay{Name: name})
	}
	for i, action := range p.Life.Actions {
		shown.Actions = append(shown.Actions, plottedAction{Name: action.Name.In(lang), Colour: i % colours})
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	monday := living.SimulatedMorning.Truncate(day)
	points := make([][]plot.Point, len(p.Life.Needs))
	var ticks int
	var plotted time.Time
	simulation := living.Simulation{Persona: p, Lang: lang, Days: weekDays, Seed: 1, ByRules: true}
	simulation.EachTick = func(l *life.Life) {
		ticks++
		shown.IsShortened = ticks >= maxTicks
		if shown.IsShortened || l.Next().Sub(monday) >= week {
			stop()
		}
		if l.At.Sub(plotted) < pointSpacing {
			return
		}
		plotted = l.At
		for i, need := range l.Needs {
			points[i] = append(points[i], plot.Point{X: float64(l.At.Sub(monday)) / float64(week), Y: need.Share(l.Levels[need.ID])})
		}
	}
	var deeds []store.Deed
	lives.Simulate(ctx, simulation, func(l *life.Life, _ living.Decision) { deeds = append(deeds, l.Deeds[len(l.Deeds)-1]) })
	for i, deed := range deeds {
		if i+1 < len(deeds) && deeds[i+1].Began.Before(deed.Ends) { // An appointment has cut it short.
			deed.Ends = deeds[i+1].Began
		}
		action := slices.IndexFunc(p.Life.Actions, func(a life.Action) bool { return a.ID == deed.Action })
		shown.addDeed(action, deed.Began.Sub(monday), deed.Ends.Sub(monday))
	}
	shown.addNeeds(p.Life.Needs, points)
	return shown
}

// addDeed takes times from the start of the week, and splits a deed at midnight.
func (p *lifePlot) addDeed(action int, from, to time.Duration) {
	daysLived := (week - living.SimulatedMorning.Sub(living.SimulatedMorning.Truncate(day))).Hours() / 24
	done := &p.Actions[action]
	title := time.Time{}.Add(from).Format("15:04") + "–" + time.Time{}.Add(to).Format("15:04") + " " + done.Name
	for from < min(to, week) {
		midnight := from.Truncate(day)
		end := min(to, midnight+day)
		box := plot.Span((from-midnight).Hours()/24, (end-midnight).Hours()/24)
		box.Title = title
		box.Colour = done.Colour
		p.Days[from/day].Deeds = append(p.Days[from/day].Deeds, box)
		done.HoursPerDay += (end - from).Hours() / daysLived
		from = end
	}
}

func (p *lifePlot) addNeeds(needs []life.Need, points [][]plot.Point) {
	for i, need := range needs {
		if len(points[i]) == 0 { // The request has ended.
			return
		}
		plotted := plottedNeed{Need: need, Curve: plot.CurveThrough(points[i]), Lowest: need.Max, Highest: need.Min}
		for _, point := range points[i] {
			level := need.Min + point.Y*(need.Max-need.Min)
			plotted.Lowest = min(plotted.Lowest, level)
			plotted.Highest = max(plotted.Highest, level)
		}
		p.Needs = append(p.Needs, plotted)
	}
}
