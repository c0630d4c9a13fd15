package schedule

import (
	"cmp"
	"context"
	"errors"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/erase"
	"omen/agent/internal/limit"
	"omen/agent/internal/models"
	"omen/agent/internal/storage"
	"omen/agent/llm"
	"omen/agent/skill"
	"omen/internal/clip"
	"omen/store"
)

const (
	// researchRetry is the wait after research has failed, if there is time for another try.
	researchRetry = 20 * time.Minute
	// maxFindings is in characters. It lets a look-up be delivered in one post.
	maxFindings = 1200
)

// Research is the Worker that finds what a look-up is to bring.
type Research struct {
	Store  storage.Store
	States *chat.States
	Models *models.Pool
	Skills *skill.Library
	// Gate is as for Reminders.
	Gate   limit.Gate
	Tasks  *erase.Tasks
	Ledger *limit.Ledger
	// Home is where the characters live.
	Home string
	Log  *diag.Log
	Now  func() time.Time
}

// Do implements Worker.
func (w Research) Do(ctx context.Context, job store.Job) (time.Time, error) {
	ctx, finish := w.Tasks.Begin(w.Ledger.WithBudget(ctx, job.Place), job.Place)
	defer finish()
	next, err := w.research(ctx, job)
	if err == nil || ctx.Err() != nil || errors.Is(err, llm.ErrYielded) {
		return next, err
	}
	w.Log.Error("could not read or store a look-up", "channel", job.Channel, "error", err)
	return w.Now().Add(unstoredRetry), nil
}

func (w Research) research(ctx context.Context, job store.Job) (next time.Time, _ error) {
	reminder, err := w.Store.Reminder(ctx, job.Channel, job.Reminder)
	if err != nil || !reminder.AwaitsFindings() {
		return time.Time{}, err
	}
	s, err := w.States.Of(ctx, job.Place)
	if err != nil {
		return time.Time{}, err
	}
	findings, err := w.find(ctx, s, reminder)
	if ctx.Err() != nil || errors.Is(err, llm.ErrYielded) {
		return time.Time{}, cmp.Or(context.Cause(ctx), err)
	}
	if err != nil {
		w.Log.Warn("the research for a look-up failed", "channel", job.Channel, "error", err)
		if retry := w.Now().Add(researchRetry); retry.Before(reminder.Due) {
			return retry, nil
		}
	}
	return time.Time{}, w.Store.SaveFindings(ctx, reminder, findings)
}

func (w Research) find(ctx context.Context, s chat.State, reminder store.Reminder) (store.Findings, error) {
	author := chat.Message{Author: reminder.Author, Roles: reminder.AuthorIDs}
	if !w.Gate.Admits(chat.Place{Place: reminder.Place}, s.Server, author) {
		return store.Findings{}, errors.New("the member who asked is no longer let in")
	}
	speaker := cmp.Or(s.Cast.ByID(reminder.Persona), s.Cast.Barred(reminder.Persona), s.Persona)
	found, err := w.Skills.Research(ctx, reminder.Text, skill.Scene{
		Lang: reminder.Lang, Persona: speaker, Personas: s.Cast.Set,
		Now: w.Now().In(s.Zone), Location: w.Home, Authors: [][]string{reminder.AuthorIDs}, Links: reminder.LookUp.Links,
		Researchers: w.Models.Background(s.Cast.Set, speaker), Trace: w.Log.Trace,
	})
	return store.Findings{Text: clip.To(found.Text, maxFindings), Note: found.Note}, err
}
