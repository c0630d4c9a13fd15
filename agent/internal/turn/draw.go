package turn

import (
	"context"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/pictures"
	"omen/agent/internal/route"
	"omen/agent/internal/toolcall"
	"omen/agent/skill"
	"omen/store"
)

// This file connects a turn's calls with package pictures.

// drawer returns a way to draw, or nil if there is no image model. writing ends with the turn.
func (t *turn) drawer(writing context.Context) func(context.Context, string) skill.Result {
	if !t.runner.Drawer.Service.IsOn() {
		return nil
	}
	return func(ctx context.Context, prompt string) skill.Result {
		return t.drawingOrder().Draw(ctx, writing, prompt)
	}
}

func (t *turn) drawingOrder() pictures.Order {
	return pictures.Order{
		Drawer: t.runner.Drawer, Place: t.Session.Place, Audience: t.audience, Speaker: t.runner.Faces.Speaker(t.State),
		Lang: t.MemberLang, Askers: t.askersOfDrawings(), Tally: t.calls.drawings,
	}
}

// askersOfDrawings returns the turn's messages in the order in which they get a picture. A call
// does not say which message it is for, so those that plainly ask come first.
func (t *turn) askersOfDrawings() []store.Message {
	var asking, others []store.Message
	for _, m := range t.Fresh {
		if len(t.Fresh) == 1 || route.AsksForPicture(m.Text, t.Persona, t.Cast.Personas) {
			asking = append(asking, m)
		} else {
			others = append(others, m)
		}
	}
	slices.Reverse(others)
	return append(asking, others...)
}

func (t *turn) isDrawing(call store.Call) bool {
	return skill.IsDrawing(t.Cast.Set, t.Persona, call.Name)
}

// finishDrawing gives a call that was cut short its result.
func (t *turn) finishDrawing(call *store.Call) {
	result := t.drawingOrder().Finish()
	call.Result = result.Text
	call.Note = result.Note
	call.Drawing = result.Drawing
}

// removeDrawings takes the pictures of a discarded reply away, except those of a reply that it was to replace.
func (t *turn) removeDrawings(ctx context.Context, reply store.Message) {
	drawings := slices.DeleteFunc(reply.Drawings(), func(d store.Drawing) bool {
		return slices.ContainsFunc(t.replaced, func(old store.Message) bool { return slices.Contains(old.Drawings(), d) })
	})
	if err := chat.RemoveDrawings(ctx, t.audience, drawings); err != nil && ctx.Err() == nil {
		t.runner.Log.Warn("could not delete a discarded picture", "channel", t.channel(), "error", err)
	}
}

// drawingSteps returns only the calls to draw of some speeches.
func drawingSteps(speeches []*speech) (steps []store.Step) {
	for _, s := range speeches {
		for _, call := range chat.CallsIn(s.snapshot().Steps) {
			if call.Name == toolcall.DrawPicture {
				steps = append(steps, store.Step{Calls: []store.Call{call}})
			}
		}
	}
	return steps
}
