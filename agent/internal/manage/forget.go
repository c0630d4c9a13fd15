package manage

import (
	"context"
	"errors"

	"omen/store"
)

// Forget erases one person's words in a channel, or everything there.
func (m Talk) Forget(ctx context.Context, channel string, erasure store.Erasure) error {
	failed := m.parkForErasure(ctx, channel, erasure)
	return errors.Join(failed, m.Eraser.Erase(ctx, channel, erasure))
}

// ForgetEverywhere erases a person's words in every channel.
func (m Talk) ForgetEverywhere(ctx context.Context, person string) error {
	var failed error
	for _, channel := range m.Inbox.BusyChannels() {
		failed = errors.Join(failed, m.parkForErasure(ctx, channel, store.Erasure{Person: person}))
	}
	return errors.Join(failed, m.Eraser.ForgetEverywhere(ctx, person))
}

// parkForErasure stores the messages in RAM that an erasure is about to take, so that the
// erasure notes their ids. After a restart they would otherwise pass for missed messages.
func (m Talk) parkForErasure(ctx context.Context, channel string, erasure store.Erasure) error {
	var place store.Place
	var records []store.Message
	for _, item := range m.Inbox.Messages(channel) {
		if erasure.All || item.Message.Author == erasure.Person {
			place = item.Place.Place
			records = append(records, item.Record())
		}
	}
	if records == nil {
		return nil
	}
	return m.Store.Park(ctx, place, records)
}
