package turn

import (
	"context"
	"errors"

	"omen/agent/internal/living"
	"omen/store"
)

// finish does what the reply did not have to wait for.
func (t *turn) finish(ctx context.Context) error {
	r := t.runner
	t.dropToldReactions()
	end := store.TurnEnd{Place: t.Session.Place, Answered: t.isPrompted()}
	if t.HasLife() {
		t.attendLife(&end)
	}
	wantsAdvice := t.Persona.Reflect && !t.endsConversation
	review := store.Job{Kind: store.AdviceJob, Place: t.Session.Place, Persona: t.Persona.ID, Due: r.Now()}
	if wantsAdvice {
		end.Jobs = append(end.Jobs, review)
	}
	err := errors.Join(t.discardReplaced(ctx), r.Store.EndTurn(ctx, end))
	if wantsAdvice {
		r.Jobs.Start(review)
	}

	if t.missedPersona != "" {
		_, failed := r.Store.UpdateSession(ctx, t.Session.Place, func(s *store.Session) { s.Missed = t.missedPersona })
		err = errors.Join(err, failed)
	}
	switch {
	case t.endsConversation:
		err = errors.Join(err, r.Conversations.End(ctx, t.Session.Place))
	case t.lastPrompt.FoldThrough != 0:
		err = errors.Join(err, r.Store.Fold(ctx, t.channel(), t.lastPrompt.FoldThrough))
		r.Jobs.Wake()
	}
	return err
}

// attendLife adds what the talk did to the speaker's life. After a member has spoken, the
// model makes the life's choices for a while.
func (t *turn) attendLife(end *store.TurnEnd) {
	end.Persona = t.Persona.ID
	end.ChangeLife = func(stored *store.Life) {
		l := living.Resume(t.State, *stored, t.Now)
		l.Open = false
		if t.isPrompted() {
			l.Talk(t.Now)
		}
		*stored = l.Record()
	}
	if !t.isPrompted() {
		return
	}
	if t.Life == nil { // The reply was written before a crash.
		t.resumeLife()
	}
	end.Jobs = append(end.Jobs, store.Job{
		Kind: store.LifeJob, Place: t.Session.Place, Due: t.Life.Next(),
		Persona: t.Persona.ID, Lang: t.Session.Lang, Talked: t.Now,
	})
}
