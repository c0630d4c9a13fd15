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
	// Below fairJapanesePromise, a Japanese answer is wrong more often than right.
	fairJapanesePromise = 0.5
	// A Japanese note whose wording has no sign of the answer needs leastOddsWithoutSign.
	leastOddsWithoutSign = -1
	// clearLead is how much more promise sets one note apart from the next.
	clearLead = 3.5
	// Any note on a relation bears on any question about them, so it must also have these odds.
	leastRelationOdds = -2.5
	// A note that fits the question only loosely must have these odds.
	leastLooseOdds = 0
	// Below leastSortOdds, a thing of the right sort is given only with the rest of its note.
	leastSortOdds = -7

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

// answerIn returns the latest form of the answer that a candidate gives, or nil.
func (s search) answerIn(ctx context.Context, c candidate) (*finding, error) {
	// Such a note names the relation who is asked about, and seems to have nothing more to do with the question.
	isMereMention := s.asked.IsOfRelationIn(c.Reading) && c.odds < leastRelationOdds && c.ofSort == nil
	if isMereMention && !s.mayHideName(c.note) {
		return nil, nil
	}
	found, err := s.extract(ctx, c.note)
	if err != nil {
		return nil, err
	}
	switch {
	case found.isCopied && s.asked.IsIntroducedAs(found.words, c.Text):
		found.mayBeWrongWords = found.mayBeWrongWords || isMereMention // 「孫の写真」 is worded just as 「孫の颯太」 is.
	case isMereMention, found.isCopied && s.asked.IsOthersName(found.words, c.Text):
		return nil, nil
	case found.isCopied:
		found.mayBeWrongNote = s.doubts(c)
		// Only a list of words speaks for such an answer, and it takes 宮崎駿 for a place.
		found.mayBeWrongWords = found.mayBeWrongWords || c.ofSort != nil && c.odds < leastSortOdds
	case found.isTraced && c.promise >= fairPromise: // An answer in the model's own words is more often made up.
		isVague := found.mayBeWrongWords && c.ofSort == nil && !c.isEvident()
		found.mayBeWrongNote = isVague || i18n.IsJapanese(c.Text) && s.doubts(c)
	case c.ofSort != nil && c.promise >= greatPromise, c.isEvident() && i18n.IsJapanese(c.Text): // The answer is there, though the model has not picked it out.
		return s.quotingLatest(ctx, c.note, found)
	default:
		return nil, nil
	}
	return s.followChanges(ctx, found)
}

// doubts reports whether a candidate may well not have the answer, though the model has found words in it.
// It does so more readily in Japanese, where a small model takes any near thing for what is asked.
func (s search) doubts(c candidate) bool {
	if c.fit == statement.Loose {
		return true
	}
	if !i18n.IsJapanese(c.Text) {
		return c.promise < fairPromise
	}
	lacksName := s.asked.AsksName() && !c.SpeaksOfName()
	hasOnlyRelation := s.asked.IsOfRelationIn(c.Reading) && !s.asked.IsOnMatterOf(c.Reading) && c.ofSort == nil
	return c.promise < fairJapanesePromise || (lacksName || hasOnlyRelation) && c.odds < leastOddsWithoutSign
}

// quotingLatest returns a whole note in which the model has missed the answer, unless later news has changed that.
// A change is found only with the old answer, so the model is asked once more, for other words than it gave.
func (s search) quotingLatest(ctx context.Context, n note, missed *finding) (*finding, error) {
	if missed.words == "" {
		return s.quoting(n), nil
	}
	secondTry, err := s.extractNew(ctx, n, missed)
	if err != nil {
		return nil, err
	}
	if !secondTry.isCopied {
		return s.quoting(n), nil
	}
	latest, err := s.followChanges(ctx, secondTry)
	if hasChanged := latest != secondTry; hasChanged {
		return latest, err
	}
	return s.quoting(n), err
}

// mayHideName reports whether a name is asked for, and the note is in Japanese. That has no capitals,
// so a small model overlooks the name, though it copies it if asked.
func (s search) mayHideName(n note) bool { return s.asked.AsksName() && i18n.IsJapanese(n.Text) }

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
