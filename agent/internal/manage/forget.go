package manage

import (
	"context"
	"errors"

	"omen/agent/internal/erase"
	"omen/agent/internal/inbox"
	"omen/agent/internal/storage"
	"omen/store"
)

// Forgetting erases what people have said, even the messages that still wait for a turn.
type Forgetting struct {
	Store  storage.Store
	Inbox  *inbox.Inbox
	Eraser *erase.Eraser
}

// Forget erases one person's words in a channel, or everything there.
func (m Forgetting) Forget(ctx context.Context, channel string, erasure store.Erasure) error {
	failed := m.parkForErasure(ctx, channel, erasure)
	return errors.Join(failed, m.Eraser.Erase(ctx, channel, erasure))
}

// ForgetEverywhere erases a person's words in every channel.
func (m Forgetting) ForgetEverywhere(ctx context.Context, person string) error {
	failed := m.parkWordsOf(ctx, person, m.Inbox.BusyChannels())
	return errors.Join(failed, m.Eraser.ForgetEverywhere(ctx, person))
}

// ForgetMember erases all that ForgetEverywhere would in one server, and nothing elsewhere.
// It takes their ids, and the member need not be in the server any longer.
func (m Forgetting) ForgetMember(ctx context.Context, server, member string) error {
	if server == "" || member == "" || store.IsDM(server) {
		return errors.New("forgetting a member takes the ids of a server and of the member")
	}
	failed := m.parkWordsOf(ctx, member, m.Inbox.BusyChannelsIn(server))
	return errors.Join(failed, m.Eraser.ForgetInServer(ctx, server, member))
}

func (m Forgetting) parkWordsOf(ctx context.Context, person string, channels []string) (failed error) {
	for _, channel := range channels {
		failed = errors.Join(failed, m.parkForErasure(ctx, channel, store.Erasure{Person: person}))
	}
	return failed
}

// parkForErasure stores the messages in RAM that an erasure is about to take, so that the
// erasure notes their ids. After a restart they would otherwise pass for missed messages.
func (m Forgetting) parkForErasure(ctx context.Context, channel string, erasure store.Erasure) error {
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
