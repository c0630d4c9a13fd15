package turn

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/inbox"
	"omen/agent/internal/mark"
	"omen/agent/llm"
	"omen/store"
)

// This file has the turns that answer no message. Each must run as a chore of the channel.

// SpeakFirst has the channel's persona start a conversation. Nobody is waiting, so a
// failure is shown to no one.
func (r *Runner) SpeakFirst(ctx context.Context, place chat.Place, audience chat.Audience, s chat.State) error {
	t := r.newTurn(s, audience, &Attempt{})
	t.LastActive = s.Session.Active
	t.MemberLang = s.Session.Lang
	if _, err := t.readPending(ctx); err != nil {
		return err
	}
	if err := t.searchMemory(ctx, place); err != nil {
		return err
	}
	err := t.deliver(ctx, t.speak)
	t.speech().takeBack() // The speech is still open only if it failed.
	if errors.Is(err, llm.ErrYielded) || errors.Is(err, inbox.ErrStopped) {
		return nil
	}
	return err
}

// Greet has a persona who has just been called by a member say its greeting, if it has one
// and has not yet spoken in this conversation. Its other greetings are the other takes.
func (r *Runner) Greet(ctx context.Context, place chat.Place, audience chat.Audience, member string) error {
	s, err := r.States.Of(ctx, place.Place)
	if err != nil || len(s.Persona.Greetings) == 0 || s.ReplyMode() == chat.ReplyOff {
		return err
	}
	t := r.newTurn(s, audience, &Attempt{})
	if _, err := t.readPending(ctx); err != nil {
		return err
	}
	hasSpoken := slices.ContainsFunc(t.Window, func(m store.Message) bool { return m.Persona == t.Persona.ID })
	if hasSpoken || t.isPrompted() {
		return nil
	}
	t.Session, err = r.Store.UpdateSession(ctx, t.Session.Place, func(s *store.Session) {
		s.Lang = chat.OpeningLanguage(*s, place.Lang)
	})
	if err != nil {
		return err
	}
	t.epoch = t.Session.Epoch

	chosen := 0
	if t.Session.Last > 0 { // Only a channel's very first greeting is the main one.
		chosen = rand.N(len(t.Persona.Greetings))
	}
	macros := t.FreshMacros()
	macros.User = mark.Name(member)
	var takes []store.Take
	for _, greeting := range t.Persona.Greetings {
		takes = append(takes, store.Take{Text: macros.Fill(greeting.In(macros.Lang))})
	}
	t.speech().edit(func(record *store.Message) { *record = record.WithTakes(takes, chosen) })
	defer t.speech().takeBack()
	return t.deliver(ctx, func(context.Context) error { return nil })
}
