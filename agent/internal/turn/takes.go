package turn

import (
	"context"
	"slices"
	"sync"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/store"
)

// This file keeps the earlier takes of a story's reply when it is written again, and removes
// their buttons when the talk moves on. The store erases the takes themselves.

// maxTakes is how many takes retries leave a reply with. A greeting has all those of its card.
const maxTakes = 5

// earlierTakes returns the takes that the speech under way is to keep beside its own.
func (t *turn) earlierTakes() []store.Take {
	if !t.IsStory() || len(t.replaced) == 0 {
		return nil
	}
	old := t.replaced[len(t.replaced)-1]
	if old.Persona != t.Persona.ID { // A post cannot change its name and face.
		return nil
	}
	// A take has no words if it was only a reaction, or if an erasure has blanked it.
	takes := slices.DeleteFunc(old.Takes(), func(take store.Take) bool {
		return wordsToPost(store.Message{Text: take.Text, Steps: take.Steps}) == ""
	})
	return takes[max(len(takes)-(maxTakes-1), 0):]
}

// withEarlierTakes returns a new reply as the last of its takes.
func (t *turn) withEarlierTakes(reply store.Message) store.Message {
	if takes := t.earlierTakes(); len(takes) > 0 {
		reply.OtherTakes = takes
		reply.Chosen = len(takes)
	}
	return reply
}

// takeNumber returns the number that the speech under way will have once it is written.
func (t *turn) takeNumber() chat.TakeNumber {
	return chat.TakeNumberOf(t.withEarlierTakes(t.speech().snapshot()))
}

// inheritTakes gives a speech that has been written the takes of the reply that it replaces.
func (t *turn) inheritTakes() {
	t.speech().edit(func(record *store.Message) { *record = t.withEarlierTakes(*record) })
}

// retireButtons begins to remove the buttons of an earlier reply, so that the new reply need not wait for that.
func (t *turn) retireButtons() (wait func()) {
	var removal sync.WaitGroup
	if session := t.Session; session.Buttons.ID != "" && !t.isRetry() {
		audience := t.audience
		removal.Go(func() { t.runner.Buttons.retireFrom(t.runner.Lifetime, session, audience) })
	}
	return removal.Wait
}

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
		b.retireFrom(ctx, session, audience)
	}
}

func (b Buttons) retireFrom(ctx context.Context, session store.Session, audience chat.Audience) {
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
