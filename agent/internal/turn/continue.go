package turn

import (
	"context"
	"errors"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/sequel"
	"omen/agent/llm"
	"omen/internal/i18n"
	"omen/store"
)

// This file has /continue. The stored reply stays as it is until the new words are all posted.

var nothingToAdd = i18n.Text{
	EN: "The model had nothing to add, so the reply stays as it was.",
	JA: "続きが出てこなかったため、返事はそのままです。",
}

// Continue lengthens the reply with a Seq in its own posts, unless it has just been erased.
// asker is the id of the member who wants it. It must run as a chore of the channel.
func (r *Runner) Continue(ctx context.Context, place chat.Place, audience chat.Audience, seq int64, asker string) error {
	s, err := r.States.Of(ctx, place.Place)
	if err != nil {
		return err
	}
	t := r.newTurn(s, audience, &Attempt{})
	if _, err := t.readPending(ctx); err != nil {
		return err
	}
	index := slices.IndexFunc(t.Window, func(m store.Message) bool { return m.Seq == seq })
	if index < 0 || t.isPrompted() {
		return nil
	}
	reply := t.Window[index]
	t.Window = t.Window[:index+1] // Only speeches with no words can follow it.
	t.Continues = true
	t.MemberLang = chat.LanguageOf(reply.Said(), t.Session.Lang, place.Lang)
	t.giveFloor(reply.Persona)

	stoppable := r.Stops.Begin(ctx, t.channel(), []string{asker})
	r.Tasks.HoldPosts(ctx, reply.Posts)
	w := r.Rewriter.Begin(t.State, reply)
	shown := audience.Open(r.Lifetime, w.Post())
	t.speech().reply = continuation{Reply: shown, before: reply}

	err = t.searchMemory(ctx, place)
	join := sequel.Join
	if err == nil {
		err = t.speak(stoppable)
	}
	if err != nil { // After a stop, the words that were held back as a likely repetition stay out.
		join = sequel.JoinDraft
		err = t.keepIfStopped(ctx, stoppable, err)
	}
	longer := lengthened(reply, t.speech().snapshot(), join)
	if err == nil && longer.Text == reply.Text {
		err = llm.ErrEmpty
	}
	if err != nil || ctx.Err() != nil {
		restored := w.Restore(shown, audience)
		return errors.Join(restored, t.failToContinue(stoppable, err))
	}
	r.Stats.Answered.Add(1)
	err = w.Finish(shown, longer)
	if errors.Is(err, store.ErrStale) || err != nil && r.Lifetime.Err() != nil {
		// An erasure or a shutdown has come as the new words were posted, so they are not stored, and must not stand.
		return w.Restore(audience.Open(r.Lifetime, w.Post()), audience)
	}
	return err
}

// failToContinue tells people why the reply is no longer than it was, unless they have stopped
// or erased it. It returns the error if that is one for the owner's log.
func (t *turn) failToContinue(stoppable context.Context, err error) error {
	if stoppable.Err() != nil {
		return nil
	}
	notice := noticeOf(err)
	if errors.Is(err, llm.ErrEmpty) {
		notice = nothingToAdd
	}
	t.runner.Stats.Failed.Add(1)
	t.audience.Open(t.runner.Lifetime, chat.Post{}).Fail(notice.In(t.MemberLang), nil)
	if errors.Is(err, llm.ErrEmpty) || errors.Is(err, llm.ErrBudget) {
		return nil
	}
	return err
}

// lengthened returns a reply with the words of another added, and with the origins of both.
func lengthened(reply, more store.Message, join func(before, more string) string) store.Message {
	reply.Text = join(reply.Text, more.Text)
	reply.Sources = slices.Concat(reply.Sources, more.Sources)
	reply.Echoes = slices.Concat(reply.Echoes, more.Echoes)
	return reply
}

// continuation shows the model's words after those that a reply has already.
type continuation struct {
	chat.Reply
	before store.Message
}

func (c continuation) Show(text string, doing []string) {
	longer := c.before
	longer.Text = sequel.JoinDraft(longer.Text, text)
	if longer.Text != c.before.Text {
		c.Reply.Show(longer.Said(), doing)
	}
}
