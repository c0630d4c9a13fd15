package turn

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"omen/agent/internal/chat"
	"omen/agent/internal/erase"
	"omen/agent/internal/inbox"
	"omen/agent/internal/report"
	"omen/agent/memory"
	"omen/store"
)

// speech is one persona's reply, which is kept in step between the audience and the store.
type speech struct {
	// reply is nil until the speech is opened, and again once it has ended.
	reply chat.Reply
	// abandon leaves the reply's posts as they stand.
	abandon context.CancelFunc
	// notes are the small print that is to stand beneath the reply.
	notes []string
	// wasCutShort marks a speech that goes on after a crash or an erasure, and may have posts already.
	wasCutShort bool
	// wasWrittenEarlier marks a speech that was cut short only after its words were stored. Its
	// audio may have been paid for already.
	wasWrittenEarlier bool
	// draft has the words that have been shown of an answer that the model has yet to finish.
	draft string
	// account becomes the speech's report.
	account report.Report

	// mu guards record, which the audience updates from its own goroutine.
	mu     sync.Mutex
	record store.Message
}

func (s *speech) isOpen() bool { return s.reply != nil }

func (s *speech) edit(change func(*store.Message)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.record)
}

func (s *speech) snapshot() store.Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.record
}

// addNotes adds each line of a text as a note.
func (s *speech) addNotes(text string) {
	s.notes = append(s.notes, chat.NotesIn(text)...)
}

// addNewNote adds a note of one line, unless the speech has it already.
func (s *speech) addNewNote(note string) {
	if !slices.Contains(s.notes, note) {
		s.addNotes(note)
	}
}

// showDoing shows the words so far, and what is being done.
func (s *speech) showDoing(doing ...string) { s.reply.Show(s.snapshot().Said(), doing) }

// end makes the last call on the reply, if it is open.
func (s *speech) end(last func(chat.Reply) error) error {
	if !s.isOpen() {
		return nil
	}
	reply := s.reply
	s.reply = nil
	defer s.abandon()
	return last(reply)
}

// post delivers the speech's words and notes.
func (s *speech) post() error {
	return s.end(func(reply chat.Reply) error { return reply.Close(chat.WordsToPost(s.snapshot()), s.notes) })
}

// takeBack removes whatever was shown. If that fails, the posts are no worse than before.
func (s *speech) takeBack() {
	s.end(func(reply chat.Reply) error { return reply.Close("", nil) })
}

func (s *speech) fail(notice string) {
	s.end(func(reply chat.Reply) error {
		reply.Fail(notice, s.notes)
		return nil
	})
}

// speech returns the speech that is under way.
func (t *turn) speech() *speech { return t.speeches[len(t.speeches)-1] }

// openSpeech begins the last speech's reply, under the name of whoever has the floor.
func (t *turn) openSpeech(ctx context.Context) {
	s := t.speech()
	speaker := t.runner.Faces.Speaker(t.State)
	s.edit(func(record *store.Message) {
		record.Persona = speaker.ID
		record.Speaker = speaker.Name
		record.Unprompted = !t.isPrompted()
		record.Fiction = t.IsStory()
		if t.isPrompted() {
			record.Turn = t.Session.Turn
			record.Answers = t.Session.Pending
		}
	})
	post := t.postBy(speaker)
	post.Record = func(posted chat.Posted) { t.recordPosts(ctx, s, posted) }
	if s.wasCutShort {
		record := s.snapshot()
		post.Resumes = new(chat.PostsOf(record))
		t.runner.Tasks.HoldPosts(ctx, record.Posts)
		s.wasWrittenEarlier = record.Text != "" || t.endsConversation // A goodbye is stored with its call.
	}

	// The reply outlives a stopped turn, in order to end cleanly. Only a process that
	// has lost the shard must leave it at once.
	replying, abandon := context.WithCancel(t.runner.Lifetime)
	stopWatching := context.AfterFunc(ctx, func() {
		if errors.Is(context.Cause(ctx), erase.ErrSuspended) {
			abandon()
		}
	})
	s.abandon = func() {
		stopWatching()
		abandon()
	}
	s.reply = t.audience.Open(replying, post)
}

// postBy describes the speech under way to the audience.
func (t *turn) postBy(speaker chat.Speaker) chat.Post {
	post := chat.Post{Speaker: speaker, Take: t.takeNumber()}
	if !t.isPrompted() {
		return post
	}
	newest := t.Newest()
	post.Answers = chat.Message{ID: newest.ID, Author: newest.Author, Name: newest.Speaker}
	post.Key = fmt.Sprintln(cmp.Or(t.Session.Turn, newest.ID), t.Session.Pending, len(t.speeches)-1)
	post.Crowded = slices.ContainsFunc(t.Fresh, func(other store.Message) bool { return other.Author != newest.Author })
	if t.IsCued() || len(t.Spoken) > 0 { // The post is not to be shown as an answer to the message.
		post.Answers = chat.Message{ID: newest.ID}
	}
	return post
}

// recordPosts runs on the audience's goroutine.
func (t *turn) recordPosts(ctx context.Context, s *speech, posted chat.Posted) {
	if inbox.IsStopped(ctx) { // A stopped speech is still posted. The epoch guards the write against an erasure.
		ctx = context.WithoutCancel(ctx)
	}
	t.runner.Tasks.HoldPosts(ctx, posted.IDs)
	s.edit(func(record *store.Message) {
		record.Posts = slices.Clone(posted.IDs)
		record.Via = posted.Via
	})
	if err := t.save(ctx, s); err != nil && ctx.Err() == nil {
		t.runner.Log.Error("could not store a post's id", "error", err)
	}
}

// editSpeech changes the words of the speech under way, and notes where they come from.
func (t *turn) editSpeech(change func(*store.Message)) {
	t.speech().edit(func(record *store.Message) {
		change(record)
		t.creditSources(record)
		t.creditHint(record)
	})
}

// creditSources records what a reply has drawn on from outside its own conversation.
func (t *turn) creditSources(reply *store.Message) {
	exchange := memory.Exchange{Question: t.FreshText(), Reply: reply.Said(), Names: reply.Speaker, Retold: t.lookedUpOrigins()}
	for _, call := range chat.CallsIn(reply.Steps) {
		exchange.Reply += "\n" + call.Arguments
	}
	for _, m := range t.Fresh {
		exchange.Names += "\n" + m.Speaker
	}
	reply.Sources, reply.Echoes = t.runner.Recall.Memory.Sources(exchange, t.lastPrompt.Shown)
}

func (t *turn) save(ctx context.Context, s *speech) error { return t.saveWithReport(ctx, s, nil) }

// saveWithReport leaves any stored report as it is if account is nil.
func (t *turn) saveWithReport(ctx context.Context, s *speech, account json.RawMessage) error {
	r := t.runner
	s.mu.Lock()
	defer s.mu.Unlock()
	s.record.Time = r.Now().In(t.Zone)
	return r.Tasks.UnlessErased(ctx, t.channel(), func() (err error) {
		s.record, err = r.Store.SaveReportedReply(ctx, t.channel(), t.epoch, s.record, account)
		if errors.Is(err, store.ErrStale) { // Another process has erased something.
			r.Tasks.Cancel(ctx, erase.ErrForgotten)
		}
		return err
	})
}

// closeSpeech stores the speech under way and delivers it. A full disk does not hold the
// speech back, but an erasure does, and then leaves it open.
func (t *turn) closeSpeech(ctx context.Context) error {
	s := t.speech()
	account, err := t.reportOf(s)
	err = errors.Join(err, t.saveWithReport(ctx, s, account))
	if errors.Is(err, store.ErrStale) || err != nil && ctx.Err() != nil {
		return err
	}
	err = errors.Join(err, s.post())
	if errors.Is(context.Cause(ctx), erase.ErrForgotten) { // The store has refused any post's id since the erasure.
		err = errors.Join(err, t.storeProgress(t.runner.Lifetime))
	}
	if err == nil {
		t.readAloud(s)
	}
	return err
}
