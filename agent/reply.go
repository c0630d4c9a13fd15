package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"omen/agent/llm"
	"omen/store"
)

// This file keeps a turn's reply in step between the audience and the store.

// open goes on with the record at hand, which is empty unless the turn was taken up again.
func (t *turn) open(ctx context.Context) {
	speaker := t.speakerOf(t.state)
	t.edit(func(record *store.Message) {
		record.Persona, record.Speaker, record.Unprompted = speaker.ID, speaker.Name, len(t.fresh) == 0
	})
	post := Post{Speaker: speaker, Record: func(posted Posted) {
		t.hold(ctx, func(h *task) { h.posts = slices.Clone(posted.IDs) })
		t.edit(func(record *store.Message) { record.Posts, record.Via = slices.Clone(posted.IDs), posted.Via })
		if err := t.save(ctx); err != nil && ctx.Err() == nil {
			t.log.Error("could not store a post's id", "error", err)
		}
	}}
	if len(t.fresh) > 0 {
		m := t.fresh[len(t.fresh)-1]
		post.Answers, post.Key = Message{ID: m.ID, Author: m.Author, Name: m.Speaker}, fmt.Sprintln(m.ID, t.epoch, t.tries, t.ordinal)
		post.Crowded = slices.ContainsFunc(t.fresh, func(other store.Message) bool { return other.Author != m.Author })
	}
	if record := t.snapshot(); t.resumes {
		post.Resumes = &Posted{slices.Clone(record.Posts), record.Via}
	}
	// The reply outlives a stopped turn, in order to be taken back.
	replying, abandon := context.WithCancel(t.ctx)
	stopWatching := context.AfterFunc(ctx, func() {
		if errors.Is(context.Cause(ctx), errSuspended) {
			abandon()
		}
	})
	t.reply, t.abandon = t.audience.Open(replying, post), func() {
		stopWatching()
		abandon()
	}
}

func (t *turn) edit(change func(*store.Message)) {
	t.saving.Lock()
	defer t.saving.Unlock()
	change(&t.record)
}

func (t *turn) snapshot() store.Message {
	t.saving.Lock()
	defer t.saving.Unlock()
	return t.record
}

// say is edit for a change of the reply's words.
func (t *turn) say(change func(*store.Message)) {
	t.edit(func(record *store.Message) {
		change(record)
		record.Echoes = t.echoesIn(*record)
	})
}

// unlessErased keeps a write from slipping in between an erasure and the
// stopping of this turn.
func (t *turn) unlessErased(ctx context.Context, write func() error) error {
	t.erasing.RLock()
	defer t.erasing.RUnlock()
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return write()
}

func (t *turn) save(ctx context.Context) error {
	t.saving.Lock()
	defer t.saving.Unlock()
	t.record.Time = time.Now().In(t.zone)
	return t.unlessErased(ctx, func() (err error) {
		if t.record, err = t.store.SaveReply(ctx, t.channel, t.epoch, t.record); errors.Is(err, store.ErrStale) {
			t.hold(ctx, func(h *task) { h.cancel(errForgotten) }) // another process has erased something
		}
		return err
	})
}

// close stores the reply and delivers it, which leaves t.reply nil. A full disk
// does not hold it back, but an erasure does.
func (t *turn) close(ctx context.Context) error {
	err := t.save(ctx)
	if errors.Is(err, store.ErrStale) || err != nil && ctx.Err() != nil {
		return err
	}
	return errors.Join(err, t.end(func(reply Reply) error { return reply.Close(t.snapshot().Said(), t.notes) }))
}

// end makes the last call on the reply, if one is open.
func (t *turn) end(last func(Reply) error) error {
	reply := t.reply
	if t.reply = nil; reply == nil {
		return nil
	}
	defer t.abandon()
	return last(reply)
}

func (t *turn) takeBack() {
	t.end(func(reply Reply) error { return reply.Close("", nil) }) // what stays up is no worse than before
}

func (t *turn) fail(ctx context.Context, asked Message, err error) {
	notice := cannotAnswer
	if errors.Is(err, llm.ErrBudget) {
		notice = budgetSpent
	}
	switch cause := context.Cause(ctx); {
	case cause != nil:
		if errors.Is(cause, errSuspended) && t.reply != nil {
			t.abandon()
		}
		t.takeBack() // what was shown may repeat what has been erased
		if !errors.Is(cause, errDismissed) {
			return
		}
	case t.reply == nil:
		t.stats.Failed.Add(1)
		t.audience.Open(t.ctx, Post{Answers: asked}).Fail(notice.In(t.lang), t.notes)
	default:
		t.stats.Failed.Add(1)
		t.end(func(reply Reply) error {
			reply.Fail(notice.In(t.lang), t.notes)
			return nil
		})
	}
	if err := t.markAnswered(); err != nil && t.ctx.Err() == nil {
		t.log.Error("could not store that a turn has ended", "channel", t.channel, "error", err)
	}
}
