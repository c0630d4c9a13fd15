package recall

import (
	"context"

	"omen/agent/internal/statement"
)

// This file finds out whether later news has changed an answer. Shown two notes alone, a small model
// cannot tell whether one replaces the other. So it is first given the old answer, to pick out a
// new one, and then asked about that very change.

const (
	// changePromise is the least promise of a change that is believed.
	changePromise = 5
	// furtherChangePromise is that of a second change to one answer, which is rarer.
	furtherChangePromise = 7
	// A change of sureChangePromise ends the search.
	sureChangePromise = 8

	// From strongLink, a message is read a second time if need be.
	strongLink = 20

	// mostNews is how many later notes are read for each change.
	mostNews = 3
	// mostChanges is how many changes in a row are followed.
	mostChanges = 3
)

// followChanges returns the latest form of an answer, which is the given one if nothing has changed it.
func (s search) followChanges(ctx context.Context, found *finding) (*finding, error) {
	if s.asked.IsOfPast() {
		return found, nil
	}
	needed := float64(changePromise)
	for range mostChanges {
		newer, err := s.nextChange(ctx, found, needed)
		if newer == nil {
			return found, err
		}
		found = newer
		needed = furtherChangePromise
	}
	return found, nil
}

// nextChange returns nil if the answer still holds.
func (s search) nextChange(ctx context.Context, old *finding, needed float64) (*finding, error) {
	newer, err := s.likeliestNewAnswer(ctx, old, needed)
	if newer != nil || err != nil {
		return newer, err
	}
	// Even if the model sees no new value, the old one is not given once it is said to have ended.
	for _, n := range s.notes {
		if n.Time.After(old.source.Time) && statement.HasEnded(old.words, n.Text) {
			return &finding{words: old.words, source: n, isTraced: true}, nil
		}
	}
	return nil, nil
}

// likeliestNewAnswer returns nil unless later news has an answer that is believed to replace the old one.
func (s search) likeliestNewAnswer(ctx context.Context, old *finding, needed float64) (*finding, error) {
	var best proposal
	links := s.linkedNews(old)
	for rank, l := range links[:min(len(links), mostNews)] {
		p, err := s.propose(ctx, l, l.news, old)
		if err == nil && !p.reaches(needed) && rank == 0 && l.points >= strongLink {
			p, err = s.proposeFromClause(ctx, l, old)
		}
		if err != nil {
			return nil, err
		}
		if p.reaches(needed) && p.promise >= best.promise {
			best = p
		}
		if best.promise >= sureChangePromise {
			break
		}
	}
	return best.finding, nil
}
