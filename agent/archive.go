package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"omen/agent/memory"
	"omen/store"
)

// This file has what an owner does with a channel's memory from outside a chat.

// Import adds past messages in the order of their times, split into
// conversations at silences, and returns how many were new. It stores all or none.
func (a *Agent) Import(ctx context.Context, channel string, messages []store.Message) (int, error) {
	slices.SortStableFunc(messages, func(a, b store.Message) int { return a.Time.Compare(b.Time) })
	for i := 1; i < len(messages); i++ {
		if messages[i].Conversation = messages[i-1].Conversation; messages[i].Time.Sub(messages[i-1].Time) >= a.config.Idle {
			messages[i].Conversation++
		}
	}
	return a.store.Import(ctx, channel, messages)
}

// Embed gives a channel's messages the embeddings that they lack, if a model
// for that is set.
func (a *Agent) Embed(ctx context.Context, channel string, progress func(done, total int)) error {
	session, err := a.store.Session(ctx, store.Place{Channel: channel})
	if err != nil {
		return err
	}
	return a.memory.Embed(ctx, session, progress)
}

// Found is a line that a search recalled.
type Found struct {
	ID      string    `json:"id"`
	Speaker string    `json:"speaker"`
	Time    time.Time `json:"time"`
	Text    string    `json:"text"`
}

// Search returns what a message by the author would recall, the best first. A
// line costs the characters of "speaker: text" from the budget.
func (a *Agent) Search(ctx context.Context, channel, author, text string, budget int) ([]Found, error) {
	place := Place{Place: store.Place{Channel: channel}}
	s, err := a.stateOf(ctx, place.Place)
	if err != nil {
		return nil, err
	}
	// Nobody is waiting for an answer, so an embedding model may take time to load.
	r, err := a.recall(ctx, place, s, memory.Query{Text: text, Authors: []string{author}, Patience: time.Minute})
	if err != nil {
		return nil, err
	}
	found := []Found{}
	for _, line := range r.Lines {
		f := Found{Speaker: cmp.Or(line.Speaker, "summary"), Time: line.Time, Text: line.Text}
		cost := utf8.RuneCountInString(f.Speaker + ": " + f.Text)
		if cost > budget || inWindow(line, channel, s.session.Cut+1) {
			continue
		}
		if f.ID, err = a.idOf(ctx, line); err != nil {
			return nil, err
		}
		found, budget = append(found, f), budget-cost
	}
	return found, nil
}

func (a *Agent) idOf(ctx context.Context, line memory.Line) (string, error) {
	switch line.Kind {
	case memory.Summarised:
		return fmt.Sprint("summary:", line.Seq), nil
	case memory.Known:
		return fmt.Sprint("fact:", line.Seq), nil
	}
	messages, err := a.store.Messages(ctx, line.Source.Channel, line.Seq, line.Seq)
	if len(messages) == 0 || len(messages[0].IDs()) == 0 {
		return fmt.Sprint("reply:", line.Seq), err
	}
	return messages[0].IDs()[0], nil
}

// Archive is everything held for a channel.
type Archive struct {
	Session    store.Session     `json:"session"`
	Messages   []store.Message   `json:"messages"`
	Summaries  []store.Summary   `json:"summaries"`
	Facts      []store.Fact      `json:"facts"`
	Embeddings []store.Embedding `json:"embeddings"`
}

// Export returns empty lists rather than nil ones.
func (a *Agent) Export(ctx context.Context, channel string) (Archive, error) {
	session, errSession := a.store.Session(ctx, store.Place{Channel: channel})
	messages, errMessages := a.store.Messages(ctx, channel, 0, store.End)
	summaries, errSummaries := a.store.Summaries(ctx, channel, 0)
	facts, errFacts := a.store.Facts(ctx, channel)
	embeddings, errEmbeddings := a.store.Embeddings(ctx, channel, 0, store.End)
	return Archive{session, orEmpty(messages), orEmpty(summaries), orEmpty(facts), orEmpty(embeddings)},
		cmp.Or(errSession, errMessages, errSummaries, errFacts, errEmbeddings)
}

func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
