package recall

import (
	"slices"

	"omen/agent/internal/statement"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file chooses a note to quote when the model has picked out no answer. A small model often
// misses one that is told in passing, which the member will see at once. Such a quotation is a hint.

const (
	// hintPromise is the least promise of a hint.
	hintPromise = -6.5
	// relationHintOdds are the least odds of a hint that has only a relation in common with the question.
	relationHintOdds = -5.5
)

// painful matches the commonest words for what nobody wants recited as a mere hint.
var painful = lazyregexp.New(`\b(?:died|dying|death|passed away|funeral|cancer|abus\w+|assault\w*|(?:hit|hits|beat|beats|hurt) me|divorc\w+|cheat(?:ed|ing) on|suicid\w+|miscarr\w+|overdos\w+)\b|` +
	`亡くな|死ん|葬式|葬儀|癌|がん[でにがの]|虐待|暴力|殴[らっ]|いじめ|離婚|浮気|不倫|自殺|流産`)

func (n note) isPainful() bool { return painful.MatchString(lexicon.Normalize(n.Text)) }

// hintAmong returns the best of the candidates as a hint, or nil if it has little to do with the question.
func (s search) hintAmong(candidates []candidate) *finding {
	best := candidates[0]
	isOfRelation := s.asked.IsOfRelationIn(best.Reading)
	isAversion := s.asked.AsksAversion() && best.HasAversion()
	isRelated := s.asked.SharedWords(best.Reading) > 0 || isAversion || isOfRelation && (best.odds >= relationHintOdds || s.mayHideName(best.note))
	// A note stands out only by chance if it alone names the relation, or lacks the sort that is asked for.
	leads := len(candidates) > 1 && best.promise-candidates[1].promise >= clearLead
	standsOut := leads && !isOfRelation && len(s.asked.Sort) == 0
	isWorthQuoting := best.ofSort != nil || best.promise >= hintPromise && (isRelated || standsOut)
	if !isWorthQuoting {
		return nil
	}
	hint := s.quoting(best.note)
	hint.mayBeWrongNote = true
	return hint
}

// quoting returns a finding that has a whole note, or the latest news that may have changed it.
func (s search) quoting(n note) *finding {
	found := &finding{source: n, mayBeWrongWords: true}
	for _, other := range s.notes {
		if other.Time.After(found.source.Time) && s.mayChange(other, n) {
			found.source = other
			found.mayBeWrongNote = true
		}
	}
	// The words choose the clause of a note that is too long to quote.
	found.words = found.source.clauseLike(s.question)
	if found.source.ofSort != nil {
		found.words = found.source.ofSort[0].Text
	}
	return found
}

// mayChange reports whether news on the question's matter is worded as though it outdates part of a note.
func (s search) mayChange(news, old note) bool {
	isOnMatter := s.asked.IsOnMatterOf(news.Reading) || s.asked.IsOfRelationIn(news.Reading)
	isChanged := func(c clause) bool { return news.verdictOn(c.Reading) != statement.Unrelated }
	return isOnMatter && news.fit == statement.Close && !s.asked.IsOfPast() && slices.ContainsFunc(old.clauses, isChanged)
}
