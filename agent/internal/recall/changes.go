package recall

import (
	"cmp"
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
func (s search) weighNews(ctx context.Context, old *finding) (news []candidate, _ error) {
	links := s.linkedNews(old)
	for _, l := range links[:min(len(links), fewNotes)] {
		odds, err := s.weigh(ctx, l.news)
		if err != nil {
			return nil, err
		}
		if odds >= l.leastOdds() {
			news = append(news, candidate{note: l.news, odds: odds, promise: l.points + odds})
		}
	}
	slices.SortStableFunc(news, byPromise)
	return news, nil
}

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
	case l.isRival || l.sharesWord:
		return linkedNewsOdds
	case l.isOnMatter:
		return topicalNewsOdds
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
		isNews := n.Time.After(old.source.Time) && (n.IsChange() || l.isRival || l.namesValue)
		if !isNews || !l.namesValue && !l.sharesWord && !s.asked.MayBeAnsweredBy(n.Reading) {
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
