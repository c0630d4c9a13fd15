package recall

import (
	"cmp"
	"context"
	"slices"

	"omen/internal/i18n"
)

// This file chooses the note that answers a question. A note's promise is the logarithm of the
// model's odds that it does, plus a share of its bearing. The numbers here were fitted on the
// histories that docs/measurements.md describes.

const (
	bearingShare = 0.5
	// A note of leastPromise may be read for its answer.
	leastPromise = -4
	// A note of fairPromise ends the search once someNotes have been weighed, and one of greatPromise at once.
	fairPromise  = -1
	greatPromise = 6
	// Any note on a relation bears on any question about them, so in English it must also have these odds.
	leastRelationOdds = -2.5

	// These are how far down the ranking a search may go.
	fewNotes  = 3
	someNotes = 6
	manyNotes = 16
	// mostExtractions is how many notes are read for their answer.
	mostExtractions = 2
)

// search is the work on one question.
type search struct {
	reader
	// notes have all that the member has said, the likeliest to answer first.
	notes []note
}

// likeliest returns the first notes that may have the answer.
func (s search) likeliest(count int) []note {
	notes := filter(s.notes, func(n note) bool { return s.asked.MayBeAnsweredBy(n.Reading) })
	return notes[:min(len(notes), count)]
}

// candidate is a note that the model has weighed.
type candidate struct {
	note
	odds, promise float64
}

func byPromise(a, b candidate) int { return cmp.Compare(b.promise, a.promise) }

// find returns the latest answer, or nil unless one of the given notes has the promise that is needed.
func (s search) find(ctx context.Context, notes []note, needed float64) (*finding, error) {
	candidates, err := s.weighInTurn(ctx, notes)
	if err != nil {
		return nil, err
	}
	for _, c := range candidates[:min(len(candidates), mostExtractions)] {
		if c.promise < needed {
			break
		}
		if s.asked.IsOfRelationIn(c.Reading) && !i18n.IsJapanese(c.Text) && c.odds < leastRelationOdds {
			continue
		}
		found, err := s.extract(ctx, c.note)
		if err != nil {
			return nil, err
		}
		found.isDoubtful = c.promise < fairPromise
		// An answer in the model's own words is more often made up.
		if found.isCopied || found.isTraced && c.promise >= fairPromise {
			return s.followChanges(ctx, found)
		}
	}
	return nil, nil
}

// weighInTurn returns the notes that it has weighed, the most promising first. It stops as soon
// as it may, since each takes a slow machine some seconds.
func (s search) weighInTurn(ctx context.Context, notes []note) (candidates []candidate, _ error) {
	for _, n := range notes {
		odds, err := s.weigh(ctx, n)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, candidate{note: n, odds: odds, promise: odds + bearingShare*n.bearing})
		slices.SortStableFunc(candidates, byPromise)
		best := candidates[0].promise
		if best >= greatPromise || best >= fairPromise && len(candidates) >= someNotes {
			break
		}
	}
	return candidates, nil
}
