// Package storage gives any store.Store the methods that Omen's own stores have beside it.
package storage

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"omen/store"
)

// Store is all that an agent asks of its store.
type Store interface {
	store.Store
	store.Stories
	store.Turns
	store.AudioPosts
	store.Lorebooks
	store.Schedule
	store.Reminders
	store.AuthorsNotes
	store.Players
	store.Allowances
	store.Reports
}

// Extend returns s itself if it has all the methods. Otherwise it makes them out of
// separate calls, and keeps jobs other than summaries in RAM.
func Extend(s store.Store) Store {
	if complete, ok := s.(Store); ok {
		return complete
	}
	return &extended{Store: s, jobs: map[string]store.Job{}}
}

type extended struct {
	store.Store
	noAudioPosts
	noLorebooks
	noReminders
	noAuthorsNotes
	noPlayers
	allowancesInRAM
	mu sync.Mutex
	// jobs are kept by their Subject.
	jobs map[string]store.Job
}

// Erase also calls Edit, as the store may know nothing of Erasure.Edit.
func (e *extended) Erase(ctx context.Context, channel string, erasure store.Erasure) ([]string, error) {
	changed, err := e.Store.Erase(ctx, channel, erasure)
	if err != nil || erasure.Edit == nil {
		return changed, err
	}
	wasEdited, err := e.Edit(ctx, channel, erasure.Edit.ID, erasure.Edit.Text)
	if wasEdited {
		changed = append(changed, channel)
	}
	return changed, err
}

func (e *extended) Situation(ctx context.Context, place store.Place, day string) (s store.Situation, err error) {
	if s.Session, err = e.Session(ctx, place); err != nil {
		return s, err
	}
	if s.Server, err = e.Server(ctx, s.Session.ServerKey()); err != nil || day == "" {
		return s, err
	}
	s.SpentHere, s.SpentEverywhere, err = e.Spent(ctx, s.Session.ServerKey(), day)
	return s, err
}

func (e *extended) Window(ctx context.Context, query store.WindowQuery) (w store.Window, err error) {
	if w.Messages, err = e.Messages(ctx, query.Place.Channel, query.First, query.Last); err != nil {
		return w, err
	}
	w.Lives = map[string]store.Life{}
	for _, persona := range query.Personas {
		if w.Lives[persona], err = e.Life(ctx, query.Place.ServerKey(), persona); err != nil {
			return w, err
		}
	}
	w.Summaries, err = e.Summaries(ctx, query.Place.Channel, query.Summaries)
	return w, err
}

func (e *extended) EndTurn(ctx context.Context, end store.TurnEnd) (err error) {
	if end.Answered {
		err = e.Answered(ctx, end.Place.Channel)
	}
	if end.ChangeLife != nil {
		err = errors.Join(err, e.UpdateLife(ctx, end.Place.ServerKey(), end.Persona, end.ChangeLife))
	}
	for _, job := range end.Jobs {
		err = errors.Join(err, e.PutJob(ctx, job))
	}
	return err
}

func (e *extended) Jobs(ctx context.Context, dueBy time.Time) ([]store.Job, error) {
	due, err := e.DueJobs(ctx, dueBy)
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, job := range e.jobs {
		if !job.Due.After(dueBy) {
			due = append(due, job)
		}
	}
	return due, err
}

func (e *extended) Unscheduled(_ context.Context, wanted []store.Job) ([]store.Job, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(wanted), func(job store.Job) bool {
		_, isKept := e.jobs[job.Subject()]
		return isKept
	}), nil
}

func (e *extended) PutJob(_ context.Context, job store.Job) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.jobs[job.Subject()] = job
	return nil
}

func (e *extended) RescheduleJob(ctx context.Context, job store.Job, next time.Time) error {
	if job.Kind == store.SummaryJob {
		if next.IsZero() {
			return nil
		}
		return e.PostponeJob(ctx, job, next)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	kept, found := e.jobs[job.Subject()]
	switch {
	case !found || !kept.Due.Equal(job.Due) || !kept.Talked.Equal(job.Talked): // The job has been replaced.
	case next.IsZero():
		delete(e.jobs, job.Subject())
	default:
		kept.Due = next
		e.jobs[job.Subject()] = kept
	}
	return nil
}
