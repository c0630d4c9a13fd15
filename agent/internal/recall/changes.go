package recall

import (
	"context"

	"omen/agent/internal/statement"
)

// This file finds out whether later news has changed an answer. Shown two notes alone, a small model
// cannot tell whether one replaces the other. So it is first given the old answer, to pick out a
// new one, and then asked about that very change.

// A change's promise is the logarithm of the model's odds for it, plus a share of its link's points.
const (
	linkShare = 1.0 / 3
	// changePromise is the least promise of a change that is believed.
	changePromise = 5
	// sameUnitPromise is added if both answers are amounts of one kind.
	sameUnitPromise = 2
	// A change of sureChangePromise ends the search.
	sureChangePromise = 8
	// Below leastChangeOdds, no link makes up for the model's doubt.
	leastChangeOdds = -1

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
	bestPromise := float64(changePromise)
	links := s.linkedNews(old)
	for _, l := range links[:min(len(links), mostNews)] {
		newer, err := s.extractNew(ctx, l.news, old)
		if err != nil {
			return nil, err
		}
		if !newer.isCopied || newer.repeats(old) {
			continue
		}
		if l.isPlain {
			return newer, nil
		}
		odds, err := s.weighChange(ctx, old, newer)
		if err != nil {
			return nil, err
		}
		promise := odds + linkShare*l.points
		if statement.HaveOneUnit(old.words, newer.words) {
			promise += sameUnitPromise
		}
		if odds >= leastChangeOdds && promise >= bestPromise {
			best = newer
			bestPromise = promise
		}
		if bestPromise >= sureChangePromise {
			break
		}
	}
	return best, nil
}
