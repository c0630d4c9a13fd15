package recall

import (
	"context"
	"slices"

	"omen/agent/internal/statement"
	"omen/internal/i18n"
	"omen/internal/lexicon"
)

// This file finds out whether later news has changed an answer. A small model cannot tell whether
// one note replaces another, and of two it prefers the one that is worded like the question. So it
// weighs the news alone, and Omen adds points for what links that news to the old answer.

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
)

const (
	// leastLink is the least that those points and the bearing must make for the model to be asked at all.
	leastLink = 1
	// newsPromise is the least that they must make with the odds, for the news to give the answer.
	// A small model's odds are less sound in Japanese.
	newsPromise, japaneseNewsPromise = 1, 2.5
	// linkedNewsOdds are the least odds for news that shares a word or a matter with the old answer.
	linkedNewsOdds = -4.5
	// topicalNewsOdds are those for news that shares one only with the question.
	topicalNewsOdds = -1.8
	// strayNewsOdds are those for any other news.
	strayNewsOdds = 0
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
	news, err := s.weighNews(ctx, old)
	if err != nil {
		return nil, err
	}
	needed := float64(newsPromise)
	if i18n.IsJapanese(s.question) {
		needed = japaneseNewsPromise
	}
	for _, c := range news[:min(len(news), mostExtractions)] {
		if c.promise < needed {
			break
		}
		newer, err := s.extract(ctx, c.note)
		if err != nil {
			return nil, err
		}
		if newer.mayReplace(old) {
			return newer, nil
		}
	}
	// Even if the model sees no new value, the old one is not given once it is said to have ended.
	for _, n := range s.notes {
		if n.Time.After(old.source.Time) && statement.HasEnded(old.words, n.Text) {
			return &finding{words: old.words, source: n, isTraced: true}, nil
		}
	}
	return nil, nil
}

// weighNews returns the few later notes that are likeliest to change an answer, the most promising first.
func (s search) weighNews(ctx context.Context, old *finding) ([]candidate, error) {
	news := s.linkedNews(old)
	news = news[:min(len(news), fewNotes)]
	for i := range news {
		odds, err := s.weigh(ctx, news[i].note)
		if err != nil {
			return nil, err
		}
		news[i].odds = odds
		news[i].promise += odds
	}
	news = slices.DeleteFunc(news, func(c candidate) bool { return c.odds < s.leastOddsOf(c.note, old) })
	slices.SortStableFunc(news, byPromise)
	return news, nil
}

// leastOddsOf returns the odds that news needs, whatever its points. The less it has in common
// with the old answer, the more the model must say for it.
func (s search) leastOddsOf(news note, old *finding) float64 {
	told := old.clause()
	verdict := news.verdictOn(told)
	namesRival := news.ofSort != nil && (verdict != statement.Unrelated || s.asked.IsOnMatterOf(news.Reading))
	namesValue := news.SharedWords(statement.Read(old.words)) > 0
	switch {
	case namesRival || namesValue || s.hasReplaced(news, old):
		return -longestOdds
	case verdict != statement.Unrelated || news.SharedWords(told) > 0:
		return linkedNewsOdds
	case s.asked.IsOnMatterOf(news.Reading):
		return topicalNewsOdds
	}
	return strayNewsOdds
}

// hasReplaced reports whether the wording of news, or the loss of the old answer's fact, shows that the answer is outdated.
func (s search) hasReplaced(news note, old *finding) bool {
	verdict := news.verdictOn(old.clause())
	isOutdated := verdict == statement.Outdated || verdict == statement.Doubtful && old.isDropped()
	return isOutdated && s.asked.IsOnMatterOf(news.Reading)
}

// clause returns the clause that has the answer.
func (f *finding) clause() statement.Reading { return statement.Read(f.source.clauseLike(f.words)) }

// linkedNews returns the later notes that tell of a change, the most closely linked to an answer first.
func (s search) linkedNews(old *finding) (news []candidate) {
	told := old.clause()
	value := statement.Read(old.words)
	others := filter(s.notes, func(n note) bool { return keyOf(n.Line) != keyOf(old.source.Line) })
	likeness := nearnessTo(old.source.Meaning, others)
	for i, n := range others {
		verdict := n.verdictOn(told)
		namesValue := n.SharedWords(value) > 0
		sharesWord := n.SharedWords(told) > 0
		isNews := n.Time.After(old.source.Time) && (n.IsChange() || verdict != statement.Unrelated || namesValue)
		if !isNews || !namesValue && !sharesWord && !s.asked.MayBeAnsweredBy(n.Reading) {
			continue
		}
		link := n.bearing + pointsPerLikeness*float64(likeness[i])
		if sharesWord {
			link += sharedWordPoints
		}
		if namesValue {
			link += namedValuePoints
		}
		if verdict != statement.Unrelated {
			link += rivalPoints
		}
		if s.hasReplaced(n, old) {
			link += replacementPoints
		}
		if link >= leastLink {
			n.prequel = nil // It may have the old answer.
			news = append(news, candidate{note: n, promise: link})
		}
	}
	slices.SortStableFunc(news, byPromise)
	return news
}

// mayReplace rules out the old answer again, and a day or a number in place of something else.
// Made to find "which part do I sing?" in news of the choir, a small model gives its new day.
func (f *finding) mayReplace(old *finding) bool {
	isOtherSort := statement.Read(f.words).IsDayOrNumber() && !statement.Read(old.words).IsDayOrNumber()
	return f.isTraced && !f.repeats(old) && !isOtherSort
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
