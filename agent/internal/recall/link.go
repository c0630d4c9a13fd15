package recall

import (
	"cmp"
	"slices"

	"omen/agent/internal/statement"
	"omen/internal/lexicon"
)

// This file finds, with no model, what links later news to an old answer.

// These points link news to an old answer, on top of its bearing on the question.
const (
	sharedWordPoints = 1.5
	changeWordPoints = 1.5
	// namedValuePoints are for news that names the old answer.
	namedValuePoints = 13
	// rivalPoints are for news that is worded as though it may outdate the answer, and droppedPoints are added
	// if the answer is no longer among the facts.
	rivalPoints, droppedPoints = 2.5, 4
	// pointsPerLikeness are for each standard deviation of nearness in meaning to the old note.
	pointsPerLikeness = 1
	// replacementPoints are for news that plainly outdates the answer, and outweigh any odds.
	replacementPoints = (changePromise + longestOdds) / linkShare

	// leastLink is the least that the points must make for the model to be asked at all.
	leastLink = 2.5
)

// link says how closely a later note is tied to an old answer.
type link struct {
	news   note
	points float64
}

// linkedNews returns the later notes that may change an answer, the most closely linked first. They
// need no word for a change, as people tell of one in more ways than any list has.
func (s search) linkedNews(old *finding) (links []link) {
	others := filter(s.notes, func(n note) bool { return keyOf(n.Line) != keyOf(old.source.Line) })
	likeness := nearnessTo(old.source.Meaning, others)
	for i, n := range others {
		if !n.Time.After(old.source.Time) {
			continue
		}
		points, isLinked := s.pointsForWording(n, old)
		points += n.bearing + pointsPerLikeness*float64(likeness[i])
		if isLinked && points >= leastLink {
			n.prequel = nil // It may have the old answer.
			links = append(links, link{n, points})
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.points, a.points) })
	return links
}

// pointsForWording reports false if the news neither fits the question nor shares a word with the old answer's clause.
func (s search) pointsForWording(news note, old *finding) (points float64, isLinked bool) {
	told := statement.Read(old.source.clauseLike(old.words))
	namesValue := old.isTraced && news.SharedWords(statement.Read(old.words)) > 0
	sharesWord := news.SharedWords(told) > 0
	isOnMatter := s.asked.IsOnMatterOf(news.Reading)
	verdict := news.verdictOn(told)
	if namesValue {
		points += namedValuePoints
	}
	if sharesWord {
		points += sharedWordPoints
	}
	if news.IsChange() {
		points += changeWordPoints
	}
	switch {
	case verdict == statement.Outdated && isOnMatter:
		points += replacementPoints
	case verdict == statement.Doubtful && isOnMatter && old.isDropped():
		points += rivalPoints + droppedPoints
	case verdict != statement.Unrelated:
		points += rivalPoints
	}
	mayAnswer := news.fit == statement.Close || news.fit == statement.Loose && isOnMatter && !news.IsOfSelfAlone()
	return points, namesValue || sharesWord || mayAnswer
}

// isDropped reports whether an answer is from a message that has been made into facts, and none of them still has it.
func (f *finding) isDropped() bool {
	facts := lexicon.TermsOf(statement.Join(f.source.facts...))
	return !f.source.isRecent && f.source.tells() && lexicon.TermsOf(f.words).Shared(facts) == 0
}

// verdictOn returns the strongest verdict of the note's clauses on an earlier statement.
func (n note) verdictOn(earlier statement.Reading) (verdict statement.Verdict) {
	for _, clause := range n.clauses {
		verdict = max(verdict, clause.Against(earlier))
	}
	return verdict
}
