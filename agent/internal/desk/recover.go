package desk

import (
	"context"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/inbox"
	"omen/internal/missed"
	"omen/store"
)

// Recover has the stored but unanswered messages of some servers answered. isConcerned takes ServerKeys.
func (d *Desk) Recover(ctx context.Context, isConcerned func(server string) bool) error {
	sessions, err := d.Store.Unanswered(ctx)
	if err != nil {
		return err
	}
	sessions = slices.DeleteFunc(sessions, func(session store.Session) bool { return !isConcerned(session.ServerKey()) })
	for _, session := range sessions {
		if err := d.RecoverChannel(ctx, session.Place); err != nil {
			return err
		}
	}
	return nil
}

// RecoverChannel has the stored but unanswered messages of one channel answered.
func (d *Desk) RecoverChannel(ctx context.Context, where store.Place) error {
	place, audience, isReachable := d.Locator.Locate(ctx, where)
	if !isReachable {
		return nil
	}
	parked, err := d.Store.Parked(ctx, where.Channel)
	if err != nil {
		return err
	}
	// An item with no message takes up the turn that was cut short, if there was one.
	d.enqueue(inbox.Item{Place: place, Audience: audience, Parked: true})
	var tooOld []string
	for _, m := range parked {
		switch {
		case d.Inbox.Holds(where.Channel, m.ID):
		case d.Now().Sub(m.Time) > missed.AnswerWithin:
			tooOld = append(tooOld, m.ID)
		default:
			d.enqueue(inbox.Item{Place: place, Audience: audience, Parked: true, Time: m.Time, Message: d.unpark(ctx, where.Channel, m)})
		}
	}
	if tooOld == nil {
		return nil
	}
	return d.Eraser.Erase(ctx, where.Channel, store.Erasure{IDs: tooOld})
}

// unpark returns a parked message as it arrived. Its quote is found again only if that is stored.
func (d *Desk) unpark(ctx context.Context, channel string, m store.Message) chat.Message {
	message := chat.Message{ID: m.ID, Author: m.Author, Name: m.Speaker, Text: m.Text, Masked: m.Fiction, To: m.To, IsCue: m.IsCue}
	message.Voice = chat.VoiceMessageOf(m)
	if quoted, err := d.Store.Message(ctx, channel, m.Quotes); err == nil && quoted.Seq != 0 {
		message.Quote = &chat.Message{ID: m.Quotes, Author: quoted.Author, Name: quoted.Speaker, Text: quoted.Said(), WithBot: true}
	}
	return message
}
