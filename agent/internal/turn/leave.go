package turn

import (
	"context"
	"errors"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/toolcall"
	"omen/store"
)

// This file leaves a turn that an erasure has stopped. All that the turn must not do twice
// goes to the store, from which the turn is then taken up as it would be after a crash.

// leaver is a chat.Reply that can end without a change to its posts.
type leaver interface {
	// Leave takes the place of Close. It returns once every post made so far has been recorded.
	Leave()
}

// leave ends the speech, and lets its posts stand.
func (s *speech) leave() {
	s.end(func(reply chat.Reply) error {
		if l, ok := reply.(leaver); ok {
			l.Leave()
			return nil
		}
		s.abandon()
		return reply.Close("", nil)
	})
}

// storeProgress stores the posts and the results that came after the erasure, and no words.
func (t *turn) storeProgress(ctx context.Context) error {
	known := t.speech().snapshot()
	if known.Seq == 0 && known.Posts == nil {
		return nil
	}
	for {
		if err := t.amendReply(ctx, known); !errors.Is(err, store.ErrStale) {
			return err
		}
	}
}

func (t *turn) amendReply(ctx context.Context, known store.Message) error {
	records := t.runner.Store
	session, err := records.Session(ctx, t.Session.Place)
	if err != nil {
		return err
	}
	if session.Pending == 0 || session.Turn != known.Turn { // The erasure has left nothing to answer.
		t.removeDrawings(ctx, known)
		return t.audience.Remove(ctx, chat.PostsOf(known))
	}
	stored := store.Message{
		Time: known.Time, Persona: known.Persona, Speaker: known.Speaker, Turn: known.Turn,
		Answers: known.Answers, Fiction: known.Fiction,
	}
	if known.Seq != 0 {
		found, err := records.Messages(ctx, t.channel(), known.Seq, known.Seq)
		if err != nil {
			return err
		}
		if len(found) > 0 {
			stored = found[0]
		}
	}
	stored.Posts = known.Posts
	stored.Via = known.Via
	for i, step := range stored.Steps {
		for j, call := range step.Calls {
			if call.Result == "" {
				step.Calls[j] = known.Steps[i].Calls[j]
			} else if call.Name == toolcall.DrawPicture { // The picture may have been posted since the call was blanked.
				step.Calls[j].Drawing = known.Steps[i].Calls[j].Drawing
			}
		}
	}
	_, err = records.SaveReply(ctx, t.channel(), session.Epoch, stored)
	return err
}

// giveUp ends a turn that has nothing to answer, or is too late, and removes what it had begun to post.
func (t *turn) giveUp(ctx context.Context, begun []store.Message) error {
	if t.HasScene() && t.isPrompted() { // Any post that has no record is this persona's.
		t.giveFloor(t.Fresh[0].To)
	}
	t.Fresh = nil
	var seqs []int64
	for _, reply := range begun {
		if t.HasScene() {
			t.giveFloor(reply.Persona)
		}
		seqs = append(seqs, reply.Seq)
		t.removePosts(ctx, reply)
		t.removeDrawings(ctx, reply)
	}
	if !t.attempt.IsStored {
		t.removeUnrecordedPosts()
	}
	if err := t.runner.Store.Answered(ctx, t.channel()); err != nil {
		return err
	}
	return t.eraseReplies(seqs)
}

// removeUnrecordedPosts has the audience look for a post that was made just before a crash.
func (t *turn) removeUnrecordedPosts() {
	asked, _, _ := strings.Cut(t.Session.Turn, " ")
	if asked == "" {
		return
	}
	post := chat.Post{Speaker: t.runner.Faces.Speaker(t.State), Answers: chat.Message{ID: asked}, Resumes: &chat.Posted{}}
	t.audience.Open(t.runner.Lifetime, post).Close("", nil) // If this fails, the post is no worse than before.
}

func (t *turn) removePosts(ctx context.Context, reply store.Message) {
	if len(reply.Posts) == 0 {
		return
	}
	if err := t.audience.Remove(ctx, chat.PostsOf(reply)); err != nil && ctx.Err() == nil {
		t.runner.Log.Warn("could not delete a discarded reply", "channel", t.channel(), "error", err)
	}
}

// eraseReplies stops the turn's own task, so it must come last.
func (t *turn) eraseReplies(seqs []int64) error {
	seqs = slices.DeleteFunc(seqs, func(seq int64) bool { return seq == 0 })
	if len(seqs) == 0 {
		return nil
	}
	t.runner.Aloud.Discard(t.runner.Lifetime, t.audience, t.channel(), seqs...)
	return t.runner.Eraser.Erase(t.runner.Lifetime, t.channel(), store.Erasure{Replies: seqs})
}
