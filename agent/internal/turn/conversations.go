package turn

import (
	"context"
	"slices"
	"time"

	"omen/agent/internal/advice"
	"omen/agent/internal/chat"
	"omen/agent/internal/erase"
	"omen/agent/internal/prompt"
	"omen/agent/internal/storage"
	"omen/internal/missed"
	"omen/store"
)

// This file ends conversations, on request or after a silence.

// Conversations ends conversations. Its methods must run in a turn or a chore of the channel.
type Conversations struct {
	Store    storage.Store
	Eraser   *erase.Eraser
	Advice   *advice.Board
	Notebook *prompt.Notebook
	Buttons  Buttons
	Jobs     Jobs
	Now      func() time.Time
}

// End ends the open conversation, if there is one, and makes its summary due.
func (c Conversations) End(ctx context.Context, place store.Place) error {
	s, err := c.Store.Situation(ctx, place, "")
	if err != nil {
		return err
	}
	return c.end(ctx, s)
}

// EndIfQuiet is End, unless someone has spoken after the given time.
func (c Conversations) EndIfQuiet(ctx context.Context, place store.Place, since time.Time) error {
	s, err := c.Store.Situation(ctx, place, "")
	if err != nil || s.Session.Active.After(since) {
		return err
	}
	if s.Session.Pending != 0 && c.Now().Sub(s.Session.Active) < missed.AnswerWithin {
		return nil // An unanswered message is about to be taken up.
	}
	return c.end(ctx, s)
}

func (c Conversations) end(ctx context.Context, s store.Situation) error {
	if s.Session.Conversation == 0 {
		return nil
	}
	channel := s.Session.Channel
	c.Advice.Drop(channel)
	c.Notebook.Drop(channel)
	defer c.Buttons.Retire(ctx, s.Session)
	if chat.MemoryReach(s.Session, s.Server) == chat.MemoryOff {
		return c.Eraser.Erase(ctx, channel, store.Erasure{From: s.Session.Conversation})
	}
	defer c.Jobs.Wake()
	return c.Store.EndConversation(ctx, channel)
}

// EndConversation has a channel's conversation ended after the turns that are waiting. In a quiet
// channel it waits for that, so that a roll that follows is part of the next conversation.
func (d *Desk) EndConversation(place store.Place) {
	const patience = time.Second
	isBusy := d.Inbox.IsBusy(place.Channel)
	// An ending holds no memory, so it does not take the chore's context, which an erasure would end.
	ended := d.BetweenTurns(place, func(context.Context) error { return d.Runner.Conversations.End(d.Runner.Lifetime, place) })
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
	r := d.Runner
	if err := d.followClock(ctx); err != nil {
		return err
	}
	since := r.Now().Add(-r.Idle)
	places, err := r.Store.QuietChannels(ctx, since)
	for _, place := range places {
		if d.Locator.Owns(place.ServerKey()) && !d.Inbox.IsBusy(place.Channel) {
			d.BetweenTurns(place, func(context.Context) error { return r.Conversations.EndIfQuiet(r.Lifetime, place, since) })
		}
	}
	return err
}

// followClock mends the conversations whose last message lies in the future, as it does once
// the clock has been set back. Silence would not end them until that time.
func (d *Desk) followClock(ctx context.Context) error {
	const tolerance = time.Minute
	r := d.Runner
	now := r.Now()
	if now.Sub(time.Unix(d.clockChecked.Load(), 0)).Abs() < tolerance {
		return nil
	}
	d.clockChecked.Store(now.Unix())
	open, err := r.Store.QuietChannels(ctx, now.AddDate(200, 0, 0)) // By then, every open conversation is quiet.
	if err != nil {
		return err
	}
	past, err := r.Store.QuietChannels(ctx, now.Add(tolerance))
	if err != nil || len(past) >= len(open) {
		return err
	}
	isInPast := make(map[store.Place]bool, len(past))
	for _, place := range past {
		isInPast[place] = true
	}
	for _, place := range slices.DeleteFunc(open, func(place store.Place) bool { return isInPast[place] }) {
		if _, err := r.Store.UpdateSession(ctx, place, func(s *store.Session) { s.Active = now }); err != nil {
			return err
		}
	}
	return nil
}
