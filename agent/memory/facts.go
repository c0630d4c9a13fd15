package memory

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"omen/internal/lexicon"
	"omen/store"
)

// Limits for each person or persona in a channel, and for the room.
const (
	// maxFacts holds a year in which someone tells something new on most days.
	maxFacts     = 500
	maxRoomFacts = 50
	// MaxPinned is how many of the facts people may have written.
	MaxPinned = 10
	// MaxFactLength is in characters.
	MaxFactLength = 200
)

func expired(f store.Fact, now time.Time) bool { return !f.Expires.IsZero() && !f.Expires.After(now) }

// Current returns the facts that have not expired.
func Current(facts []store.Fact, now time.Time) []store.Fact {
	return slices.DeleteFunc(slices.Clone(facts), func(f store.Fact) bool { return expired(f, now) })
}

// gist returns the terms that carry a text's content, less the terms of a name.
func gist(text, name string) lexicon.Terms {
	terms := lexicon.TermsOf(text)
	terms.Delete(lexicon.TermsOf(name))
	strong := maps.Clone(terms)
	maps.DeleteFunc(strong, func(_ string, kind lexicon.Kind) bool { return kind == lexicon.HiraganaPair })
	if len(strong) > 0 {
		return strong
	}
	return terms
}

// mergeFacts decides what the new facts about people and about the room change.
func (d *digester) mergeFacts(learnt []newFact, ofRoom []store.Fact, now time.Time, outdates judge) store.FactChanges {
	facts := Current(d.Known, now)
	for _, fact := range ofRoom[:min(len(ofRoom), maxNewFacts)] {
		facts = withRoomFact(facts, fact)
	}
	readings := readings{}
	for _, fact := range learnt {
		facts = fact.addTo(facts, readings, outdates)
	}

	isKept := map[int64]bool{}
	for _, fact := range facts {
		isKept[fact.ID] = true
	}
	var changes store.FactChanges
	for _, old := range d.Known {
		if !isKept[old.ID] {
			changes.Drop = append(changes.Drop, old.ID)
		}
	}
	changes.Add = slices.DeleteFunc(facts, func(f store.Fact) bool { return f.ID != 0 })
	return changes
}

// bounded drops an entity's least valuable facts past the limit: the passing
// before the lasting, the old before the new, and never a pinned fact.
func bounded(facts []store.Fact, about string, limit int) []store.Fact {
	var own []int
	for i, f := range facts {
		if f.About == about {
			own = append(own, i)
		}
	}
	worth := func(i int) int {
		switch {
		case facts[i].Pinned:
			return 2
		case facts[i].Expires.IsZero() || facts[i].ID == 0: // A fact with no ID has just been learnt.
			return 1
		}
		return 0
	}
	slices.SortStableFunc(own, func(a, b int) int { return cmp.Or(worth(a)-worth(b), facts[a].Time.Compare(facts[b].Time)) })
	surplus := own[:max(len(own)-limit, 0)]
	slices.Sort(surplus)
	for _, i := range slices.Backward(surplus) {
		facts = slices.Delete(facts, i, i+1)
	}
	return facts
}

// Retract returns the correction that removes a fact, and takes what says the
// same out of recall: the subject's lines, replies, and sentences of summaries.
func Retract(f store.Fact, messages []store.Message, summaries []store.Summary) store.Correction {
	c := store.Correction{Facts: store.FactChanges{Drop: []int64{f.ID}}}
	terms := gist(f.Text, f.Name)
	// Where the fact came from, less likeness is needed.
	repeats := func(text string, first, last int64) bool {
		n := terms.Shared(lexicon.TermsOf(text))
		if last >= f.First && first <= f.Last {
			return n > 0 && 3*n >= len(terms)
		}
		return 2*n > len(terms)
	}
	for _, m := range messages {
		isReplyOrSubjects := m.IsReply() || m.Entity() == tellerOf(f)
		// A fact that was cut from one message may be unlike it, once its dates are written out.
		isSource := !f.Pinned && m.Seq == f.First && m.Seq == f.Last
		if isReplyOrSubjects && !m.Corrected && (isSource || repeats(m.Said(), m.Seq, m.Seq)) {
			c.Corrected = append(c.Corrected, m.Seq)
		}
	}
	for _, s := range summaries {
		tookPart := func(person string) bool { return slices.Contains(s.People, person) }
		if !tookPart(f.About) && !slices.ContainsFunc(f.People, tookPart) {
			continue
		}
		all := sentencesOf(s.Text)
		kept := slices.DeleteFunc(slices.Clone(all), func(sentence string) bool { return repeats(sentence, s.First, s.Last) })
		if len(kept) < len(all) {
			s.Text = strings.TrimSpace(strings.Join(kept, ""))
			c.Summaries = append(c.Summaries, s)
		}
	}
	return c
}
