package schedule

import (
	"context"
	"errors"
	"time"

	"omen/agent/internal/advice"
	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/erase"
	"omen/agent/internal/limit"
	"omen/agent/llm"
	"omen/store"
)

// Advice is the Worker that has a persona's last replies reviewed.
type Advice struct {
	Coach  advice.Coach
	States *chat.States
	Tasks  *erase.Tasks
	Ledger *limit.Ledger
	Log    *diag.Log
}

// Do implements Worker. A failed review is not tried again, as the next reply brings another.
func (w Advice) Do(ctx context.Context, job store.Job) (time.Time, error) {
	ctx, finish := w.Tasks.Begin(ctx, job.Place)
	defer finish()
	err := w.review(w.Ledger.WithBudget(ctx, job.Place), job)
	if err != nil && ctx.Err() == nil && !errors.Is(err, llm.ErrYielded) {
		w.Log.Warn("a reflection failed, so the next turn goes without new advice", "channel", job.Channel, "error", err)
	}
	return time.Time{}, nil
}

func (w Advice) review(ctx context.Context, job store.Job) error {
	s, err := w.States.Of(ctx, job.Place)
	if err != nil {
		return err
	}
	s.Persona = s.Cast.ByID(job.Persona)
	if s.Persona == nil || s.Session.Conversation == 0 || !w.Ledger.Affords(s.Situation) {
		return nil
	}
	return w.Coach.Review(ctx, s)
}
