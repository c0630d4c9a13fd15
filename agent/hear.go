package agent

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"omen/agent/memory"
	"omen/internal/i18n"
	"omen/store"
)

// languageOf picks the language for one exchange. Japanese speakers often sit
// in servers that were left set to English.
func languageOf(text, conversation, place string) string {
	switch {
	case i18n.IsJapanese(text):
		return i18n.Japanese
	case conversation != "" && !strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Latin, r) }):
		return conversation
	}
	return place
}

// hear stores the messages and gathers what the prompt needs. If all have been
// answered before, it leaves t.fresh empty.
func (t *turn) hear(ctx context.Context, batch []waiting) (err error) {
	newest := batch[len(batch)-1]
	place := newest.place
	if t.state, err = t.stateOf(ctx, place.Place); err != nil {
		return err
	}
	t.now, t.lastActive = time.Now(), t.session.Active
	// The sweep may not have come round yet, or Omen was not running.
	if quietSince := batch[0].time.Add(-t.config.Idle); t.session.IsTalking() && !t.lastActive.After(quietSince) {
		// With memory off this erases, and so has the turn start over.
		if err := t.endConversation(ctx, place.Place, quietSince); err != nil {
			return err
		}
	}

	wanted, err := t.storeBatch(ctx, place, batch)
	if err != nil || len(wanted) == 0 {
		return err
	}
	t.channel, t.epoch = place.Channel, t.session.Epoch
	t.lang = languageOf(newest.message.Text, t.session.Lang, place.Lang)
	if err := t.readWindow(ctx, wanted); err != nil || t.fresh == nil {
		return err
	}
	return t.remember(ctx, place)
}

// storeBatch returns the ids of the messages that want an answer.
func (t *turn) storeBatch(ctx context.Context, place Place, batch []waiting) (wanted []string, _ error) {
	var messages []store.Message
	for _, w := range batch {
		// In the place's zone, a message keeps the date on which it was said there.
		m := store.Message{ID: w.message.ID, Author: w.message.Author, Speaker: w.message.Name, Text: w.message.Text, Time: w.time.In(t.zone)}
		m.Files = t.openAttachments(ctx, w.message)
		t.authors = append(t.authors, append([]string{m.Author, place.Channel, place.Parent, place.Server}, w.message.Roles...))
		if quote := w.message.Quote; quote != nil {
			m.Quotes = quote.ID
			if err := t.quote(ctx, w.message); err != nil {
				return nil, err
			}
		}
		if messages = append(messages, m); w.again {
			wanted = append(wanted, m.ID)
		}
	}
	var unseen []store.Message
	err := t.unlessErased(ctx, func() (err error) {
		for _, w := range batch {
			t.overheard.keepPictures(place.Channel, w.message)
		}
		t.lately = t.overheard.in(place.Channel)
		t.hold(ctx, func(h *task) { h.overheard = t.lately })
		t.session, unseen, err = t.store.Hear(ctx, place.Place, t.lang, messages)
		return err
	})
	for _, m := range unseen {
		wanted = append(wanted, m.ID)
	}
	return wanted, err
}

// readWindow parts the stored messages into the window and the fresh ones.
func (t *turn) readWindow(ctx context.Context, wanted []string) error {
	messages, err := t.store.Messages(ctx, t.channel, t.session.Cut+1, store.End)
	for _, m := range messages {
		switch {
		case slices.Contains(wanted, m.ID):
			t.fresh = append(t.fresh, m)
		case t.fresh == nil:
			t.window = append(t.window, m)
		case m.Seq == t.unfinished: // it was taken back, so it is emptied
			_, failed := t.store.SaveReply(ctx, t.channel, t.epoch, store.Message{Seq: m.Seq, Conversation: m.Conversation, Time: m.Time, Persona: m.Persona})
			err = errors.Join(err, failed)
		}
	}
	return err
}

// quote notes what a message replies to. Discord keeps showing what the bot has
// forgotten, and a reply to that must not bring it back.
func (t *turn) quote(ctx context.Context, m Message) error {
	channel := t.session.Channel
	stored, err := t.store.Message(ctx, channel, m.Quote.ID)
	line := unstored(channel, *m.Quote)
	if stored.Seq != 0 {
		line.Who, line.Speaker, line.Echoes = stored.Entity(), stored.Speaker, stored.Echoes
		line.Source = store.Origin{Channel: channel, First: stored.Seq, Last: stored.Seq}
	}
	if m.Quote.WithBot && (stored.Seq == 0 || stored.IsReply()) {
		line.Kind = memory.Replied
	}
	if forgotten := stored.Seq == 0 && m.Quote.WithBot && t.session.Epoch > 0; !forgotten {
		line.Text = strings.TrimSpace(line.Text + "\n" + t.openAttachments(ctx, *m.Quote))
		t.quotes = append(t.quotes, quote{m, line})
	}
	return err
}
