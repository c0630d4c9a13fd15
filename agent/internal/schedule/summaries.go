package schedule

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/erase"
	"omen/agent/internal/limit"
	"omen/agent/internal/models"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/store"
)

const (
	// firstRetry doubles with each failure, up to longestRetry.
	firstRetry = 2 * time.Second
	// budgetRetry is the wait of a summary for which there is no budget left.
	budgetRetry = 10 * time.Minute
	// patientAttempts is how often a job may fail before an empty answer is taken as final.
	patientAttempts = 8
)

// Summaries is the Worker that writes summaries and facts.
type Summaries struct {
	Store     store.Store
	States    *chat.States
	Models    *models.Pool
	Memory    *memory.Memory
	Tasks     *erase.Tasks
	Retention *erase.Retention
	Ledger    *limit.Ledger
	Log       *diag.Log
	Now       func() time.Time
}

// Do implements Worker.
func (w Summaries) Do(ctx context.Context, job store.Job) (time.Time, error) {
	ctx, finish := w.Tasks.Begin(ctx, job.Place)
	defer finish()
	err := w.summarise(w.Ledger.WithBudget(ctx, job.Place), job)
	wasInterrupted := ctx.Err() != nil || errors.Is(err, store.ErrStale) || errors.Is(err, llm.ErrYielded)
	switch {
	case err == nil || wasInterrupted:
		return time.Time{}, err
	case errors.Is(err, llm.ErrBudget):
		return w.Now().Add(budgetRetry), nil
	}
	pause := min(firstRetry<<min(job.Attempts, 20), longestRetry)
	w.Log.Warn("a summary failed; nothing is lost, and it will be tried again", "channel", job.Channel, "in", pause, "error", err)
	return w.Now().Add(pause), nil
}

func (w Summaries) summarise(ctx context.Context, job store.Job) error {
	s, err := w.States.Of(ctx, job.Place)
	if err != nil {
		return err
	}
	if err := w.Retention.Enforce(ctx, s.Session); err != nil {
		return err
	}
	messages, err := w.Store.Messages(ctx, job.Channel, job.First, job.Last)
	if err != nil {
		return err
	}
	// A small context takes a long conversation in several parts.
	for {
		digest, err := w.digest(ctx, s, messages)
		if errors.Is(err, llm.ErrEmpty) && job.Attempts >= patientAttempts {
			w.Log.Warn("the model keeps giving no summary, so these messages get none; recall still finds them", "channel", job.Channel)
			return w.Store.FinishJob(ctx, job, s.Session.Revision, store.Summary{First: job.First, Last: job.Last}, store.FactChanges{})
		}
		if err != nil {
			return err
		}
		messages = slices.DeleteFunc(messages, func(m store.Message) bool { return m.Seq <= digest.Summary.Last })
		if len(messages) == 0 {
			digest.Summary.Last = job.Last
		}
		for _, p := range s.SceneCast() { // One of the cast who only listened was there too.
			if digest.Summary.Personas != nil && !slices.Contains(digest.Summary.Personas, p.ID) {
				digest.Summary.Personas = append(digest.Summary.Personas, p.ID)
			}
		}
		if err := w.Store.FinishJob(ctx, job, s.Session.Revision, digest.Summary, digest.Facts); err != nil {
			return err
		}
		if len(messages) == 0 {
			return w.Memory.Index(ctx, s.Session)
		}
	}
}

// digest summarises as many of the messages as the model can read at once.
func (w Summaries) digest(ctx context.Context, s chat.State, messages []store.Message) (memory.Digest, error) {
	if len(messages) == 0 { // They have all been erased.
		return memory.Digest{}, nil
	}
	known, err := w.Store.Facts(ctx, s.Session.Channel)
	if err != nil {
		return memory.Digest{}, err
	}
	block := memory.Block{Channel: s.Session.Channel, Messages: messages, Known: known, Zone: s.Zone, SummaryOnly: s.MemoryReach() == chat.MemoryOff}
	block.IsRoom = s.Session.Server != "" && !block.SummaryOnly
	// An NSFW persona's talk goes to its own provider, even while the channel's age restriction is unknown.
	speaker := cmp.Or(s.BarredPersona(), s.Persona)
	return memory.Summarize(ctx, w.Models.Background(s.Cast.Set, speaker), block)
}
