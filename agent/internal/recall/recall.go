// Package recall decides which memory a place may draw on, and searches it.
package recall

import (
	"context"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/erase"
	"omen/agent/memory"
	"omen/store"
)

// maxShared is how many other channels' memory one search covers.
const maxShared = 50

// Searcher is safe for concurrent use.
type Searcher struct {
	Store     store.Store
	Memory    *memory.Memory
	Tasks     *erase.Tasks
	Retention *erase.Retention
}

// Result is what came to mind, and the sessions that were searched.
type Result struct {
	memory.Recollection
	Searched []store.Session
}

// Search returns what a place remembers for a query. Lines of the window are among them.
func (r Searcher) Search(ctx context.Context, place chat.Place, s chat.State, query memory.Query) (Result, error) {
	sessions, err := r.sessionsInReach(ctx, place, s)
	if err != nil {
		return Result{}, err
	}
	for _, session := range sessions {
		if err := r.Retention.Enforce(ctx, session); err != nil {
			return Result{}, err
		}
	}
	found, err := r.Memory.Recall(ctx, sessions, query)
	if s.MemoryReach() == chat.MemoryOff {
		found.Facts = nil
		found.Room = nil
		found.Lines = slices.DeleteFunc(found.Lines, func(line memory.Line) bool {
			return line.Kind == memory.Known || !s.IsCurrent(line.Source.First)
		})
	}
	return Result{found, sessions}, err
}

// sessionsInReach returns the place's own session, and then those that it shares memory
// with, the most recently active first.
func (r Searcher) sessionsInReach(ctx context.Context, place chat.Place, s chat.State) ([]store.Session, error) {
	own := []store.Session{s.Session}
	if !chat.SharesMemory(place, s.Session, s.Server) {
		return own, nil
	}
	others, err := r.Store.Sessions(ctx, place.Server)
	if err != nil {
		return nil, err
	}
	others = slices.DeleteFunc(others, func(other store.Session) bool {
		return other.Channel == place.Channel || !chat.SharesMemory(place, other, s.Server)
	})
	slices.SortFunc(others, func(a, b store.Session) int { return b.Active.Compare(a.Active) })
	others = others[:min(len(others), maxShared)]
	r.Tasks.HoldMemory(ctx, others)
	return append(own, others...), nil
}

// Usable leaves out the summaries and the recalled lines that the speaker may not use.
// In a story, summaries must be all of the channel's.
func Usable(s chat.State, summaries []store.Summary, found memory.Recollection) ([]store.Summary, memory.Recollection) {
	summaries = slices.Clone(summaries)
	if s.IsStory() {
		return witnessed(s, summaries, found)
	}
	if s.MemoryReach() == chat.MemoryOff {
		summaries = slices.DeleteFunc(summaries, func(summary store.Summary) bool { return !s.IsCurrent(summary.First) })
	}
	return summaries, found
}

// witnessed leaves a story's character only what it was there for: the scenes whose
// summary names it, and the present scene.
func witnessed(s chat.State, scenes []store.Summary, found memory.Recollection) ([]store.Summary, memory.Recollection) {
	wasThere := func(seq int64) bool {
		i := slices.IndexFunc(scenes, func(scene store.Summary) bool { return scene.First <= seq && seq <= scene.Last })
		if i < 0 {
			return s.IsCurrent(seq)
		}
		isKept := s.MemoryReach() != chat.MemoryOff || s.IsCurrent(seq)
		return isKept && slices.Contains(scenes[i].Personas, s.Persona.ID)
	}
	lines := slices.DeleteFunc(slices.Clone(found.Lines), func(line memory.Line) bool { return line.Kind == memory.Known || !wasThere(line.Seq) })
	own := slices.DeleteFunc(slices.Clone(scenes), func(scene store.Summary) bool { return !wasThere(scene.Last) })
	return own, memory.Recollection{Lines: lines}
}
