package command

import (
	"cmp"
	"math"
	"strings"

	"omen/agent/life"
	"omen/internal/i18n"
)

const (
	gaugeLength  = 8
	momentsShown = 10
	mostTicks    = 500
)

var statusCommand = Command{
	Name:  "status",
	About: i18n.Text{EN: "See how the character is doing", JA: "キャラクターのいまの様子を見ます"},
	run:   func(r *request) (Answer, error) { return r.status(0) },
}

// Tick is for authors in the terminal, and so is not among All.
var Tick = Command{
	Name:    "tick",
	About:   i18n.Text{EN: "Move the character's life on a step", JA: "キャラクターの生活をひとこま進めます"},
	Options: []Option{{Name: "steps"}},
	run:     tick,
}

var (
	noLife      = i18n.Text{EN: "%s has no day of their own here.", JA: "%sの暮らしの様子は、ここでは見られません。"}
	othersLive  = i18n.Text{EN: " %s does: try /mode.", JA: "%sなら見られます。/mode で交代できます。"}
	badSteps    = i18n.Text{EN: "Give a number of steps from 1 to %d.", JA: "進める数は 1〜%d で指定してください。"}
	statusDoing = i18n.Text{EN: "**%s**, since %s", JA: "**%s**（%sから）"}
	statusWoken = i18n.Text{EN: "**Just woken**, and groggy", JA: "**起こされたばかり**で、寝ぼけています"}
	statusFree  = i18n.Text{EN: "**Between things**", JA: "**ひと息ついています**"}
	statusDay   = i18n.Text{EN: "The day so far", JA: "今日のできごと"}
)

func tick(r *request) (Answer, error) {
	steps, err := parseNumber(cmp.Or(r.args["steps"], "1"))
	if err != nil || steps < 1 || steps > mostTicks {
		return r.say(badSteps, mostTicks)
	}
	return r.status(steps)
}

// status shows the persona's life after some more ticks.
func (r *request) status(ticks int) (Answer, error) {
	if !r.state.HasLife() {
		return r.sayNoLife()
	}
	l, err := r.do.Lives.Advance(r.ctx, r.state, ticks, r.Lang, r.now)
	if err != nil {
		return Answer{}, err
	}
	return Answer{Public: true, Card: r.statusCard(l)}, nil
}

func (r *request) sayNoLife() (Answer, error) {
	text := noLife.In(r.Lang, r.state.Persona.Name.In(r.Lang))
	for _, p := range r.state.Cast.Personas {
		if p.Life != nil && !r.state.IsStory() {
			text += othersLive.In(r.Lang, p.Name.In(r.Lang))
			break
		}
	}
	if model := r.chosenModel(); model != "" {
		text += modelSetting.In(r.Lang, model)
	}
	return Answer{Text: text}, nil
}

func (r *request) statusCard(l *life.Life) *Card {
	card := &Card{Title: r.state.Persona.Name.In(r.Lang), Text: statusFree.In(r.Lang)}
	picture := r.state.Persona.Avatar
	if deed, action, busy := l.Doing(r.now); busy {
		since := deed.Began.In(r.state.Zone).Format("15:04")
		card.Text = statusDoing.In(r.Lang, action.Name.In(r.Lang), since) + "\n" + action.Description.In(r.Lang)
		picture = cmp.Or(action.Picture, picture)
	} else if l.Groggy(r.now) {
		card.Text = statusWoken.In(r.Lang)
	}
	card.Picture = r.do.Faces.Picture(r.ctx, r.state, picture)
	for _, need := range l.Needs {
		level := l.Levels[need.ID]
		filled := int(math.Round(need.Share(level) * gaugeLength))
		gauge := strings.Repeat("▰", filled) + strings.Repeat("▱", gaugeLength-filled)
		card.Fields = append(card.Fields, Field{Name: need.Name.In(r.Lang), Text: gauge + "\n" + need.Word(level).In(r.Lang), Short: true})
	}
	past := l.Past(r.now, r.Lang)
	var day []string
	for _, moment := range past[max(len(past)-momentsShown, 0):] {
		day = append(day, "`"+moment.Time.Format("15:04")+"` "+moment.Text)
	}
	if day != nil {
		card.Fields = append(card.Fields, Field{Name: statusDay.In(r.Lang), Text: strings.Join(day, "\n")})
	}
	if model := r.chosenModel(); model != "" {
		card.Fields = append(card.Fields, Field{Name: modelHeading.In(r.Lang), Text: model})
	}
	return card
}
