package recall

import (
	"context"

	"omen/agent/internal/statement"
	"omen/internal/i18n"
)

// This file reads one piece of news for a new answer, and rates that answer.

// A change's promise is the logarithm of the model's odds for it, plus a share of its link's points.
const (
	linkShare = 1.0 / 3
	// sameKindPromise is added if both answers are plainly of one kind.
	sameKindPromise = 2
	// otherMatterPromise is added if the news seems to change something else.
	otherMatterPromise = -4
	// Below leastChangeOdds, no link makes up for the model's doubt.
	leastChangeOdds = -1
	// secondTryOdds are the least odds of an answer that the model has given only at a second reading.
	secondTryOdds = 2.5
)

// proposal is an answer that may have replaced the old one. The zero value is for news that has none.
type proposal struct {
	*finding
	odds, promise float64
}

func (p proposal) reaches(needed float64) bool {
	return p.odds >= leastChangeOdds && p.promise >= needed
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
	var earlier []string
	for _, n := range s.notes {
		if n.Time.Before(newer.source.Time) {
			earlier = append(earlier, n.undated)
		}
	}
	return !isTied && news.ChangesOtherPartOf(earlier, old.words)
}
