package turn

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/mark"
	"omen/internal/i18n"
	"omen/store"
)

// This file gives a finished reply other words in the posts that it has.

var editedBy = i18n.Text{EN: "✏️ Edited by %s", JA: "✏️ %sさんが編集"}

// Rewrite has a stored reply say other words, and erases what was made from the old words. s is the
// state in which the reply was read. It must run as a chore of the Desk.
func (r *Runner) Rewrite(ctx context.Context, s chat.State, audience chat.Audience, reply store.Message) error {
	later, err := r.Store.Messages(ctx, s.Session.Channel, reply.Seq+1, s.Session.Last)
	if err != nil {
		return err
	}
	w := r.newRewriting(s, reply)
	post := w.post()
	post.IsRewrite = true
	post.MayNotGrow = slices.ContainsFunc(later, func(m store.Message) bool { return m.IDs() != nil })
	if err := w.finish(audience.Open(r.Lifetime, post), reply); err != nil {
		return err
	}
	// The new words are not read aloud, or swiping to and fro would pay for the same takes again.
	r.takeBackAudio(r.Lifetime, audience, s.Session.Channel, reply.Seq)
	return nil
}

// rewriting changes a reply's posts, and then its record.
type rewriting struct {
	runner *Runner
	// lifetime bounds the writes to the store.
	lifetime context.Context
	// state has the reply's persona as the speaker.
	state chat.State
	reply store.Message
	// posted is set from the audience's goroutine, and may be read once the audience's reply has ended.
	posted chat.Posted
}

func (r *Runner) newRewriting(s chat.State, reply store.Message) *rewriting {
	s.Persona = cmp.Or(s.Cast.ByID(reply.Persona), s.Persona)
	return &rewriting{runner: r, lifetime: r.Lifetime, state: s, reply: reply, posted: chat.PostsOf(reply)}
}

func (w *rewriting) post() chat.Post {
	speaker := chat.Speaker{ID: w.reply.Persona, Avatar: func(context.Context) chat.Picture { return chat.Picture{} }}
	if w.state.Persona.ID == w.reply.Persona { // Otherwise the persona is gone.
		speaker = w.runner.Faces.Speaker(w.state)
	}
	speaker.Name = w.reply.Speaker
	return chat.Post{
		Speaker: speaker,
		Take:    chat.TakeNumberOf(w.reply),
		Resumes: &chat.Posted{IDs: slices.Clone(w.posted.IDs), Via: w.posted.Via},
		Record:  w.recordPosts,
	}
}

// recordPosts stores the ids of the posts at once. Otherwise the deletion of a post that is no
// longer needed would be taken for a member's.
func (w *rewriting) recordPosts(posted chat.Posted) {
	w.posted = chat.Posted{IDs: slices.Clone(posted.IDs), Via: posted.Via}
	err := store.ErrStale
	for errors.Is(err, store.ErrStale) {
		err = w.storePosts(w.lifetime)
	}
	if err != nil && w.lifetime.Err() == nil {
		w.runner.Log.Error("could not store a post's id", "error", err)
	}
}

func (w *rewriting) storePosts(ctx context.Context) error {
	records := w.runner.Store
	session, err := records.Session(ctx, w.state.Session.Place)
	if err != nil {
		return err
	}
	found, err := records.Messages(ctx, session.Channel, w.reply.Seq, w.reply.Seq)
	if err != nil || len(found) == 0 {
		return err
	}
	found[0].Posts = w.posted.IDs
	found[0].Via = w.posted.Via
	_, err = records.SaveReply(ctx, session.Channel, session.Epoch, found[0])
	return err
}

// show ends the audience's reply with the words and the small print of a record.
func (w *rewriting) show(shown chat.Reply, reply store.Message) error {
	notes := chat.NotesIn(strings.TrimPrefix(reply.Shown(), strings.TrimSpace(reply.Said())))
	if reply.EditedBy != "" {
		notes = append(notes, editedBy.In(w.state.Session.Lang, mark.Name(reply.EditedBy)))
	}
	return shown.Close(wordsToPost(reply), slices.Compact(notes))
}

// finish posts the new words before it stores them, so that words which cannot be posted are not remembered.
func (w *rewriting) finish(shown chat.Reply, reply store.Message) error {
	if err := w.show(shown, reply); err != nil {
		return err
	}
	reply.Posts = w.posted.IDs
	reply.Via = w.posted.Via
	reply.Withheld = false // The new words have not been refused.
	rewrite := &store.Rewrite{Reply: reply, Epoch: w.state.Session.Epoch}
	return w.runner.Eraser.Erase(w.lifetime, w.state.Session.Channel, store.Erasure{Rewrite: rewrite})
}
