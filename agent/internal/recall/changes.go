package recall

import (
	"context"
	"slices"

	"omen/agent/internal/statement"
	"omen/internal/i18n"
)

// This file finds out whether later news has changed an answer. Shown two notes alone, a small model
// cannot tell whether one replaces the other. So it is first given the old answer, to pick out a
// new one, and then asked about that very change.

// A change's promise is the logarithm of the model's odds for it, plus a share of its link's points.
const (
	linkShare = 1.0 / 3
	// changePromise is the least promise of a change that is believed.
	changePromise = 5
	// furtherChangePromise is that of a second change to one answer, which is rarer.
	furtherChangePromise = 7
	// sameKindPromise is added if both answers are plainly of one kind.
	sameKindPromise = 2
	// otherMatterPromise is added if the news seems to change something else.
	otherMatterPromise = -4
	// A change of sureChangePromise ends the search.
	sureChangePromise = 8
	// Below leastChangeOdds, no link makes up for the model's doubt.
	leastChangeOdds = -1

	// From strongLink, a message is read a second time if need be, and then needs secondTryOdds.
	strongLink    = 20
	secondTryOdds = 2.5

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
	needed := float64(changePromise)
	for range mostChanges {
		newer, err := s.nextChange(ctx, found, needed)
		if newer == nil {
			return found, err
		}
		found = newer
		needed = furtherChangePromise
	}
	return found, nil
}

// nextChange returns nil if the answer still holds.
func (s search) nextChange(ctx context.Context, old *finding, needed float64) (*finding, error) {
	newer, err := s.likeliestNewAnswer(ctx, old, needed)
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

// proposal is an answer that may have replaced the old one. The zero value is for news that has none.
type proposal struct {
	*finding
	odds, promise float64
}

func (p proposal) reaches(needed float64) bool {
	return p.odds >= leastChangeOdds && p.promise >= needed
}

// likeliestNewAnswer returns nil unless later news has an answer that is believed to replace the old one.
func (s search) likeliestNewAnswer(ctx context.Context, old *finding, needed float64) (*finding, error) {
	var best proposal
	links := s.linkedNews(old)
	for rank, l := range links[:min(len(links), mostNews)] {
		p, err := s.propose(ctx, l, l.news, old)
		if err == nil && !p.reaches(needed) && rank == 0 && l.points >= strongLink {
			p, err = s.proposeFromClause(ctx, l, old)
		}
		if err != nil {
			return nil, err
		}
		if p.reaches(needed) && p.promise >= best.promise {
			best = p
		}
		if best.promise >= sureChangePromise {
			break
		}
	}
	return best.finding, nil
}

// propose has the model pick a new answer out of the linked news, or the part of it that is given, and judge that answer.
func (s search) propose(ctx context.Context, l link, read note, old *finding) (proposal, error) {
	newer, err := s.extractNew(ctx, read, old)
	if err != nil || !newer.isCopied || newer.repeats(old) {
		return proposal{}, err
	}
	newer.source = l.news
	if l.isPlain {
		return proposal{finding: newer, promise: linkShare * plainPoints}, nil
	}
	odds, err := s.weighChange(ctx, old, newer)
	promise := odds + linkShare*l.points
	if s.asked.AreOfOneKind(old.words, newer.words) {
		promise += sameKindPromise
	}
	if s.changesOtherMatter(old, newer) {
		promise += otherMatterPromise
	}
	return proposal{newer, odds, promise}, err
}

// proposeFromClause reads only the clause on the matter. In a longer Japanese message, a small model often picks words of another.
func (s search) proposeFromClause(ctx context.Context, l link, old *finding) (proposal, error) {
	text := l.news.clauseLike(s.question + " " + old.words)
	if len(l.news.clauses) < 2 || !i18n.IsJapanese(text) {
		return proposal{}, nil
	}
	p, err := s.propose(ctx, l, l.news.cutTo(text), old)
	if !l.isPlain && p.odds < secondTryOdds {
		return proposal{}, err
	}
	return p, err
}

// changesOtherMatter reports whether the news of a change has no word of the old answer or the question, and has one of another
// thing that the member has told. A small model takes a new drink at dinner for the new drink after a walk.
func (s search) changesOtherMatter(old, newer *finding) bool {
	news := statement.Read(newer.source.clauseLike(newer.words))
	isTied := newer.source.SharedWords(statement.Read(old.words)) > 0 || s.asked.SharedWords(news) > 0 || s.asked.IsParaphrasedIn(news)
	if isTied || !news.IsChange() {
		return false
	}
	return slices.ContainsFunc(s.notes, func(n note) bool {
		return n.Time.Before(newer.source.Time) && news.ChangesOtherPartOf(n.undated, old.words)
	})
}
