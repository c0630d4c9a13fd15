package agent

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"omen/agent/internal/mark"
	"omen/agent/life"
	"omen/agent/llm"
	"omen/store"
)

// This file lets a character speak first.

// openingHours are the spans of the day in each of which it may do so once.
var openingHours = [][2]int{{9, 14}, {16, 21}}

// openingGap is the least silence before an opening, and between two.
const openingGap = 2 * time.Hour

func (a *Agent) openConversations(ctx context.Context, now time.Time) {
	sessions, err := a.store.SpeakingFirst(ctx)
	if err != nil && ctx.Err() == nil {
		a.log.Error("could not list the channels in which characters speak first", "error", err)
	}
	for _, session := range sessions {
		if awaitsOpening(session) && a.owns(session.ServerKey()) && !a.busy(session.Channel) {
			a.between(session.Place, func(ctx context.Context) error { return a.speakFirst(ctx, session.Place, now) })
		}
	}
}

func awaitsOpening(session store.Session) bool {
	return session.SpeakFirst && !session.Unheeded && session.Conversation == 0 && session.Reply != ReplyOff && session.Style != store.Story
}

// mayOpen gives each channel its own moments, so that neither do they all speak
// at once nor one like a clock.
func (s state) mayOpen(now time.Time) bool {
	now, session := now.In(s.zone), s.session
	if !awaitsOpening(session) || !s.server.Left.IsZero() || life.IsNight(now) || now.Sub(session.Active) < openingGap {
		return false
	}
	var due time.Time
	for _, span := range openingHours {
		minute := seedOf(session.Channel, now.Format(time.DateOnly)) % uint64((span[1]-span[0])*60)
		if moment := time.Date(now.Year(), now.Month(), now.Day(), span[0], int(minute), 0, 0, s.zone); !moment.After(now) {
			due = moment
		}
	}
	for _, opened := range session.Openings {
		if !opened.Before(due) || now.Sub(opened) < openingGap {
			return false
		}
	}
	// A change of time zone must not make room for a third.
	return !due.IsZero() && (len(session.Openings) < len(openingHours) || now.Sub(session.Openings[0]) > 16*time.Hour)
}

func (a *Agent) speakFirst(ctx context.Context, where store.Place, now time.Time) (err error) {
	t := a.newTurn(nil, &attempt{})
	if t.state, err = a.stateOf(ctx, where); err != nil || !t.mayOpen(now) {
		return err
	}
	t.now, t.lastActive, t.channel = now, t.session.Active, where.Channel
	if err := t.meetLife(ctx); err != nil {
		return err
	}
	if t.life != nil {
		if _, action, _ := t.life.Doing(now); action.Asleep {
			return nil
		}
	}
	ctx, affordable := a.charged(ctx, where)
	place, audience, reachable := a.locate(ctx, where)
	if !affordable || !reachable {
		return nil
	}
	// Counted before it is tried, a failure is not repeated every minute.
	t.session, err = a.store.UpdateSession(ctx, where, func(s *store.Session) {
		s.Lang, s.Openings = cmp.Or(s.Lang, place.Lang), append(s.Openings[max(len(s.Openings)+1-len(openingHours), 0):], now)
	})
	if err != nil {
		return err
	}
	t.audience, t.lang, t.epoch = audience, t.session.Lang, t.session.Epoch
	if err = t.remember(ctx, place); err == nil {
		err = t.deliver(ctx, t.speak)
	}
	t.takeBack() // if it failed: nobody is waiting, so no notice is owed
	if errors.Is(err, llm.ErrYielded) {
		return nil
	}
	return err
}

// greet has a persona who has just been called say its greeting, if it has one
// and has not yet spoken in this conversation.
func (a *Agent) greet(ctx context.Context, caller Caller) (err error) {
	t := a.newTurn(caller.Audience, &attempt{})
	if t.state, err = a.stateOf(ctx, caller.Place.Place); err != nil || len(t.persona.Greetings) == 0 || t.session.Reply == ReplyOff {
		return err
	}
	t.now, t.channel = time.Now(), caller.Channel
	if _, err := t.readWindow(ctx); err != nil || t.fresh != nil || slices.ContainsFunc(t.window, func(m store.Message) bool { return m.Persona == t.persona.ID }) {
		return err
	}
	if t.session, err = a.store.UpdateSession(ctx, t.session.Place, func(s *store.Session) { s.Lang = cmp.Or(s.Lang, caller.Lang) }); err != nil {
		return err
	}
	t.epoch = t.session.Epoch
	greeting, macros := t.persona.Greetings[0], t.freshMacros()
	if macros.User = mark.Name(caller.Name); t.session.Last > 0 {
		greeting = t.persona.Greetings[rand.N(len(t.persona.Greetings))]
	}
	defer t.takeBack()
	return t.deliver(ctx, func(context.Context) error {
		t.edit(func(record *store.Message) { record.Text = macros.Fill(greeting.In(macros.Lang)) })
		return nil
	})
}
