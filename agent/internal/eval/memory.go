package eval

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/scratch"
	"omen/internal/i18n"
	"omen/store"
)

// This file scores memory. The turns and summaries are real ones, on a store that is then thrown away.

// betweenTalks is how far the clock is put on after each conversation.
const betweenTalks = 7 * 24 * time.Hour

var memberName = i18n.Text{EN: "Aki", JA: "アキ"}

// Subject is what the exam uses of an agent.
type Subject struct {
	Hear func(chat.Place, chat.Message, chat.Audience)
	End  func(context.Context, store.Place) error
	// Settle waits for the turns, and then writes the summaries.
	Settle func(context.Context)
	Close  func()
}

// EvaluateMemory takes histories as JSON Lines, or nil for the built-in ones.
func (e Evaluator) EvaluateMemory(ctx context.Context, cases *string, progress func(done, total int)) (MemoryScore, error) {
	histories, err := parseLines(*cmp.Or(cases, &builtInHistories), func(line string, _ int) (History, error) { return parseHistory(line) })
	if err != nil {
		return MemoryScore{}, fmt.Errorf("%w: %w", ErrCases, err)
	}
	records, err := scratch.Open()
	if err != nil {
		return MemoryScore{}, err
	}
	defer records.Discard()
	exam := memoryExam{records: records.Store, start: e.Start, progress: progress}
	for _, h := range histories {
		exam.total += len(slices.Concat(h.Talks...)) + len(h.Questions)
	}
	progress(0, exam.total)
	for i, h := range histories {
		place := chat.Place{Place: store.Place{Channel: fmt.Sprint("history", i+1)}, Lang: h.Lang}
		exam.behind.Store(int64(betweenTalks) * int64(len(h.Talks)))
		if err := exam.tell(ctx, place, h.Talks); err != nil {
			return exam.score, err
		}
		if err := exam.ask(ctx, place, h.Questions); err != nil {
			return exam.score, err
		}
	}
	return exam.score, nil
}

type memoryExam struct {
	records store.Store
	start   func(store.Store, func() time.Time) Subject
	// behind is the time.Duration by which the agent's clock is slow.
	behind atomic.Int64

	progress    func(done, total int)
	done, total int
	score       MemoryScore
}

func (e *memoryExam) now() time.Time { return time.Now().Add(-time.Duration(e.behind.Load())) }

func (e *memoryExam) tell(ctx context.Context, place chat.Place, talks [][]string) error {
	subject := e.start(e.records, e.now)
	defer subject.Close()
	for _, talk := range talks {
		for _, text := range talk {
			if _, err := e.say(ctx, subject, place, text); err != nil {
				return err
			}
		}
		if err := subject.End(ctx, place.Place); err != nil {
			return err
		}
		subject.Settle(ctx)
		e.behind.Add(-int64(betweenTalks))
	}
	return nil
}

// ask starts another agent, which has only what is in the store.
func (e *memoryExam) ask(ctx context.Context, place chat.Place, questions []Question) error {
	subject := e.start(e.records, e.now)
	defer subject.Close()
	stored, err := e.records.Facts(ctx, place.Channel)
	if err != nil {
		return err
	}
	var facts []string
	for _, fact := range stored {
		facts = append(facts, fact.Text)
	}
	e.score.Facts = append(e.score.Facts, facts...)
	for _, q := range questions {
		reply, err := e.say(ctx, subject, place, q.Ask)
		if err != nil {
			return err
		}
		e.score.add(q, reply, facts)
	}
	return nil
}

func (e *memoryExam) say(ctx context.Context, subject Subject, place chat.Place, text string) (reply string, _ error) {
	heard := &listener{}
	subject.Hear(place, chat.Message{ID: rand.Text(), Author: "member", Name: memberName.In(place.Lang), Text: text}, heard)
	subject.Settle(ctx)
	if err := ctx.Err(); err != nil {
		return "", err
	}
	e.done++
	e.progress(e.done, e.total)
	return heard.text, heard.failure
}

// listener is the audience of one turn. It may be read once the turn has ended.
type listener struct {
	text    string
	failure error
}

func (l *listener) Open(context.Context, chat.Post) chat.Reply { return l }
func (l *listener) Fail(notice string, _ []string)             { l.failure = errors.New(notice) }

func (l *listener) Close(text string, _ []string) error {
	l.text += text
	return nil
}

// Nothing is shown to anyone, so these have nothing to do.
func (*listener) Show(string, []string)                         {}
func (*listener) Remove(context.Context, chat.Posted) error     { return nil }
func (*listener) React(context.Context, string, string) error   { return nil }
func (*listener) Unreact(context.Context, string, string) error { return nil }
