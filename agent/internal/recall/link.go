package recall

import (
	"cmp"
	"slices"

	"omen/agent/internal/statement"
	"omen/internal/lexicon"
)

// This file finds, with no model, what links later news to an old answer.

// These points link news to an old answer.
const (
	sharedWordPoints = 1.5
	namedValuePoints = 1.5
	// rivalPoints are for news that is worded as though it may outdate the answer.
	rivalPoints = 2.5
	// pointsPerLikeness are for each standard deviation of nearness in meaning to the old note.
	pointsPerLikeness = 1
	// replacementPoints outweigh any odds.
	replacementPoints = 2 * longestOdds

	// leastLink is the least that those points and the bearing must make for the model to be asked at all.
	leastLink = 1
	// A fairLink counts even if the news has no word or topic in common with the question or the answer.
	fairLink = 4
)

// These are the least odds that news needs, by what links it.
const (
	// replacementOdds are for news on the question's matter that says what something has been changed to.
	replacementOdds = -7.5
	// linkedNewsOdds are for news that shares a word or a matter with the old answer.
	linkedNewsOdds = -4.5
	// topicalNewsOdds are for news that shares one only with the question.
	topicalNewsOdds = -1.8
	// nearNewsOdds are for a fairLink, and for a replacement on no known matter.
	nearNewsOdds = 0
	// strayNewsOdds are for any other news.
	strayNewsOdds = 2.5
)

// link is what a later note has in common with an old answer.
type link struct {
	news note
	// namesValue is set if the news names the old answer, and sharesWord if it has any word of that answer's clause.
	namesValue, sharesWord bool
	// isRival is set if the news is worded as though it may outdate the answer.
	isRival bool
	// isOnMatter is set if the news shares a word or a topic with the question.
	isOnMatter bool
	// hasReplaced is set if the wording, or the loss of the old answer's fact, shows that the answer is outdated.
	hasReplaced bool
	points      float64
}

// leastOdds returns the odds that the news needs, whatever its points. The less it has in common
// with the old answer, the more the model must say for it.
func (l link) leastOdds() float64 {
	namesOtherOfSort := l.news.ofSort != nil && (l.isRival || l.isOnMatter)
	switch {
	case namesOtherOfSort || l.namesValue || l.hasReplaced:
		return -longestOdds
	case l.isOnMatter && l.news.NamesReplacement():
		return replacementOdds
	case l.isRival || l.sharesWord || l.news.ofSort != nil && l.news.NamesReplacement():
		return linkedNewsOdds
	case l.isOnMatter:
		return topicalNewsOdds
	case l.points >= fairLink || l.news.NamesReplacement():
		return nearNewsOdds
	}
	return strayNewsOdds
}

// linkedNews returns the later notes that tell of a change, the most closely linked to an answer first.
func (s search) linkedNews(old *finding) (links []link) {
	told := statement.Read(old.source.clauseLike(old.words))
	value := statement.Read(old.words)
	others := filter(s.notes, func(n note) bool { return keyOf(n.Line) != keyOf(old.source.Line) })
	likeness := nearnessTo(old.source.Meaning, others)
	for i, n := range others {
		verdict := n.verdictOn(told)
		l := link{
			news:       n,
			namesValue: n.SharedWords(value) > 0,
			sharesWord: n.SharedWords(told) > 0,
			isRival:    verdict != statement.Unrelated,
			isOnMatter: s.asked.IsOnMatterOf(n.Reading),
			points:     n.bearing + pointsPerLikeness*float64(likeness[i]),
		}
		// "Bowling average 165" needs no word for a change.
		isNewAmount := l.sharesWord && n.Covers(s.asked.Reading) && statement.HasLikeAmount(n.undated, old.words)
		l.isRival = l.isRival || isNewAmount
		isNews := n.Time.After(old.source.Time) && (n.IsChange() || l.isRival || l.namesValue)
		mayAnswer := n.fit == statement.Close || n.fit == statement.Loose && l.isOnMatter && !n.IsOfSelfAlone()
		if !isNews || !l.namesValue && !l.sharesWord && !mayAnswer {
			continue
		}
		isOutdated := verdict == statement.Outdated || verdict == statement.Doubtful && old.isDropped()
		l.hasReplaced = isOutdated && l.isOnMatter
		if l.sharesWord {
			l.points += sharedWordPoints
		}
		if l.namesValue {
			l.points += namedValuePoints
		}
		if l.isRival {
			l.points += rivalPoints
		}
		if l.hasReplaced {
			l.points += replacementPoints
		}
		if l.points >= leastLink {
			l.news.prequel = nil // It may have the old answer.
			links = append(links, l)
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.points, a.points) })
	return links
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
