package agent

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"omen/agent/llm"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/store"
)

var cannotAnswer = i18n.Text{
	EN: "Sorry, I can't answer just now. Please try again in a moment.",
	JA: "ごめんなさい、いまはお返事できません。少ししてからもう一度話しかけてください。",
}

// turn answers one batch of messages.
type turn struct {
	*Agent
	prompt
	*attempt
	audience Audience
	ends     bool
	// draws has the results of each skill's calls so far.
	draws   map[string][]string
	channel string
	epoch   int64

	// The reply of the persona who is speaking. saving guards record, which the
	// audience updates from its own goroutine.
	reply  Reply
	saving sync.Mutex
	record store.Message
	// notes are those that the reply has yet to show.
	notes []string
}

// attempt is what a turn that starts over keeps from before.
type attempt struct {
	// results spare a draw or a deed from being done twice.
	results map[string]skill.Result
	// unfinished is the Seq of the reply that was under way.
	unfinished int64
}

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

func (a *Agent) answer(ctx context.Context, batch []waiting, earlier *attempt) error {
	newest := batch[len(batch)-1]
	t := &turn{Agent: a, audience: newest.audience, attempt: earlier, draws: map[string][]string{}}
	t.lang = languageOf(newest.message.Text, "", newest.place.Lang)
	// Whatever goes wrong, a panic too, people are not left waiting.
	answered := false
	defer func() {
		if !answered {
			t.fail(ctx)
		}
	}()
	if err := t.hear(ctx, batch); err != nil || len(t.fresh) == 0 {
		answered = err == nil
		return err
	}
	if err := t.speak(ctx); err != nil {
		return err
	}
	err := t.close(ctx)
	if answered = t.reply == nil; !answered {
		return err
	}
	// The answer is out, so nothing may have the turn start over.
	if err := errors.Join(err, t.afterwards()); err != nil && t.ctx.Err() == nil {
		a.log.Error("a turn did not end well", "channel", t.channel, "error", err)
	}
	return nil
}

// hear stores the messages and gathers what the prompt needs.
func (t *turn) hear(ctx context.Context, batch []waiting) (err error) {
	newest := batch[len(batch)-1]
	place := newest.place
	if t.state, err = t.stateOf(ctx, place.Place); err != nil {
		return err
	}
	t.now, t.lastActive, t.home = time.Now(), t.session.Active, t.config.Location
	// The sweep may not have come round yet, or Omen was not running.
	if quietSince := batch[0].time.Add(-t.config.Idle); t.session.Conversation != 0 && !t.lastActive.After(quietSince) {
		// With memory off this erases, and so has the turn start over.
		if err := t.endConversation(ctx, place.Place, quietSince); err != nil {
			return err
		}
	}

	var messages []store.Message
	for _, w := range batch {
		// In the place's zone, a message keeps the date on which it was said there.
		m := store.Message{ID: w.message.ID, Author: w.message.Author, Speaker: w.message.Name, Text: w.message.Text, Time: w.time.In(t.zone)}
		if quote := w.message.Quote; quote != nil {
			m.Quotes = quote.ID
			if err := t.quote(ctx, w.message); err != nil {
				return err
			}
		}
		messages = append(messages, m)
	}
	var unseen []store.Message
	err = t.unlessErased(ctx, func() (err error) {
		t.bystanders = t.overheard.in(place.Channel)
		t.hold(ctx, func(h *task) { h.overheard = t.bystanders })
		t.session, unseen, err = t.store.Hear(ctx, place.Place, t.lang, messages)
		return err
	})
	if err != nil {
		return err
	}
	t.channel, t.epoch = place.Channel, t.session.Epoch
	t.lang = languageOf(newest.message.Text, t.session.Lang, place.Lang)

	window, err := t.store.Messages(ctx, place.Channel, t.session.Cut+1, store.End)
	for _, m := range window {
		isFresh := slices.ContainsFunc(unseen, func(u store.Message) bool { return u.Seq == m.Seq }) ||
			slices.ContainsFunc(batch, func(w waiting) bool { return w.again && w.message.ID == m.ID })
		if isFresh {
			t.fresh = append(t.fresh, m)
		} else if t.fresh == nil {
			t.window = append(t.window, m)
		} else if m.Seq == t.unfinished { // it was taken back
			_, failed := t.store.SaveReply(ctx, t.channel, t.epoch, store.Message{Seq: m.Seq, Conversation: m.Conversation, Time: m.Time, Persona: m.Persona})
			err = errors.Join(err, failed)
		}
	}
	if err != nil || t.fresh == nil {
		return err
	}
	return t.remember(ctx, place)
}

// speak asks the model until it answers in words.
func (t *turn) speak(ctx context.Context) error {
	t.open(ctx)
	for round := 0; ; round++ {
		t.skills = skill.For(skill.Scene{Lang: t.session.Lang, Persona: t.persona, Personas: t.personas, Locked: t.session.Lock})
		t.noCalls = round == t.config.SkillRounds
		said := t.snapshot().Said()
		reply, err := llm.Chat{
			Routes: t.Routes(t.personas, t.persona),
			Build:  t.build,
			Show:   func(text string) { t.reply.Show(strings.TrimSpace(said + "\n" + text)) },
		}.Run(ctx)
		t.reportSqueeze()
		if errors.Is(err, llm.ErrEmpty) && len(t.notes) > 0 {
			return nil // the outcome speaks for itself
		} else if err != nil {
			return err
		}
		if len(reply.Calls) == 0 {
			t.say(func(record *store.Message) { record.Text = reply.Text })
			return nil
		}
		if err := t.runCalls(ctx, reply); err != nil {
			return err
		}
		if t.ends && reply.Text != "" && len(reply.Calls) == 1 {
			return nil // it has said goodbye already
		}
	}
}

// afterwards ends the conversation, or folds it if it has grown long.
func (t *turn) afterwards() error {
	if t.ends {
		return t.endConversation(t.ctx, t.session.Place, endless)
	}
	if t.foldThrough == 0 {
		return nil
	}
	defer t.wakeUp()
	return t.store.Fold(t.ctx, t.session.Channel, t.foldThrough)
}

func (t *turn) reportSqueeze() {
	if t.squeeze != "" {
		t.warnOnce(t.persona.ID, t.squeeze+"; shorten the persona or raise the model's context", "persona", t.persona.ID, "context", t.context)
	}
}
