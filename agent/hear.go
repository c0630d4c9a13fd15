package agent

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/sync/errgroup"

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
func (t *turn) hear(ctx context.Context, batch []waiting, to string) (err error) {
	newest := batch[len(batch)-1]
	place := newest.place
	t.now, t.lastActive = time.Now(), t.session.Active
	// The sweep may not have come round yet, or Omen was not running.
	if quietSince := batch[0].time.Add(-t.config.Idle); t.session.IsTalking() && !t.lastActive.After(quietSince) {
		// With memory off this erases, and so has the turn start over.
		if err := t.endConversation(ctx, place.Place, quietSince); err != nil {
			return err
		}
		if t.session, err = t.store.Session(ctx, place.Place); err != nil {
			return err
		}
	}
	if chosen := cmp.Or(t.session.Persona, t.server.Persona); chosen != "" && t.personas.ByID(chosen) == nil && t.session.Missed != chosen {
		t.missed, t.notes = chosen, []string{personaMissed.In(t.lang, t.persona.Name.In(t.lang))}
	}
	t.channel, t.persona = place.Channel, cmp.Or(t.personas.ByID(to), t.persona)
	messages, err := t.recordsOf(ctx, place, batch, to)
	if err != nil {
		return err
	}
	recalled, err := t.storeWhileRecalling(ctx, place, batch, messages)
	if err != nil || t.session.Pending == 0 {
		return err
	}
	t.epoch, t.lang = t.session.Epoch, languageOf(newest.message.Text, t.session.Lang, place.Lang)
	if recalled {
		return nil
	}
	begun, err := t.readWindow(ctx)
	if n := len(begun); n > 0 && err == nil { // the turn starts over, and that one was taken back
		m := begun[n-1]
		_, err = t.store.SaveReply(ctx, t.channel, t.epoch, store.Message{Seq: m.Seq, Conversation: m.Conversation, Time: m.Time, Persona: m.Persona})
	}
	if err != nil || t.fresh == nil {
		return err
	}
	return t.remember(ctx, place)
}

var personaMissed = i18n.Text{
	EN: "🎭 This channel's character is gone, so %s speaks here now",
	JA: "🎭 このチャンネルのキャラクターがいなくなったため、%sに交代しました",
}

// addressee returns the persona whom a message names or replies to, if that is
// not the channel's own. They get the one turn.
func (t *turn) addressee(ctx context.Context, m Message) string {
	if t.persona == nil || t.session.Lock {
		return ""
	}
	p := t.cast.calledBy(m.Text)
	if p == nil && m.Quote != nil && m.Quote.WithBot {
		quoted, _ := t.store.Message(ctx, t.session.Channel, m.Quote.ID) // the turn will meet any fault
		if p = t.personas.ByID(quoted.Persona); quoted.Seq == 0 && m.Quote.Masked {
			p = t.personas.Find(m.Quote.Name)
		}
	}
	if p == nil || p == t.persona {
		return ""
	}
	return p.ID
}

// HasSaid reports whether a post is known as a persona's reply, or was until an
// erasure. In doubt it says so.
func (a *Agent) HasSaid(ctx context.Context, channel, id string) bool {
	m, errMessage := a.store.Message(ctx, channel, id)
	session, errSession := a.store.Session(ctx, store.Place{Channel: channel})
	return errMessage != nil || errSession != nil || m.IsReply() || slices.Contains(session.Erased, id)
}

func (t *turn) recordsOf(ctx context.Context, place Place, batch []waiting, to string) (messages []store.Message, _ error) {
	for _, w := range batch {
		m := w.record()
		// In the place's zone, a message keeps the date on which it was said there.
		m.Time, m.To, m.Fiction, m.Files = m.Time.In(t.zone), to, m.Fiction || t.isStory(), t.openAttachments(ctx, w.message)
		t.authors = append(t.authors, place.idsOf(w.message))
		if w.message.Quote != nil {
			if err := t.quote(ctx, w.message); err != nil {
				return nil, err
			}
		}
		messages = append(messages, m)
	}
	return messages, nil
}

// storeWhileRecalling reads the window and the memory while the write waits for the
// disk. It reports whether what it read still holds for the session as stored.
func (t *turn) storeWhileRecalling(ctx context.Context, place Place, batch []waiting, messages []store.Message) (recalled bool, _ error) {
	before, after := t.session, t.session
	var write errgroup.Group
	write.Go(func() error {
		defer t.survive(place.Channel)
		return t.unlessErased(ctx, func() (err error) {
			for _, w := range batch {
				t.overheard.keepPictures(place.Channel, w.message)
			}
			t.lately = t.overheard.in(place.Channel)
			t.hold(ctx, func(h *task) { h.overheard = t.lately })
			after, err = t.store.Hear(ctx, place.Place, t.lang, messages)
			t.stored = t.stored || err == nil
			return err
		})
	})
	if before.Pending == 0 {
		runtime.Gosched() // the write goes first
		var err error
		t.fresh = slices.Clone(messages)
		for i := range t.fresh {
			t.fresh[i].Seq = before.Last + int64(i) + 1
		}
		t.window, err = t.store.Messages(ctx, t.channel, before.Cut+1, before.Last)
		recalled = err == nil && t.remember(ctx, place) == nil // a fault is met again
	}
	err := write.Wait()
	recalled = recalled && err == nil && after.Last == before.Last+int64(len(messages)) && after.Revision == before.Revision && after.Learnt == before.Learnt && after.Cut == before.Cut
	if !recalled {
		t.fresh, t.window = nil, nil
	}
	if err == nil {
		t.session = after
	}
	return recalled, err
}

// readWindow parts the stored messages into the window and the pending ones, and
// returns the replies that those have had so far.
func (t *turn) readWindow(ctx context.Context) (replies []store.Message, _ error) {
	messages, err := t.store.Messages(ctx, t.channel, min(t.session.Cut+1, cmp.Or(t.session.Pending, store.End)), store.End)
	for _, m := range messages {
		switch {
		case t.session.Pending == 0 || m.Seq < t.session.Pending:
			t.window = append(t.window, m)
		case m.IsReply():
			replies = append(replies, m)
		default:
			t.fresh = append(t.fresh, m)
		}
	}
	return replies, err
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
