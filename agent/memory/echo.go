package memory

import (
	"cmp"
	"maps"
	"slices"

	"omen/internal/lexicon"
	"omen/store"
)

// A reply's Sources say what it was shown. But a character may pass words on from reply to
// reply, long after their first source has left the prompt. So a reply also records the first
// origins of its rare words, which later replies inherit. Common words would spread without end.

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
	return echoes(text, own, cutLines(lines), m.traceTerm)
}

// traceTerm is the tracer for a reply.
func (m *Memory) traceTerm(line Line, term string) (store.Origin, bool) {
	u, known := m.usage(line.Source.Channel, term)
	switch {
	case !known || line.Source.Person != "" && u.byOthers <= u.limit:
		return line.Source, true
	case u.total == 0: // A persona's own turns of phrase are nobody's secret.
		return line.Source, line.Kind != Replied
	case u.total <= u.limit:
		return line.Source, true
	}
	// A term that one person often uses is traced to that person, not to a message.
	return store.Origin{Channel: line.Source.Channel, Person: u.owner}, u.byOthers <= u.limit
}

// cutLine is a line with its terms.
type cutLine struct {
	Line
	terms lexicon.Terms
}

func cutLines(lines []Line) []cutLine {
	cut := make([]cutLine, len(lines))
	for i, line := range lines {
		cut[i] = cutLine{Line: line, terms: lexicon.TermsOf(line.Text)}
	}
	return cut
}

// usage says how members have used a term.
type usage struct {
	// owner is the member who has used the term most.
	owner           string
	total, byOthers int
	// limit is the most uses that a rare term has.
	limit int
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
				uses[who]++
				if uses[who] > uses[u.owner] {
					u.owner = who
				}
				u.total++
			}
		}
	}
	u.byOthers = u.total - uses[u.owner]
	return u, true
}

// tracer returns the origin of a term of a line, or false if the term betrays nothing.
type tracer func(line Line, term string) (store.Origin, bool)

// echoes asks trace for the origin of each term that the text shares with a line.
func echoes(text, own string, lines []cutLine, trace tracer) []store.Origin {
	if len(lines) == 0 {
		return nil
	}
	said := lexicon.TermsOf(text)
	said.Delete(lexicon.TermsOf(own))
	maps.DeleteFunc(said, func(term string, _ lexicon.Kind) bool { return lexicon.IsPleasantry(term) })
	if len(said) == 0 {
		return nil
	}
	finder := echoFinder{said: said}
	for _, line := range lines {
		finder.traceLine(line, trace)
		for _, inherited := range line.Echoes {
			finder.add(inherited, slices.DeleteFunc(slices.Clone(inherited.Terms), finder.isUnsaid))
		}
	}
	return finder.origins
}

// echoFinder collects the origins of one text's terms.
type echoFinder struct {
	said    lexicon.Terms
	origins []store.Origin
}

func (e *echoFinder) isUnsaid(term string) bool {
	_, said := e.said[term]
	return !said
}

// traceLine adds the terms that the text shares with a line. Each term is traced either
// to the line or to a person.
func (e *echoFinder) traceLine(line cutLine, trace tracer) {
	termsByPerson := map[string][]string{}
	originByPerson := map[string]store.Origin{}
	for term := range line.terms {
		if e.isUnsaid(term) {
			continue
		}
		if origin, ok := trace(line.Line, term); ok {
			termsByPerson[origin.Person] = append(termsByPerson[origin.Person], term)
			originByPerson[origin.Person] = origin
		}
	}
	for _, person := range slices.Sorted(maps.Keys(originByPerson)) {
		e.add(originByPerson[person], termsByPerson[person])
	}
}

// add records an origin, unless its terms are too weak to make an echo.
func (e *echoFinder) add(origin store.Origin, terms []string) {
	if !hasStrongTerm(terms, e.said) && len(terms) < leastWeakTerms {
		return
	}
	i := slices.IndexFunc(e.origins, func(o store.Origin) bool { return isSameOrigin(o, origin) })
	if i >= 0 {
		terms = append(terms, e.origins[i].Terms...)
	} else {
		i = len(e.origins)
		e.origins = append(e.origins, origin)
	}
	e.origins[i].Terms = surestTerms(terms, e.said, maxEchoTerms)
}

// hasStrongTerm reports whether any of the terms is more than a pair of hiragana.
func hasStrongTerm(terms []string, kinds lexicon.Terms) bool {
	return slices.ContainsFunc(terms, func(term string) bool { return kinds[term] != lexicon.HiraganaPair })
}

// surestTerms returns the strongest and longest terms, which are the surest signs of a repetition.
func surestTerms(terms []string, kinds lexicon.Terms, most int) []string {
	weakness := func(term string) int {
		if kinds[term] == lexicon.HiraganaPair {
			return 1
		}
		return 0
	}
	slices.SortFunc(terms, func(a, b string) int {
		return cmp.Or(weakness(a)-weakness(b), len(b)-len(a), cmp.Compare(a, b))
	})
	terms = slices.Compact(terms)
	return terms[:min(len(terms), most)]
}

func isSameOrigin(a, b store.Origin) bool {
	return a.Channel == b.Channel && a.First == b.First && a.Last == b.Last && a.Person == b.Person && a.ID == b.ID
}
