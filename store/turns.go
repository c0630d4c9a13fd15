package store

import (
	"context"
	"time"
)

// Turns gathers the reads and writes of a turn, so that each step of the turn is one
// transaction. Both of Omen's stores have these methods. With a Store that lacks
// them, a turn makes the separate calls.
type Turns interface {
	// Situation returns a place's session and its server's defaults, and the usage unless day is empty.
	Situation(ctx context.Context, place Place, day string) (Situation, error)
	// Window returns the stored inputs of a prompt.
	Window(ctx context.Context, query WindowQuery) (Window, error)
	// EndTurn stores what a finished turn leaves behind. It does not bring a deleted channel back.
	EndTurn(ctx context.Context, end TurnEnd) error
}

// Situation is a place's session, its server's defaults, and one day's usage.
type Situation struct {
	Session         Session
	Server          Server
	SpentHere       Usage
	SpentEverywhere Usage
}

// WindowQuery selects a Window.
type WindowQuery struct {
	Place Place
	// First and Last bound the Seq of the messages.
	First, Last int64
	// Summaries is how many of the latest summaries to read. Zero reads all.
	Summaries int
	// Personas are the ids of the personas whose lives to read.
	Personas []string
	// AuthorsNote asks for the channel's author's note.
	AuthorsNote bool
}

// Window has messages and summaries, oldest first, and lives by persona.
type Window struct {
	Messages  []Message
	Summaries []Summary
	Lives     map[string]Life
	// AuthorsNote is read only if the query asks for it.
	AuthorsNote AuthorsNote
}

// TurnEnd is what a finished turn leaves behind.
type TurnEnd struct {
	Place Place
	// Answered notes that no message is Pending.
	Answered bool
	// ChangeLife, if set, is applied to the life of Persona. It may run more than once.
	ChangeLife func(*Life)
	Persona    string
	// Jobs are stored as by Schedule.PutJob.
	Jobs []Job
}

// Schedule keeps jobs of every kind. Both of Omen's stores have these methods. With a
// Store that lacks them, only summaries outlast a restart.
type Schedule interface {
	// Jobs lists the jobs of every kind that are due by the given time. Each channel's
	// summaries stand together, oldest first.
	Jobs(ctx context.Context, dueBy time.Time) ([]Job, error)
	// Unscheduled returns those of the jobs whose Subject has no job stored. It takes no summaries.
	Unscheduled(ctx context.Context, jobs []Job) ([]Job, error)
	// PutJob stores a job in place of any other with the same Subject. Summaries are
	// made due by Fold and EndConversation instead.
	PutJob(ctx context.Context, job Job) error
	// RescheduleJob sets the time of a job's next run, or removes the job if the time is
	// zero. It leaves alone a job that PutJob has replaced in the meantime,
	// and a summary is removed only by FinishJob.
	RescheduleJob(ctx context.Context, job Job, next time.Time) error
}
