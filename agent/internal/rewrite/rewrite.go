// Package rewrite changes a finished reply in the posts that it has: its words, and its buttons.
package rewrite

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/aloud"
	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/erase"
	"omen/agent/internal/mark"
	"omen/internal/i18n"
	"omen/store"
)

var editedBy = i18n.Text{EN: "✏️ Edited by %s", JA: "✏️ %sさんが編集"}

// Rewriter gives stored replies other words.
type Rewriter struct {
	Store  store.Store
	Eraser *erase.Eraser
	Faces  chat.Faces
	Aloud  *aloud.Reader
	Log    *diag.Log
	// Lifetime ends when the agent stops waiting for its work.
	Lifetime context.Context
}

// Rewrite has a stored reply say other words, and erases what was made from the old words. s is the
// state in which the reply was read. It must run as a chore of the channel.
func (r Rewriter) Rewrite(ctx context.Context, s chat.State, audience chat.Audience, reply store.Message) error {
	later, err := r.Store.Messages(ctx, s.Session.Channel, reply.Seq+1, s.Session.Last)
	if err != nil {
		return err
	}
	w := r.Begin(s, reply)
	post := w.Post()
	post.IsRewrite = true
	post.MayNotGrow = slices.ContainsFunc(later, func(m store.Message) bool { return m.IDs() != nil })
	if err := w.Finish(audience.Open(r.Lifetime, post), reply); err != nil {
		return err
	}
	// The new words are not read aloud, or swiping to and fro would pay for the same takes again.
	r.Aloud.Discard(r.Lifetime, audience, s.Session.Channel, reply.Seq)
	return nil
}

// Rewriting changes a reply's posts, and then its record.
type Rewriting struct {
	rewriter Rewriter
	// lifetime bounds the writes to the store.
	lifetime context.Context
	// state has the reply's persona as the speaker.
	state chat.State
	reply store.Message
	// posted is set from the audience's goroutine, and may be read once the audience's reply has ended.
	posted chat.Posted
}

// Begin prepares to change a reply. s is the state in which the reply was read.
func (r Rewriter) Begin(s chat.State, reply store.Message) *Rewriting {
	s.Persona = cmp.Or(s.Cast.ByID(reply.Persona), s.Persona)
	return &Rewriting{rewriter: r, lifetime: r.Lifetime, state: s, reply: reply, posted: chat.PostsOf(reply)}
}

// Post describes the reply's posts to an audience that is to take them over.
func (w *Rewriting) Post() chat.Post {
	speaker := chat.Speaker{ID: w.reply.Persona, Avatar: func(context.Context) chat.Picture { return chat.Picture{} }}
	if w.state.Persona.ID == w.reply.Persona { // Otherwise the persona is gone.
		speaker = w.rewriter.Faces.Speaker(w.state)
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
func (w *Rewriting) recordPosts(posted chat.Posted) {
	w.posted = chat.Posted{IDs: slices.Clone(posted.IDs), Via: posted.Via}
	err := store.ErrStale
	for errors.Is(err, store.ErrStale) {
		err = w.storePosts(w.lifetime)
	}
	if err != nil && w.lifetime.Err() == nil {
		w.rewriter.Log.Error("could not store a post's id", "error", err)
	}
}

func (w *Rewriting) storePosts(ctx context.Context) error {
	records := w.rewriter.Store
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
func (w *Rewriting) show(shown chat.Reply, reply store.Message) error {
	notes := chat.NotesIn(strings.TrimPrefix(reply.Shown(), strings.TrimSpace(reply.Said())))
	if reply.EditedBy != "" {
		notes = append(notes, editedBy.In(w.state.Session.Lang, mark.Name(reply.EditedBy)))
	}
	return shown.Close(chat.WordsToPost(reply), slices.Compact(notes))
}

// Finish posts the new words before it stores them, so that words which cannot be posted are not remembered.
func (w *Rewriting) Finish(shown chat.Reply, reply store.Message) error {
	if err := w.show(shown, reply); err != nil {
		return err
	}
	reply.Posts = w.posted.IDs
	reply.Via = w.posted.Via
	reply.Withheld = false // The new words have not been refused.
	rewrite := &store.Rewrite{Reply: reply, Epoch: w.state.Session.Epoch}
	return w.rewriter.Eraser.Erase(w.lifetime, w.state.Session.Channel, store.Erasure{Rewrite: rewrite})
}

// Restore has the posts show the stored reply again. A shutdown waits a moment for that, as no
// later process would know that the posts say more.
func (w *Rewriting) Restore(shown chat.Reply, audience chat.Audience) error {
	const shutdownPatience = 2 * time.Second
	err := w.show(shown, w.reply)
	if w.lifetime.Err() == nil {
		return err
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(w.lifetime), shutdownPatience)
	defer cancel()
	w.lifetime = grace
	post := w.Post()
	post.IsRewrite = true
	return w.show(audience.Open(grace, post), w.reply)
}
