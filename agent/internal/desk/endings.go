package desk

import (
	"context"
	"slices"
	"time"

	"omen/store"
)

// This file has conversations ended, on request or after a silence.

// EndConversation has a channel's conversation ended after the turns that are waiting. In a quiet
// channel it waits for that, so that a roll that follows is part of the next conversation.
func (d *Desk) EndConversation(place store.Place) {
	const patience = time.Second
	isBusy := d.Inbox.IsBusy(place.Channel)
	// An erasure cancels the chore's context, and must not cancel the ending.
	ended := d.BetweenTurns(place, func(context.Context) error { return d.Conversations.End(d.Lifetime, place) })
	if isBusy {
		return
	}
	select {
	case <-ended:
	case <-time.After(patience): // A turn got in first.
	}
}

// EndQuietConversations has the conversations ended that have been silent for long enough.
func (d *Desk) EndQuietConversations(ctx context.Context) error {
	if err := d.followClock(ctx); err != nil {
		return err
	}
	since := d.Now().Add(-d.Idle)
	places, err := d.Store.QuietChannels(ctx, since)
	for _, place := range places {
		if d.Locator.Owns(place.ServerKey()) && !d.Inbox.IsBusy(place.Channel) {
			d.BetweenTurns(place, func(context.Context) error { return d.Conversations.EndIfQuiet(d.Lifetime, place, since) })
		}
	}
	return err
}

// followClock mends the conversations whose last message lies in the future, as it does once
// the clock has been set back. Silence would not end them until that time.
func (d *Desk) followClock(ctx context.Context) error {
	const tolerance = time.Minute
	now := d.Now()
	if now.Sub(time.Unix(d.clockChecked.Load(), 0)).Abs() < tolerance {
		return nil
	}
	d.clockChecked.Store(now.Unix())
	open, err := d.Store.QuietChannels(ctx, now.AddDate(200, 0, 0)) // By then, every open conversation is quiet.
	if err != nil {
		return err
	}
	past, err := d.Store.QuietChannels(ctx, now.Add(tolerance))
	if err != nil || len(past) >= len(open) {
		return err
	}
	isInPast := make(map[store.Place]bool, len(past))
	for _, place := range past {
		isInPast[place] = true
	}
	for _, place := range slices.DeleteFunc(open, func(place store.Place) bool { return isInPast[place] }) {
		if _, err := d.Store.UpdateSession(ctx, place, func(s *store.Session) { s.Active = now }); err != nil {
			return err
		}
	}
	return nil
}
