package manage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"omen/agent/internal/chat"
	"omen/agent/internal/prompt"
	"omen/agent/internal/recall"
	"omen/agent/internal/storage"
	"omen/agent/memory"
	"omen/store"
)

// History is what an owner does with a channel's memory from outside a chat.
type History struct {
	Store  storage.Store
	States *chat.States
	Memory *memory.Memory
	Recall recall.Searcher
	// Idle is the silence that parts two conversations.
	Idle time.Duration
	Now  func() time.Time
}

// Import adds past messages, and returns how many were new.
func (m History) Import(ctx context.Context, channel string, messages []store.Message) (int, error) {
	slices.SortStableFunc(messages, func(a, b store.Message) int { return a.Time.Compare(b.Time) })
	for i := 1; i < len(messages); i++ {
		messages[i].Conversation = messages[i-1].Conversation
		if messages[i].Time.Sub(messages[i-1].Time) >= m.Idle {
			messages[i].Conversation++
		}
	}
	return m.Store.Import(ctx, channel, messages)
}

// Embed gives a channel's messages the embeddings that they lack.
func (m History) Embed(ctx context.Context, channel string, progress func(done, total int)) error {
	session, err := m.Store.Session(ctx, store.Place{Channel: channel})
	if err != nil {
		return err
	}
	return m.Memory.Embed(ctx, session, progress)
}

// Found is a line that a search recalled.
type Found struct {
	ID      string    `json:"id"`
	Speaker string    `json:"speaker"`
	Time    time.Time `json:"time"`
	Text    string    `json:"text"`
}

// Search returns what a message by the author would recall, within a budget of characters.
func (m History) Search(ctx context.Context, channel, author, text string, budget int) ([]Found, error) {
	place := chat.Place{Place: store.Place{Channel: channel}}
	s, err := m.States.Of(ctx, place.Place)
	if err != nil {
		return nil, err
	}
	// Nobody is waiting for an answer, so an embedding model may take time to load.
	query := memory.Query{Text: text, Authors: []string{author}, Now: m.Now().In(s.Zone), Patience: time.Minute}
	recalled, err := m.Recall.Search(ctx, place, s, query)
	if err != nil {
		return nil, err
	}
	all := []Found{}
	for _, line := range recalled.Lines {
		found := Found{Speaker: cmp.Or(line.Speaker, "summary"), Time: line.Time, Text: line.Text}
		cost := utf8.RuneCountInString(found.Speaker + ": " + found.Text)
		if cost > budget || prompt.IsInWindow(line, channel, s.Session.Cut+1) {
			continue
		}
		if found.ID, err = m.idOf(ctx, line); err != nil {
			return nil, err
		}
		all = append(all, found)
		budget -= cost
	}
	return all, nil
}

func (m History) idOf(ctx context.Context, line memory.Line) (string, error) {
	switch line.Kind {
	case memory.Summarised:
		return fmt.Sprint("summary:", line.Seq), nil
	case memory.Known:
		return fmt.Sprint("fact:", line.Seq), nil
	}
	messages, err := m.Store.Messages(ctx, line.Source.Channel, line.Seq, line.Seq)
	if len(messages) == 0 || len(messages[0].IDs()) == 0 {
		return fmt.Sprint("reply:", line.Seq), err
	}
	return messages[0].IDs()[0], nil
}

// Channels lists a server's channels of which anything is kept. A thread counts as its parent.
func (m History) Channels(ctx context.Context, server string) (channels []string, _ error) {
	sessions, err := m.Store.Sessions(ctx, server)
	for _, session := range sessions {
		if id := cmp.Or(session.Parent, session.Channel); !slices.Contains(channels, id) {
			channels = append(channels, id)
		}
	}
	return channels, err
}

// HasSaid reports whether a post is a persona's reply, or was until an erasure. In doubt it reports true.
func (m History) HasSaid(ctx context.Context, channel, id string) bool {
	message, errMessage := m.Store.Message(ctx, channel, id)
	session, errSession := m.Store.Session(ctx, store.Place{Channel: channel})
	return errMessage != nil || errSession != nil || message.IsReply() || slices.Contains(session.Erased, id)
}

// Archive is everything held for a channel.
type Archive struct {
	Session    store.Session     `json:"session"`
	Messages   []store.Message   `json:"messages"`
	Summaries  []store.Summary   `json:"summaries"`
	Facts      []store.Fact      `json:"facts"`
	Embeddings []store.Embedding `json:"embeddings"`
	Reminders  []store.Reminder  `json:"reminders"`
	// AuthorsNote is left out where there is none.
	AuthorsNote store.AuthorsNote `json:"authors_note,omitzero"`
	Players     []store.Player    `json:"players"`
	// Lore has all that applies in the channel, the server's too.
	Lore []ArchivedLore `json:"lore"`
}

// Export returns all that is held for a channel but the takes that are not chosen, with empty
// lists rather than nil lists.
func (m History) Export(ctx context.Context, channel string) (Archive, error) {
	session, errSession := m.Store.Session(ctx, store.Place{Channel: channel})
	messages, errMessages := m.Store.Messages(ctx, channel, 0, store.End)
	for i, message := range messages {
		messages[i] = message.WithoutOtherTakes()
	}
	summaries, errSummaries := m.Store.Summaries(ctx, channel, 0)
	facts, errFacts := m.Store.Facts(ctx, channel)
	embeddings, errEmbeddings := m.Store.Embeddings(ctx, channel, 0, store.End)
	reminders, errReminders := m.Store.RemindersIn(ctx, channel)
	note, errNote := m.Store.AuthorsNote(ctx, channel)
	players, errPlayers := m.Store.Players(ctx, channel)
	books, errLore := Lore{Store: m.Store}.archive(ctx, session.Place)
	archive := Archive{
		Session:     session,
		Messages:    orEmpty(messages),
		Summaries:   orEmpty(summaries),
		Facts:       orEmpty(facts),
		Embeddings:  orEmpty(embeddings),
		Reminders:   orEmpty(reminders),
		AuthorsNote: note,
		Players:     orEmpty(players),
		Lore:        orEmpty(books),
	}
	return archive, cmp.Or(errSession, errMessages, errSummaries, errFacts, errEmbeddings, errReminders, errNote, errPlayers, errLore)
}

func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
