package turn

import (
	"cmp"
	"context"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/prompt"
	"omen/agent/internal/toolcall"
	"omen/internal/missed"
	"omen/store"
)

// This file takes up a turn that was cut short: by a crash or a stop, by the loss of a
// shard, or by an erasure. /retry begins its turn in the same way.

const cutShort = toolcall.FailurePrefix + "this was cut short, and may or may not have been done. Do not call it again."

// resume gathers what the prompt needs for messages that are stored already. If they are
// gone or too old, it leaves t.Fresh empty.
func (t *turn) resume(ctx context.Context, place chat.Place) error {
	replies, err := t.readPending(ctx)
	if err != nil {
		return err
	}
	if !t.isPrompted() {
		return t.giveUp(ctx, replies)
	}
	if t.isTooLate(replies) || t.isBarred(replies) {
		return t.giveUp(ctx, t.unfinished(replies))
	}
	newest := t.Newest()
	t.MemberLang = chat.LanguageOf(newest.Text, t.Session.Lang, place.Lang)
	t.giveFloor(newest.To)
	t.takeOverheard(ctx)
	for _, m := range t.Fresh {
		t.recoverUnstored(ctx, place, m)
	}
	hasMadeNoCalls := replies == nil || len(replies) == 1 && replies[0].Steps == nil
	if t.replaced != nil && hasMadeNoCalls {
		t.takeUpReplaced(replies)
	} else {
		t.resumeFrom(replies)
	}
	return t.searchMemory(ctx, place)
}

// isTooLate reports whether the messages are too old to answer. A reply that has been
// written is delivered at any age, as it may stand half posted.
func (t *turn) isTooLate(begun []store.Message) bool {
	isWritten := begun != nil && begun[len(begun)-1].Text != ""
	return t.retry == nil && !isWritten && t.Now.Sub(t.Newest().Time) > missed.AnswerWithin
}

// isBarred reports whether the turn was begun by a persona who may no longer speak in the channel.
func (t *turn) isBarred(begun []store.Message) bool {
	return t.Cast.IsEmpty() || slices.ContainsFunc(begun, func(reply store.Message) bool { return t.Cast.Barred(reply.Persona) != nil })
}

// resumeFrom has the turn go on from its stored replies, in any posts that it has made.
func (t *turn) resumeFrom(begun []store.Message) {
	t.restoreSpeeches(begun)
	t.speech().wasCutShort = true
}

// recoverUnstored finds what it can of the parts of a message that are not stored: its
// author's roles, and its pictures.
func (t *turn) recoverUnstored(ctx context.Context, place chat.Place, m store.Message) {
	author := chat.Message{Author: m.Author}
	if t.retry != nil && t.retry.By.Author == m.Author {
		author = t.retry.By
	}
	t.authors = append(t.authors, chat.IDsOf(place, author))
	if i := slices.IndexFunc(t.Overheard, func(line chat.OverheardLine) bool { return line.ID == m.ID }); i >= 0 {
		t.openAttachments(ctx, t.Overheard[i].Message)
	}
}

// restoreSpeeches rebuilds the turn's speeches from its stored replies.
func (t *turn) restoreSpeeches(replies []store.Message) {
	for i, reply := range replies {
		if i > 0 && t.HasScene() {
			t.beginNextSpeech(reply.Persona)
		} else if i > 0 {
			next := &speech{}
			if len(replies[i-1].Posts) == 0 { // Nobody has seen that speech's notes.
				next.notes = t.speech().notes
			}
			t.speeches = append(t.speeches, next)
		}
		t.giveFloor(reply.Persona)
		t.speech().record = reply
		t.takeUpCalls(reply.Steps)
	}
	// The last speech may have handed over to a persona who had not yet begun.
	if next := t.successorOf(t.speech().record); next != "" {
		t.giveFloor(next)
		t.speeches = append(t.speeches, &speech{notes: t.speech().notes})
	}
}

// takeUpCalls sees that no call which had started is run again.
func (t *turn) takeUpCalls(steps []store.Step) {
	for _, step := range steps {
		shown := store.Step{Text: step.Text}
		for i := range step.Calls {
			call := &step.Calls[i]
			switch {
			case call.Result == "" && t.isDrawing(*call):
				t.finishDrawing(call)
			case call.Erased && t.setsReminder(*call):
				t.addReminderNotes()
			case call.Result == "" && t.setsReminder(*call):
				t.finishReminder(call)
			}
			call.Result = cmp.Or(call.Result, cutShort)
			t.calls.addEarlier(*call)
			if call.Erased {
				continue
			}
			t.addCallNote(*call, call.Note)
			shown.Calls = append(shown.Calls, *call)
			if call.Name == toolcall.EndConversation && !toolcall.IsFailure(call.Result) {
				t.endsConversation = true
			}
		}
		if len(shown.Calls) > 0 {
			t.Rounds = append(t.Rounds, prompt.Round{By: t.Persona, Step: shown})
		}
	}
}
