package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"omen/store"
)

// This file keeps a turn's reply in step between the audience and the store.

func (t *turn) newRecord() store.Message {
	return store.Message{Persona: t.persona.ID, Speaker: t.persona.Name.In(t.session.Lang), Time: time.Now(), Unprompted: len(t.fresh) == 0}
}

func (t *turn) open(ctx context.Context) {
	t.edit(func(record *store.Message) { *record = t.newRecord() })
	// The reply outlives a stopped turn, in order to be taken back.
	t.reply = t.audience.Open(t.ctx, func(ids []string) {
		t.hold(ctx, func(h *task) { h.posts = slices.Clone(ids) })
		t.edit(func(record *store.Message) { record.Posts = slices.Clone(ids) })
		if err := t.save(ctx); err != nil && ctx.Err() == nil {
			t.log.Error("could not store a post's id", "error", err)
		}
	})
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
		t.record, err = t.store.SaveReply(ctx, t.channel, t.epoch, t.record)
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
	reply := t.reply
	t.reply = nil
	return errors.Join(err, reply.Close(t.snapshot().Said(), t.notes))
}

func (t *turn) fail(ctx context.Context) {
	switch stopped := ctx.Err() != nil; {
	case stopped && t.reply != nil:
		t.unfinished = t.snapshot().Seq
		t.reply.Close("", nil) // what was shown may repeat what has been erased
	case stopped:
	case t.reply == nil:
		t.audience.Open(t.ctx, func([]string) {}).Fail(cannotAnswer.In(t.lang), t.notes)
	default:
		t.reply.Fail(cannotAnswer.In(t.lang), t.notes)
	}
}
