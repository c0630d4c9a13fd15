package schedule

import (
	"context"
	"errors"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/living"
	"omen/agent/llm"
	"omen/store"
)

// attendedFor is how long after a talk the model makes a character's choices.
const attendedFor = 3 * time.Hour

// Lives is the Worker that has the model make the choices in a persona's life.
type Lives struct {
	Lives  living.Lives
	States *chat.States
	Log    *diag.Log
	Now    func() time.Time
}

// Do implements Worker.
func (w Lives) Do(ctx context.Context, job store.Job) (time.Time, error) {
	now := w.Now()
	if now.Sub(job.Talked) > attendedFor {
		return time.Time{}, nil
	}
	next, err := w.tick(ctx, job, now)
	if err == nil || ctx.Err() != nil || errors.Is(err, llm.ErrYielded) {
		return next, ctx.Err()
	}
	w.Log.Error("could not move a life on", "persona", job.Persona, "error", err)
	return now.Add(time.Minute), nil
}

// tick returns the time of the life's next tick, or zero if the life or the channel is gone.
func (w Lives) tick(ctx context.Context, job store.Job, now time.Time) (time.Time, error) {
	s, err := w.States.Of(ctx, job.Place)
	if err != nil {
		return time.Time{}, err
	}
	s.Persona = s.Cast.ByID(job.Persona)
	isChannelGone := s.Session.Last == 0
	if isChannelGone || s.Persona == nil || s.Persona.Life == nil {
		return time.Time{}, nil
	}
	l, err := w.Lives.Read(ctx, s, now)
	if err == nil && l.Open {
		_, err = w.Lives.Choose(ctx, s, l, job.Lang, now)
	}
	return l.Next(), err
}
