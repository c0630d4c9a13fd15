package recall

import (
	"context"

	"omen/agent/internal/statement"
)

// This file finds out whether later news has changed an answer. A small model cannot tell whether
// one note replaces another, and of two it prefers the one that is worded like the question. But
// given the old answer it picks out a new one, and given both it can judge that very change.

// A change's promise is the logarithm of the model's odds for it, plus a share of its link's points.
const (
	linkShare = 1.0 / 3
	// changePromise is the least promise of a change that is believed, and one of sureChangePromise ends the search.
	changePromise, sureChangePromise = 5, 8
	// mostNews is how many later notes are read for one answer.
	mostNews = 3
	// mostChanges is how many changes in a row are followed.
	mostChanges = 3
)

// followChanges returns the latest form of an answer.
func (s search) followChanges(ctx context.Context, found *finding) (*finding, error) {
	if s.asked.IsOfPast() {
		return found, nil
	}
	for range mostChanges {
		newer, err := s.nextChange(ctx, found)
		if newer == nil {
			return found, err
		}
		found = newer
	}
	return found, nil
}

// nextChange returns nil if the answer still holds.
func (s search) nextChange(ctx context.Context, old *finding) (*finding, error) {
	newer, err := s.likeliestNewAnswer(ctx, old)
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
func (s search) likeliestNewAnswer(ctx context.Context, old *finding) (best *finding, _ error) {
	needed := float64(changePromise)
	links := s.linkedNews(old)
	for _, l := range links[:min(len(links), mostNews)] {
		newer, err := s.extractNew(ctx, l.news, old)
		if err != nil {
			return nil, err
		}
		if !newer.isCopied || newer.repeats(old) {
			continue
		}
		odds, err := s.weighChange(ctx, old, newer)
		if err != nil {
			return nil, err
		}
		if promise := odds + linkShare*l.points; promise >= needed {
			best = newer
			needed = promise
		}
		if needed >= sureChangePromise {
			break
		}
	}
	return best, nil
}
