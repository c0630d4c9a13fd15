package recall

import (
	"cmp"
	"context"
	"slices"

	"omen/agent/internal/statement"
	"omen/internal/i18n"
)

// This file chooses the note that answers a question. A note's promise is the logarithm of the
// model's odds that it does, plus a share of its bearing. The numbers here were fitted on the
// histories that docs/measurements.md describes.

const (
	bearingShare = 0.5
	// A note of leastPromise may be read for its answer.
	leastPromise = -4
	// A note of fairPromise ends the search once someNotes have been weighed, and one of greatPromise at once,
	// unless the next note names the sort or is within rivalBearing of it.
	fairPromise  = -1
	greatPromise = 6
	rivalBearing = 3.5
	// clearLead is how much more promise sets one note apart from the next.
	clearLead = 3.5
	// A note that fits the question only loosely must have these odds.
	leastLooseOdds = 0

	// The first closelyReadNotes are also weighed clause by clause, if they are Japanese and have less than doubtedOdds.
	closelyReadNotes = 3
	doubtedOdds      = 0
	mostClauses      = 3
	// clauseHandicap makes up for the several chances that the clauses of one note get.
	clauseHandicap = 1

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

// likeliest returns the first notes that may have the answer. One that fits loosely must be near the top.
func (s search) likeliest(count int) (notes []note) {
	for rank, n := range s.notes {
		if n.fit == statement.Close || n.fit == statement.Loose && rank < fewNotes {
			notes = append(notes, n)
		}
	}
	return notes[:min(len(notes), count)]
}

// candidate is a note that the model has weighed.
type candidate struct {
	note
	odds, promise float64
}

// isEvident reports whether both the model and the wording speak for a note.
func (c candidate) isEvident() bool {
	return c.odds > 0 && c.promise >= greatPromise && c.fit == statement.Close
}

func byPromise(a, b candidate) int { return cmp.Compare(b.promise, a.promise) }

// find returns the latest answer, if one of the given notes has the promise that is needed. Otherwise
// it returns a hint, or nil.
func (s search) find(ctx context.Context, notes []note, needed float64) (*finding, error) {
	candidates, err := s.weighInTurn(ctx, notes)
	if err != nil || candidates == nil {
		return nil, err
	}
	for _, c := range candidates[:min(len(candidates), mostExtractions)] {
		if c.promise < max(needed, candidates[0].promise-clearLead) {
			break
		}
		found, err := s.answerIn(ctx, c)
		if found != nil || err != nil {
			return found, err
		}
	}
	return s.hintAmong(candidates), nil
}

// weighInTurn returns the notes that it has weighed, the most promising first. It stops as soon
// as it may, since each takes a slow machine some seconds.
func (s search) weighInTurn(ctx context.Context, notes []note) (candidates []candidate, _ error) {
	for i, n := range notes {
		odds, err := s.weigh(ctx, n.withoutDates().inContext())
		if err == nil && i < closelyReadNotes && odds < doubtedOdds && i18n.IsJapanese(n.Text) {
			odds, err = s.weighByClause(ctx, n, odds)
		}
		if err != nil {
			return nil, err
		}
		if n.fit == statement.Loose && odds < leastLooseOdds {
			continue
		}
		candidates = append(candidates, candidate{note: n, odds: odds, promise: odds + bearingShare*n.bearing})
		slices.SortStableFunc(candidates, byPromise)
		best := candidates[0].promise
		hasRival := i+1 < len(notes) && (notes[i+1].ofSort != nil || notes[i+1].bearing > n.bearing-rivalBearing)
		if best >= greatPromise && !hasRival || best >= fairPromise && len(candidates) >= someNotes {
			break
		}
	}
	return candidates, nil
}

// weighByClause returns the odds of a note's best clause, if those are better than the whole note's. In Japanese,
// a small model overlooks an answer that follows talk of something else, and sees it where it stands alone.
func (s search) weighByClause(ctx context.Context, n note, oddsOfWhole float64) (float64, error) {
	clauses := slices.DeleteFunc(statement.Parts(n.undated), func(text string) bool {
		return !statement.HasSubstance(text) || s.asked.FitOf(statement.Read(text)) < n.fit
	})
	best := oddsOfWhole
	for _, text := range clauses[:min(len(clauses), mostClauses)] {
		odds, err := s.weigh(ctx, text)
		if err != nil {
			return 0, err
		}
		best = max(best, odds-clauseHandicap)
	}
	return best, nil
}
