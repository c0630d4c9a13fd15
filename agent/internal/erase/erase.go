// Package erase is the one path by which anything is forgotten. It erases text from the
// store and from RAM, and stops the work that holds it.
package erase

import (
	"context"
	"errors"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/inbox"
	"omen/store"
)

// Eraser is safe for concurrent use.
type Eraser struct {
	Store store.Store
	Lore  store.Lorebooks
	// Cluster is nil unless other processes share the store.
	Cluster   store.Cluster
	Tasks     *Tasks
	Inbox     *inbox.Inbox
	Overheard *chat.Overheard
	Reactions *chat.Reactions
	// DropDerived drops whatever has been worked out in RAM from a channel's stored text.
	DropDerived func(ctx context.Context, channel string)
	Log         *diag.Log
}

// Erase forgets what the erasure names. A turn that may hold the text starts over without it.
func (e *Eraser) Erase(ctx context.Context, channel string, erasure store.Erasure) error {
	_, err := e.erase(ctx, channel, erasure)
	return err
}

// erase returns the channels whose stored records it changed.
func (e *Eraser) erase(ctx context.Context, channel string, erasure store.Erasure) ([]string, error) {
	defer e.Tasks.gate.beginErasure(channel)()
	changed, err := e.Store.Erase(ctx, channel, erasure)
	if err != nil {
		return nil, err
	}
	e.purgeRAM(ctx, channel, erasure, changed)
	return changed, nil
}

// purgeRAM needs the channel's gate shut.
func (e *Eraser) purgeRAM(ctx context.Context, channel string, erasure store.Erasure, changed []string) {
	isNamed := func(m chat.Message) bool {
		isTheirs := erasure.Person != "" && m.Author == erasure.Person
		return erasure.All || erasure.Session || isTheirs || slices.Contains(erasure.IDs, m.ID)
	}
	isNamedLine := func(line chat.OverheardLine) bool { return isNamed(line.Message) }
	e.Overheard.Drop(func(where string, line chat.OverheardLine) bool { return where == channel && isNamedLine(line) })
	e.Reactions.Drop(channel, func(r chat.Reaction) bool { return isNamed(r.AsMessage()) })
	wasBeingAnswered := e.Inbox.Withdraw(channel, isNamed)
	for _, id := range changed {
		e.DropDerived(ctx, id)
	}
	e.Tasks.stop(ErrDismissed, func(t *task) bool { return overlap(t.posts, erasure.IDs) })
	e.Tasks.stop(ErrForgotten, func(t *task) bool {
		if t.place.Channel == channel && (wasBeingAnswered || slices.ContainsFunc(t.overheard, isNamedLine)) {
			return true
		}
		return slices.Contains(changed, t.place.Channel) || overlap(t.borrowed, changed)
	})
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(id string) bool { return slices.Contains(b, id) })
}

// DropParked removes any of the messages that are parked in the store. No task has read
// them from there, so none is stopped.
func (e *Eraser) DropParked(ctx context.Context, channel string, ids []string) error {
	defer e.Tasks.gate.beginErasure(channel)() // Their parking may still be under way.
	parked, err := e.Store.Parked(ctx, channel)
	var found []string
	for _, m := range parked {
		if slices.Contains(ids, m.ID) {
			found = append(found, m.ID)
		}
	}
	if found != nil {
		_, err = e.Store.Erase(ctx, channel, store.Erasure{IDs: found})
	}
	return err
}

func (e *Eraser) announce(ctx context.Context, erased store.Erased) error {
	if e.Cluster == nil {
		return nil
	}
	return e.Cluster.Announce(ctx, erased)
}

// FollowOthers repeats the erasures that other processes announce, until ctx ends. An
// erasure that has begun is seen through for as long as lifetime lasts.
func (e *Eraser) FollowOthers(ctx, lifetime context.Context) {
	if e.Cluster != nil {
		e.Cluster.Listen(ctx, func(erased store.Erased) { e.follow(lifetime, erased) })
	}
}

func (e *Eraser) follow(ctx context.Context, erased store.Erased) {
	switch {
	case erased.Person == "":
		// Some announcements were missed. All else in RAM is checked against the store before use.
		e.Overheard.Drop(func(string, chat.OverheardLine) bool { return true })
		e.Reactions.DropAll()
	case erased.Channel != "":
		defer e.Tasks.gate.beginErasure(erased.Channel)()
		e.purgeRAM(ctx, erased.Channel, store.Erasure{}, []string{erased.Channel})
	default:
		if err := e.forgetInRAM(ctx, erased); err != nil && ctx.Err() == nil {
			e.Log.Error("could not forget a person whom another process has erased", "error", err)
		}
	}
}

// Edit takes a message's new text and its remaining attachments, and forgets what is gone
// from it. A turn that has read the old message starts over.
func (e *Eraser) Edit(ctx context.Context, channel string, edited chat.Message) error {
	edit := &store.Edit{ID: edited.ID, Text: edited.Text, Files: []store.File{}}
	for _, file := range edited.Attachments {
		edit.Files = append(edit.Files, file.Stored())
	}
	defer e.Tasks.gate.beginErasure(channel)()
	changed, err := e.Store.Erase(ctx, channel, store.Erasure{Edit: edit})

	isIt := func(line chat.OverheardLine) bool { return line.ID == edited.ID }
	e.Overheard.Edit(channel, edited)
	wasBeingAnswered := e.Inbox.Reword(channel, edited)
	e.Tasks.stop(ErrForgotten, func(t *task) bool {
		return t.place.Channel == channel && (wasBeingAnswered || slices.ContainsFunc(t.overheard, isIt))
	})
	e.purgeRAM(ctx, channel, store.Erasure{}, changed)
	return err
}

// EraseChannel forgets a deleted channel and its threads, settings and all.
func (e *Eraser) EraseChannel(ctx context.Context, server, channel string) error {
	sessions, err := e.Store.Sessions(ctx, server)
	for _, thread := range sessions {
		if thread.Parent == channel {
			err = errors.Join(err, e.Erase(ctx, thread.Channel, store.Erasure{Session: true}))
		}
	}
	return errors.Join(err, e.Erase(ctx, channel, store.Erasure{Session: true}))
}
