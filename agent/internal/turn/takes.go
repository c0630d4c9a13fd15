package turn

import (
	"slices"
	"sync"

	"omen/agent/internal/chat"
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
		return chat.WordsToPost(store.Message{Text: take.Text, Steps: take.Steps}) == ""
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
		removal.Go(func() { t.runner.Buttons.RetireFrom(t.runner.Lifetime, session, audience) })
	}
	return removal.Wait
}
