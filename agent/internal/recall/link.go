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
	// rivalPoints are for news that is worded as though it may outdate the answer.
	rivalPoints = 2.5
	// droppedPoints are added to those if the answer is no longer among the facts.
	droppedPoints = 4
	// plainPoints put first the news that plainly outdates the answer.
	plainPoints = 50
	// pointsPerLikeness are for each standard deviation of nearness in meaning to the old note.
	pointsPerLikeness = 1

	// leastLink is the least that the points must make for the model to be asked at all.
	leastLink = 2.5
)

// link says how closely a later note is tied to an old answer.
type link struct {
	news   note
	points float64
	// isPlain is set if the wording alone shows the change, as "I moved to Osaka" does for a home.
	isPlain bool
}

// linkedNews returns the later notes that may change an answer, the most closely linked first. They
// need no word for a change, as people tell of one in more ways than any list has.
func (s search) linkedNews(old *finding) (links []link) {
	told := statement.Read(old.source.clauseLike(old.words))
	value := statement.Read(old.words)
	others := filter(s.notes, func(n note) bool { return keyOf(n.Line) != keyOf(old.source.Line) })
	likeness := nearnessTo(old.source.Meaning, others)
	for i, n := range others {
		if !n.Time.After(old.source.Time) {
			continue
		}
		l, isLinked := s.linkByWording(n, old, told, value)
		l.points += n.bearing + pointsPerLikeness*float64(likeness[i])
		if isLinked && l.points >= leastLink {
			links = append(links, l)
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.points, a.points) })
	return links
}

// linkByWording reports false if the news neither fits the question nor shares a word with the old answer or its clause.
// told and value are that clause and that answer, read once for all the news.
func (s search) linkByWording(news note, old *finding, told, value statement.Reading) (l link, isLinked bool) {
	namesValue := news.SharedWords(value) > 0
	sharesWord := news.SharedWords(told) > 0
	isOnMatter := s.asked.IsOnMatterOf(news.Reading)
	verdict := news.verdictOn(told)

	l = link{news: news, isPlain: verdict == statement.Outdated && isOnMatter}
	l.news.prequel = nil // It may have the old answer.
	if namesValue {
		l.points += namedValuePoints
	}
	// The note's bearing has points for a paraphrase, which says nothing more once the old answer itself is named.
	if namesValue && s.asked.IsParaphrasedIn(news.Reading) {
		l.points -= paraphrasePoints
	}
	if sharesWord {
		l.points += sharedWordPoints
	}
	if news.IsChange() {
		l.points += changeWordPoints
	}
	switch {
	case l.isPlain:
		l.points += plainPoints
	case verdict == statement.Doubtful && isOnMatter && old.isDropped():
		l.points += rivalPoints + droppedPoints
	case verdict != statement.Unrelated:
		l.points += rivalPoints
	}
	mayAnswer := news.fit == statement.Close || news.fit == statement.Loose && isOnMatter && !news.IsOfSelfAlone()
	return l, namesValue || (sharesWord || mayAnswer) && !s.isOnlyAnother(news)
}

// isOnlyAnother reports whether news gives one more thing of the right kind, and no replacement. A small model
// takes a pet's name for the son's new one, and any later town for the new home.
func (s search) isOnlyAnother(news note) bool {
	switch {
	case news.IsReminiscence(), s.asked.NamesRelation() && news.fit != statement.Close && !news.IsChange():
		return true
	case s.asked.AsksRelationsName():
		introducesAnew := slices.ContainsFunc(news.clauses, func(c clause) bool { return s.asked.AsksNameIn(c.Reading) })
		return !news.IsChange() && !introducesAnew
	case s.asked.AsksName() && !s.asked.AsksOwnName():
		return !news.IsChange() && !s.asked.Touches(news.Reading)
	case s.asked.AsksAversion():
		return !news.HasAversion()
	}
	isAside := s.asked.IsBesideThePoint(news.Reading) || news.isSequel
	changesMatter := news.IsChange() && s.asked.IsOnMatterOf(news.Reading)
	return s.asked.AsksJobOrHome() && news.ofSort != nil && isAside && !changesMatter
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
