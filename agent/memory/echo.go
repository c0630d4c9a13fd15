package memory

import (
	"cmp"
	"maps"
	"slices"

	"omen/store"
)

// A character who is reminded of something may say it again, in a conversation
// that its owner never joined. Forgetting has to find that too, so each reply
// records which of the lines in its prompt it shares rare words with.

const (
	// A term is rare if at most this many of members' messages have it, and one
	// more for each rareEvery.
	rareUses  = 3
	rareEvery = 500
	// Hiragana pairs are mostly grammar, so only several make an echo.
	leastWeakTerms = 4
	maxEchoTerms   = 16
)

// Echoes returns the origins of what a text repeats from the lines. Words that
// are also in own, which the text had in front of it anyway, do not count.
func (m *Memory) Echoes(text, own string, lines []Line) []store.Origin {
	return echoes(text, own, lines, func(line Line, term string) bool {
		uses, limit, known := m.uses(line.Source.Channel, term)
		// A persona's own turns of phrase are nobody's secret.
		return !known || uses <= limit && (uses > 0 || line.Kind != Replied)
	})
}

// uses counts members' messages that have a term, up to just past the limit.
func (m *Memory) uses(id, term string) (uses, limit int, known bool) {
	m.mu.Lock()
	c := m.channels[id]
	m.mu.Unlock()
	if c == nil {
		return 0, 0, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.index == nil {
		return 0, 0, false
	}
	limit = rareUses + len(c.docs)/rareEvery
	if number, ok := c.terms[term]; ok {
		for _, p := range c.postings[number] {
			if c.docs[p.doc()].kind == Said {
				if uses++; uses > limit {
					break
				}
			}
		}
	}
	return uses, limit, true
}

func echoes(text, own string, lines []Line, rare func(Line, string) bool) (origins []store.Origin) {
	if len(lines) == 0 {
		return nil
	}
	said, excused := termsOf(text), termsOf(own)
	maps.DeleteFunc(said, func(term string, _ termKind) bool {
		_, ok := excused[term]
		return ok || pleasantStems()[term]
	})
	add := func(origin store.Origin, terms []string) {
		i := slices.IndexFunc(origins, func(o store.Origin) bool {
			return o.Channel == origin.Channel && o.First == origin.First && o.Last == origin.Last && o.Person == origin.Person && o.ID == origin.ID
		})
		if i >= 0 {
			terms = append(terms, origins[i].Terms...)
		} else {
			i, origins = len(origins), append(origins, origin)
		}
		// The words and longer terms are the surest signs.
		slices.SortFunc(terms, func(a, b string) int {
			return cmp.Or(cmp.Compare(said[a]/hiraganaPair, said[b]/hiraganaPair), len(b)-len(a), cmp.Compare(a, b))
		})
		terms = slices.Compact(terms)
		origins[i].Terms = terms[:min(len(terms), maxEchoTerms)]
	}
	telling := func(terms []string) bool {
		return len(terms) >= leastWeakTerms || slices.ContainsFunc(terms, func(term string) bool { return said[term] != hiraganaPair })
	}
	unsaid := func(term string) bool { _, ok := said[term]; return !ok }

	for _, line := range lines {
		if len(said) == 0 {
			break
		}
		if line.Source.Channel != "" {
			shared := slices.DeleteFunc(slices.Collect(maps.Keys(termsOf(line.Text))), func(term string) bool { return unsaid(term) || !rare(line, term) })
			if telling(shared) {
				add(line.Source, shared)
			}
		}
		for _, inherited := range line.Echoes {
			if shared := slices.DeleteFunc(slices.Clone(inherited.Terms), unsaid); telling(shared) {
				add(inherited, shared)
			}
		}
	}
	return origins
}
