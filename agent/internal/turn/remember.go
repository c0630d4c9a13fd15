package turn

import (
	"context"
	"slices"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/recall"
	"omen/agent/memory"
	"omen/store"
)

const (
	// maxSummaries is how many of the latest summaries a prompt may show.
	maxSummaries = 12
	// embeddingPatience is all that a slow embedding server may cost a turn.
	embeddingPatience = 280 * time.Millisecond
)

// loadWindow returns a range of the channel's messages. In the same transaction it fills
// t.Summaries, t.storedLives and t.AuthorsNote.
func (t *turn) loadWindow(ctx context.Context, first, last int64) ([]store.Message, error) {
	query := store.WindowQuery{Place: t.Session.Place, First: first, Last: last, AuthorsNote: t.IsStory()}
	if !t.IsStory() { // A story needs all its scenes, to know who was there for what.
		query.Summaries = maxSummaries
		for _, p := range t.Cast.Personas { // Any persona may have the floor by the end of the turn.
			if p.Life != nil {
				query.Personas = append(query.Personas, p.ID)
			}
		}
	}
	window, err := t.runner.Store.Window(ctx, query)
	t.Summaries = window.Summaries
	t.storedLives = window.Lives
	t.AuthorsNote = window.AuthorsNote
	return slices.DeleteFunc(window.Messages, func(m store.Message) bool { return m.Withheld }), err
}

// readPending parts the stored messages into the window and those that await an answer.
// It returns the replies that this turn has begun.
func (t *turn) readPending(ctx context.Context) (replies []store.Message, _ error) {
	pending := t.Session.Pending
	if pending == 0 {
		pending = store.End
	}
	messages, err := t.loadWindow(ctx, min(t.Session.Cut+1, pending), store.End)
	for _, m := range messages {
		switch {
		case m.Seq < pending:
			t.Window = append(t.Window, m)
		case m.IsRoll(): // It came after the question, and is for the next turn.
		case m.IsReply() && m.Turn != t.Session.Turn:
			t.replaced = append(t.replaced, m)
		case m.IsReply():
			replies = append(replies, m)
		default:
			t.Fresh = append(t.Fresh, m)
		}
	}
	t.spareEarlierSpeeches()
	return replies, err
}

// searchMemory gathers the facts and the recalled lines. It must follow loadWindow.
func (t *turn) searchMemory(ctx context.Context, place chat.Place) error {
	query := memory.Query{Text: t.FreshText(), Now: t.Now.In(t.Zone), Patience: embeddingPatience}
	for _, p := range t.Cast.Personas {
		query.About = append(query.About, store.PersonaEntity(p.ID))
	}
	for _, m := range t.Fresh {
		query.Authors = append(query.Authors, m.Author)
		query.About = append(query.About, m.Author)
	}
	// If they were searched too, the fresh messages would be their own best match.
	before := t.State
	if t.isPrompted() {
		before.Session.Last = t.Fresh[0].Seq - 1
	}
	found, err := t.runner.Recall.Search(ctx, place, before, query)
	if err != nil {
		return err
	}
	t.searched = found.Searched
	t.memories = memories{t.Summaries, found.Recollection}
	t.chooseMemories()
	return nil
}

type memories struct {
	summaries []store.Summary
	recalled  memory.Recollection
}

// chooseMemories gives the prompt what the persona who has the floor may remember.
func (t *turn) chooseMemories() {
	t.Summaries, t.Recalled = recall.Usable(t.State, t.memories.summaries, t.memories.recalled)
	t.Summaries = t.Summaries[max(len(t.Summaries)-maxSummaries, 0):]
}
