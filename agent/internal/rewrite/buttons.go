package rewrite

import (
	"context"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/store"
)

// Buttons takes the buttons off a post whose takes are over. If that fails, the session still
// has the post, and the next turn tries again.
type Buttons struct {
	Store   store.Store
	Locator *chat.Locator
	Log     *diag.Log
}

// Retire removes a channel's buttons, if it has any.
func (b Buttons) Retire(ctx context.Context, session store.Session) {
	if session.Buttons.ID == "" {
		return
	}
	if _, audience, isReachable := b.Locator.Locate(ctx, session.Place); isReachable {
		b.RetireFrom(ctx, session, audience)
	}
}

// RetireFrom is Retire for a caller that has the audience.
func (b Buttons) RetireFrom(ctx context.Context, session store.Session, audience chat.Audience) {
	defer b.Log.RecoverPanic(session.Channel)
	post := session.Buttons
	var err error
	if remover, hasButtons := audience.(chat.ButtonRemover); hasButtons {
		err = remover.RemoveButtons(ctx, chat.Posted{IDs: []string{post.ID}, Via: post.Via})
	}
	if err == nil {
		err = b.forget(ctx, session.Place, post)
	}
	if err != nil && ctx.Err() == nil {
		b.Log.Warn("could not remove a reply's buttons", "channel", session.Channel, "error", err)
	}
}

func (b Buttons) forget(ctx context.Context, place store.Place, post store.ButtonPost) error {
	// This read keeps the write from bringing back a channel that has just been deleted.
	if session, err := b.Store.Session(ctx, place); err != nil || session.Buttons != post {
		return err
	}
	_, err := b.Store.UpdateSession(ctx, place, func(session *store.Session) {
		if session.Buttons == post {
			session.Buttons = store.ButtonPost{}
		}
	})
	return err
}
