package memory

import (
	"cmp"
	"slices"

	"omen/agent/internal/statement"
	"omen/store"
)

// This file chooses among the facts about someone.

// maxFactsRecalled is how many facts about one person or persona a message calls to mind.
const maxFactsRecalled = 60

// factReading is what a fact is about. It is kept with the index, as reading is slow.
type factReading struct {
	statement.Reading
	// source is the doc of the message in which the fact was told, or -1. Its vector stands in for the fact's.
	source int
}

// factsFor returns the current facts about the query's entities, each with its Relevance. It also returns
// the ids of the facts that a search must leave out, as they are dealt with here or have expired.
func (c *channel) factsFor(q Query, asked func() statement.Reading, near nearness) (facts []Line, hidden map[int64]bool) {
	hidden = map[int64]bool{}
	for _, f := range c.facts {
		isCurrent := !expired(f, q.Now)
		isAsked := slices.Contains(q.About, f.About)
		hidden[f.ID] = isAsked || !isCurrent || f.About == store.RoomEntity
		if isAsked && isCurrent {
			reading := c.readingOf(f)
			line := FactLine(c.id, f)
			line.Relevance = c.relevance(reading, asked(), near)
			line.Meaning = c.vectors.meaningOf(reading.source)
			if line.IsOwnWords() && reading.source >= 0 {
				line.Message = c.docs[reading.source].text
			}
			facts = append(facts, line)
		}
	}
	raiseSiblings(facts)
	return facts, hidden
}

// raiseSiblings passes relevance on among the facts of one message, as each may explain the others.
func raiseSiblings(facts []Line) {
	best := map[int64]float32{}
	for _, fact := range facts {
		if fact.IsOwnWords() {
			best[fact.Source.First] = max(best[fact.Source.First], fact.Relevance)
		}
	}
	for i, fact := range facts {
		if fact.IsOwnWords() {
			facts[i].Relevance = max(fact.Relevance, siblingShare*best[fact.Source.First])
		}
	}
}

func (c *channel) relevance(fact factReading, asked statement.Reading, near nearness) float32 {
	score := topicWeight * asked.Affinity(fact.Reading)
	for term, kind := range asked.Terms {
		if _, isShared := fact.Terms[term]; !isShared {
			continue
		}
		if id, isKnown := c.lookup(term); isKnown {
			score += kind.Weight() * c.idf(id)
		} else { // The index has no whole words in hiragana.
			score += topicWeight
		}
	}
	if fact.source >= 0 {
		score += near.trust * factMeaningWeight * max(near.of(fact.source)-factMeaningFrom, 0)
	}
	return score
}

func (c *channel) readingOf(f store.Fact) factReading {
	reading, isRead := c.readings[f.ID]
	if !isRead {
		reading.Reading = statement.Read(f.Text)
		reading.source = c.sourceOf(f, reading.Reading)
		c.readings[f.ID] = reading
		c.size += readingBytes
	} else if reading.source >= 0 && c.docs[reading.source].deleted { // A revision has renumbered the message, or erased it.
		reading.source = c.sourceOf(f, reading.Reading)
		c.readings[f.ID] = reading
	}
	return reading
}

// sourceOf returns the doc of the subject's message that has the most of a fact's terms, or -1.
func (c *channel) sourceOf(f store.Fact, reading statement.Reading) int {
	shared := map[int]int{}
	for term := range reading.Terms {
		id, isKnown := c.lookup(term)
		if !isKnown {
			continue
		}
		for _, p := range c.postings[id] {
			d := &c.docs[p.doc()]
			if d.kind <= Replied && f.First <= d.seq && d.seq <= f.Last && c.speakers[d.speaker].who == f.About {
				shared[p.doc()]++
			}
		}
	}
	best := -1
	for number, count := range shared {
		if count > shared[best] || count == shared[best] && number > best {
			best = number
		}
	}
	return best
}

// mostRelevant orders facts as a Recollection has them, and keeps the first about each entity.
func mostRelevant(facts []Line) []Line {
	slices.SortStableFunc(facts, func(a, b Line) int {
		if a.IsPinned() != b.IsPinned() {
			return cmp.Compare(b.Source.Person, a.Source.Person) // Only a pinned fact's source has a person.
		}
		return cmp.Or(cmp.Compare(b.Relevance, a.Relevance), b.Time.Compare(a.Time))
	})
	counts := map[string]int{}
	return slices.DeleteFunc(facts, func(fact Line) bool {
		counts[fact.Who]++
		return counts[fact.Who] > maxFactsRecalled
	})
}
