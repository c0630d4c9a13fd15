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
	return echoes(text, own, lines, func(line Line, term string) (store.Origin, bool) {
		u, known := m.usage(line.Source.Channel, term)
		switch {
		case !known || line.Source.Person != "" && u.byOthers <= u.limit:
			return line.Source, true
		case u.total == 0: // a persona's own turns of phrase are nobody's secret
			return line.Source, line.Kind != Replied
		case u.total <= u.limit:
			return line.Source, true
		}
		// What one person often says is theirs, though no one message's.
		return store.Origin{Channel: line.Source.Channel, Person: u.owner}, u.byOthers <= u.limit
	})
}

// usage says how members have used a term.
type usage struct {
	owner           string // who has used it most
	total, byOthers int
	limit           int // the most uses that are rare
}

func (m *Memory) usage(id, term string) (u usage, known bool) {
	m.mu.Lock()
	c := m.channels[id]
	m.mu.Unlock()
	if c == nil {
		return u, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.index == nil {
		return u, false
	}
	u.limit = rareUses + len(c.docs)/rareEvery
	uses := map[string]int{}
	if number, ok := c.lookup(term); ok {
		for _, p := range c.postings[number] {
			if d := &c.docs[p.doc()]; d.kind == Said {
				who := c.speakers[d.speaker].who
				if uses[who]++; uses[who] > uses[u.owner] {
					u.owner = who
				}
				u.total++
			}
		}
	}
	u.byOthers = u.total - uses[u.owner]
	return u, true
}

// echoes asks trace for the origin of each term that the text shares with a line.
func echoes(text, own string, lines []Line, trace func(Line, string) (store.Origin, bool)) (origins []store.Origin) {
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
		// A term is traced either to the line or to a person.
		byPerson, traced := map[string][]string{}, map[string]store.Origin{}
		for term := range termsOf(line.Text) {
			if unsaid(term) {
				continue
			}
			if origin, ok := trace(line, term); ok {
				byPerson[origin.Person], traced[origin.Person] = append(byPerson[origin.Person], term), origin
			}
		}
		for _, person := range slices.Sorted(maps.Keys(traced)) {
			if telling(byPerson[person]) {
				add(traced[person], byPerson[person])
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
