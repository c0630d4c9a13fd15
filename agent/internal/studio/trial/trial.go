// Package trial lets the owner talk with a character that is not saved. The turns are real
// ones, run by an agent of their own on a store of their own, which is then thrown away.
package trial

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"sync/atomic"

	"omen/agent/internal/chat"
	"omen/agent/internal/manage"
	"omen/agent/internal/scratch"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/store"
)

// ErrBusy refuses a message while the last one is being answered.
var ErrBusy = errors.New("a reply is being written")

const owner = "owner"

var (
	// place has a server, as replies in a DM are not explained.
	place     = store.Place{Channel: "try", Server: "studio"}
	ownerName = i18n.Text{EN: "Guest", JA: "ゲスト"}
)

// NewAgent returns an agent that has only the given store and personas. It tells trace of skill calls and thoughts.
type NewAgent func(records store.Store, personas *persona.File, venue chat.Venue, trace func(line string)) Agent

// Agent has the operations that a trial uses.
type Agent struct {
	Hear      func(chat.Place, chat.Message, chat.Audience)
	Wait      func(context.Context)
	Interrupt func(channel string)
	Close     func()
	Settings  manage.Settings
	Reports   manage.Reports
}

// Casting is the character to be tried.
type Casting struct {
	// Key names the character. Another Key begins another chat.
	Key string
	// Version changes with every edit. The chat then goes on with the edited character.
	Version string
	File    *persona.File
	Persona *persona.Persona
	Lang    string
}

// Trial is one chat at a time. It is safe for concurrent use.
type Trial struct {
	NewAgent NewAgent

	// turn is held while a reply is being written, and is taken before mu.
	turn sync.Mutex
	feed atomic.Pointer[feed]

	mu      sync.Mutex
	casting Casting
	file    scratch.File
	agent   Agent
	// failure is the notice that the last message got in place of a reply.
	failure string
	// stopTurn stops the latest turn, if there has been one.
	stopTurn context.CancelFunc
}

// Line is one message of the chat.
type Line struct {
	Speaker, Text      string
	IsReply, IsFailure bool
	Explanation        *manage.Explanation
}

// Lines returns the chat with a character, which may open with its greeting.
func (t *Trial) Lines(ctx context.Context, casting Casting) (lines []Line, _ error) {
	if t.turn.TryLock() {
		defer t.turn.Unlock()
		if err := t.cast(ctx, casting); err != nil {
			return nil, err
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.casting.Key != casting.Key {
		return nil, nil
	}
	messages, err := t.file.Store.Messages(ctx, place.Channel, 0, store.End)
	for _, m := range messages {
		line := Line{Speaker: m.Speaker, Text: m.Shown(), IsReply: m.IsReply()}
		if explanation, err := t.agent.Reports.Explain(ctx, place.Channel, m.Seq, manage.Owner); err == nil {
			line.Explanation = &explanation
		}
		lines = append(lines, line)
	}
	if t.failure != "" {
		lines = append(lines, Line{Text: t.failure, IsFailure: true})
	}
	return lines, err
}

// Say has a message answered, and tells each event until the turn ends. If ctx ends, so does the turn.
func (t *Trial) Say(ctx context.Context, casting Casting, text string, tell func(Event)) error {
	if !t.turn.TryLock() {
		return ErrBusy
	}
	defer t.turn.Unlock()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	t.mu.Lock()
	t.stopTurn = stop
	t.mu.Unlock()
	if err := t.cast(ctx, casting); err != nil {
		return err
	}
	events := newFeed()
	t.feed.Store(events)
	message := chat.Message{ID: rand.Text(), Author: owner, Name: ownerName.In(casting.Lang), Text: text}
	t.agent.Hear(chat.Place{Place: place, Lang: casting.Lang}, message, events)
	go func() {
		defer events.end()
		t.agent.Wait(ctx)
		if ctx.Err() != nil {
			t.agent.Interrupt(place.Channel)
			t.agent.Wait(context.Background())
		}
	}()
	failure := events.relay(tell)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.failure = failure
	return nil
}

// End stops any reply that is being written, and erases the chat.
func (t *Trial) End() {
	t.stop()
	t.turn.Lock()
	defer t.turn.Unlock()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.erase()
}

func (t *Trial) stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stopTurn != nil {
		t.stopTurn()
	}
}

func (t *Trial) erase() {
	if t.file.Store != nil {
		t.agent.Close()
		t.file.Discard()
	}
	t.file = scratch.File{}
	t.casting = Casting{}
	t.failure = ""
}

// cast starts a new agent, and for another character a new chat, if the casting has changed.
// The caller holds turn.
func (t *Trial) cast(ctx context.Context, casting Casting) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	var audience chat.Audience
	switch {
	case casting.Key != t.casting.Key:
		t.erase()
		file, err := scratch.Open()
		if err != nil {
			return err
		}
		t.file = file
		audience = newFeed() // Only a new chat is greeted.
	case casting.Version != t.casting.Version:
		t.agent.Close()
	default:
		return nil
	}
	t.casting = casting
	// A switch that was left half done would have the default character speak from then on.
	ctx = context.WithoutCancel(ctx)
	t.agent = t.NewAgent(t.file.Store, casting.File, venue{}, t.trace)
	err := t.agent.Settings.SwitchPersona(ctx, chat.Place{Place: place, Lang: casting.Lang}, casting.Persona, audience, ownerName.In(casting.Lang))
	t.agent.Wait(ctx)
	return err
}

func (t *Trial) trace(line string) {
	if events := t.feed.Load(); events != nil {
		events.add(Event{Kind: Trace, Text: line})
	}
}

// venue lets any character speak, as the Studio is the owner's alone.
type venue struct{}

func (venue) Owns(string) bool                 { return true }
func (venue) IsAgeRestricted(store.Place) bool { return true }

func (venue) Locate(context.Context, store.Place) (chat.Place, chat.Audience, bool) {
	return chat.Place{}, nil, false
}
