package turn

import (
	"context"
	"time"

	"omen/agent/internal/advice"
	"omen/agent/internal/chat"
	"omen/agent/internal/erase"
	"omen/agent/internal/prompt"
	"omen/agent/internal/rewrite"
	"omen/agent/internal/storage"
	"omen/internal/missed"
	"omen/store"
)

// Conversations ends conversations. Its methods must run in a turn or a chore of the channel.
type Conversations struct {
	Store    storage.Store
	Eraser   *erase.Eraser
	Advice   *advice.Board
	Notebook *prompt.Notebook
	Buttons  rewrite.Buttons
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
