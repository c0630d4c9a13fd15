package recall

import (
	"context"
	"slices"

	"omen/agent/internal/statement"
	"omen/internal/i18n"
)

// This file has the model read a chosen note, and decides how far its answer can be trusted.

const (
	// Below fairJapanesePromise, a Japanese answer is wrong more often than right.
	fairJapanesePromise = 0.5
	// A Japanese note whose wording has no sign of the answer needs leastOddsWithoutSign.
	leastOddsWithoutSign = -1
	// Any note on a relation bears on any question about them, so it must also have these odds.
	leastRelationOdds = -2.5
	// Below leastSortOdds, a thing of the right sort is given only with the rest of its note.
	leastSortOdds = -7
)

// answerIn returns the latest form of the answer that a candidate gives, or nil.
func (s search) answerIn(ctx context.Context, c candidate) (*finding, error) {
	// Such a note names the relation who is asked about, and seems to have nothing more to do with the question.
	isMereMention := s.asked.IsOfRelationIn(c.Reading) && c.odds < leastRelationOdds && c.ofSort == nil
	if isMereMention && !s.mayHideName(c.note) {
		return nil, nil
	}
	found, err := s.extractOnMatter(ctx, c.note)
	if err != nil {
		return nil, err
	}
	switch {
	case found.isCopied && s.asked.IsIntroducedAs(found.words, c.Text):
		found.mayBeWrongWords = found.mayBeWrongWords || isMereMention // 「孫の写真」 is worded just as 「孫の颯太」 is.
	case isMereMention, found.isCopied && s.asked.IsOthersName(found.words, c.Text):
		return nil, nil
	case s.asked.AsksRelationsName() && s.asked.IsSelfIntroduction(found.words, c.Text):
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

// extractOnMatter reads one clause of a Japanese note again, if that clause restates the question and the model's answer
// is from a clause that has none of its words.
func (s search) extractOnMatter(ctx context.Context, n note) (*finding, error) {
	found, err := s.extract(ctx, n)
	if err != nil || !i18n.IsJapanese(n.Text) {
		return found, err
	}
	from := statement.Read(n.clauseLike(found.words))
	isFromFittingClause := s.asked.SharedWords(from) > 0 || s.asked.IsParaphrasedIn(from) || s.asked.Sort.IsNamedIn(found.words)
	i := slices.IndexFunc(n.clauses, func(c clause) bool { return s.asked.IsParaphrasedIn(c.Reading) })
	if isFromFittingClause || s.asked.AsksName() && found.isCopied || i < 0 {
		return found, nil
	}
	again, err := s.extract(ctx, n.cutTo(n.clauses[i].Text))
	if err != nil || !again.isCopied || pointingWord.MatchString(again.words) || s.asked.WantsMoreThan(again.words) {
		return found, err
	}
	again.source = n
	return again, nil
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
