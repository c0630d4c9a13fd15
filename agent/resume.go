package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"omen/agent/skill"
	"omen/store"
)

// This file takes up turns that were cut short: by a crash or a stop, by the loss
// of a shard, or by /retry.

// answerWithin is how old a message may be and still be answered after a restart.
const answerWithin = 10 * time.Minute

const cutShort = "Error: this was cut short, and may or may not have been done. Do not call it again."

// Recover has the unanswered messages of some servers answered. It takes ServerKeys.
func (a *Agent) Recover(ctx context.Context, concerned func(server string) bool) error {
	sessions, err := a.store.Unanswered(ctx)
	for _, session := range sessions {
		if !concerned(session.ServerKey()) {
			continue
		}
		place, audience, reachable := a.locate(ctx, session.Place)
		if !reachable {
			continue
		}
		parked, err := a.store.Parked(ctx, session.Channel)
		if err != nil {
			return err
		}
		a.enqueue(waiting{place: place, audience: audience, parked: true})
		var late []string
		for _, m := range parked {
			switch {
			case a.IsAnswering(session.Channel, m.ID):
			case time.Since(m.Time) > answerWithin:
				late = append(late, m.ID)
			default:
				a.enqueue(waiting{place: place, audience: audience, time: m.Time, parked: true, message: a.unpark(ctx, session.Channel, m)})
			}
		}
		if late != nil {
			if err := a.erase(ctx, session.Channel, store.Erasure{IDs: late}); err != nil {
				return err
			}
		}
	}
	return err
}

// unpark finds a quote again only if that is stored.
func (a *Agent) unpark(ctx context.Context, channel string, m store.Message) Message {
	message := Message{ID: m.ID, Author: m.Author, Name: m.Speaker, Text: m.Text, Masked: m.Fiction}
	if quoted, err := a.store.Message(ctx, channel, m.Quotes); err == nil && quoted.Seq != 0 {
		message.Quote = &Message{ID: m.Quotes, Author: quoted.Author, Name: quoted.Speaker, Text: quoted.Said(), WithBot: true}
	}
	return message
}

// park stores the messages that wait behind a running turn.
func (a *Agent) park(place store.Place) {
	a.erasing.RLock()
	defer a.erasing.RUnlock()
	var messages []store.Message
	a.mu.Lock()
	if o := a.owners[place.Channel]; o != nil {
		for i := range o.queue {
			if w := &o.queue[i]; !w.isBlank() && !w.parked {
				w.parked, messages = true, append(messages, w.record())
			}
		}
	}
	a.mu.Unlock()
	if messages == nil {
		return
	}
	if err := a.store.Park(a.ctx, place, messages); err != nil && a.ctx.Err() == nil {
		a.log.Error("could not store a waiting message; it is still answered unless Omen stops first", "channel", place.Channel, "error", err)
	}
}

// resume gathers what the prompt needs for messages that are stored already. If
// they are gone or too old, it leaves t.fresh empty.
func (t *turn) resume(ctx context.Context, place Place) error {
	t.now, t.channel, t.epoch = time.Now(), place.Channel, t.session.Epoch
	replies, err := t.readWindow(ctx)
	if err != nil {
		return err
	}
	if len(t.fresh) == 0 || t.redo == nil && t.now.Sub(t.fresh[len(t.fresh)-1].Time) > answerWithin {
		t.fresh = nil
		return t.store.Answered(ctx, t.channel)
	}
	newest := t.fresh[len(t.fresh)-1]
	t.lang, t.persona = languageOf(newest.Text, t.session.Lang, place.Lang), cmp.Or(t.personas.ByID(newest.To), t.persona)
	t.lately = t.overheard.in(t.channel)
	t.hold(ctx, func(h *task) { h.overheard = t.lately })
	for _, m := range t.fresh {
		author := Message{Author: m.Author}
		if t.redo != nil && t.redo.by.Author == m.Author {
			author = t.redo.by
		}
		t.authors = append(t.authors, place.idsOf(author))
		if i := slices.IndexFunc(t.lately, func(line overheardLine) bool { return line.ID == m.ID }); i >= 0 {
			t.openAttachments(ctx, t.lately[i].Message)
		}
	}
	if t.resumes = t.redo == nil; t.resumes {
		t.takeUp(replies)
	} else {
		t.takeUp(t.redo.replies)
		t.record, t.ordinal = store.Message{Steps: t.record.Steps}, 0
	}
	return t.remember(ctx, place)
}

// takeUp goes on from the replies so far. No call that had started is run again.
func (t *turn) takeUp(replies []store.Message) {
	for i, reply := range replies {
		t.persona, t.record, t.ordinal = cmp.Or(t.personas.ByID(reply.Persona), t.persona), reply, i
		if i > 0 && len(replies[i-1].Posts) > 0 && t.resumes {
			t.notes = nil // they stand under that reply
		}
		for _, step := range reply.Steps {
			for j := range step.Calls {
				call := &step.Calls[j]
				call.Result = cmp.Or(call.Result, cutShort)
				t.done[call.Name+call.Arguments] = skill.Result{Text: call.Result, Links: call.Links}
				t.outcomes[call.Name], t.notes = append(t.outcomes[call.Name], call.Result), append(t.notes, linesOf(call.Note)...)
			}
			if len(step.Calls) > 0 {
				t.steps = append(t.steps, spoken{t.persona, step})
			}
		}
	}
	// It may have handed over, to a persona who had not yet begun.
	if next := t.personas.ByID(t.session.Persona); next != nil && next != t.persona && t.record.Text == "" && len(t.record.Steps) > 0 &&
		slices.ContainsFunc(t.record.Steps[len(t.record.Steps)-1].Calls, func(c store.Call) bool { return c.Name == skill.ChangeChatMode }) {
		t.persona, t.record, t.ordinal = next, store.Message{}, t.ordinal+1
	}
}

func linesOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}
