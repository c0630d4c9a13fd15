package terminal

import (
	"context"
	"fmt"
	"time"

	"omen/agent"
	"omen/store"
)

// Courier reaches the chat's own channel only.
func (v venue) Courier(_ context.Context, place store.Place) (agent.Place, agent.Courier, bool) {
	return agent.Place{Place: place}, courier{v.screen}, place.ServerKey() == v.serverKey
}

// courier prints reminders, whatever else is on the screen.
type courier struct{ screen *Screen }

func (courier) Refresh(context.Context, string) {}

func (courier) Find(context.Context, agent.Delivery, time.Time) (agent.Posted, error) {
	return agent.Posted{}, nil
}

func (c courier) Deliver(_ context.Context, d agent.Delivery) (agent.Posted, error) {
	s := c.screen
	s.mu.Lock()
	defer s.mu.Unlock()
	interrupted := s.printed
	if s.interactive {
		fmt.Print("\a\n") // The bell is the terminal's ping.
	}
	s.printed = ""
	s.extendReply(d.Said())
	s.endReply(d.Notes)
	s.extendReply(interrupted)
	if s.isPrompting.Load() {
		fmt.Print("\n" + promptText)
	}
	return agent.Posted{}, nil
}
