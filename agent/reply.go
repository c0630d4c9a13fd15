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
	return store.Message{Persona: t.persona.ID, Speaker: t.persona.Name.In(t.session.Lang), Time: time.Now()}
}

func (t *turn) open(ctx context.Context) {
	t.edit(func(record *store.Message) { *record = t.newRecord() })
	t.reply = t.audience.Open(ctx, func(ids []string) {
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

func (t *turn) save(ctx context.Context) (err error) {
	t.saving.Lock()
	defer t.saving.Unlock()
	t.record.Time = time.Now()
	t.record.Seq, err = t.store.SaveReply(ctx, t.channel, t.epoch, t.record)
	return err
}

// close stores the reply and delivers it. A full disk does not hold it back,
// but an erasure does.
func (t *turn) close(ctx context.Context) error {
	err := t.save(ctx)
	if errors.Is(err, store.ErrStale) {
		t.reply.Close("", nil)
		t.reply = nil
		return nil
	}
	record, reply := t.snapshot(), t.reply
	t.reply = nil
	return errors.Join(err, reply.Close(record.Said(), t.notes))
}

func (t *turn) fail(ctx context.Context) {
	if t.reply == nil {
		t.reply = t.audience.Open(ctx, func([]string) {})
	}
	t.reply.Fail(cannotAnswer.In(t.lang), t.notes)
}
