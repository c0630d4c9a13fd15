package recall

import (
	"context"
	"slices"

	"omen/agent/internal/statement"
	"omen/internal/i18n"
)

// This file finds out whether later news has changed an answer. A small model cannot tell whether
// one note replaces another, and of two it prefers the one that is worded like the question. So it
// weighs the news alone, and Omen adds points for what links that news to the old answer.

const (
	// newsPromise is the least that a link's points must make with the odds, for the news to give the answer.
	// A small model's odds are less sound in Japanese.
	newsPromise, japaneseNewsPromise = 1, 2.5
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
		newer, err := s.newAnswerIn(ctx, c.note, old)
		if err != nil {
			return nil, err
		}
		if newer != nil {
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

// newAnswerIn returns nil unless the news has an answer that may replace the old one.
func (s search) newAnswerIn(ctx context.Context, news note, old *finding) (*finding, error) {
	newer, err := s.extract(ctx, news)
	if err != nil || newer.mayReplace(old) {
		return newer, err
	}
	if !news.IsChange() || !newer.repeats(old) {
		return nil, nil
	}
	// A small model picks the old answer out of "done with Emma, on to Kim", so the text after the old answer is read again.
	rest, hasRest := news.after(old.words)
	if !hasRest {
		return nil, nil
	}
	odds, err := s.weigh(ctx, rest)
	if err != nil || odds < topicalNewsOdds {
		return nil, err
	}
	newer, err = s.extract(ctx, rest)
	if err != nil || !newer.isCopied || !newer.mayReplace(old) {
		return nil, err
	}
	newer.source = news
	return newer, nil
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

// mayReplace rules out the old answer again, and a day or a number in place of something else.
// Made to find "which part do I sing?" in news of the choir, a small model gives its new day.
func (f *finding) mayReplace(old *finding) bool {
	isOtherSort := statement.Read(f.words).IsDayOrNumber() && !statement.Read(old.words).IsDayOrNumber()
	return f.isTraced && !f.repeats(old) && !isOtherSort
}
