package memory

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// Entry is something to be found by a description.
type Entry struct {
	// Heading counts for more than Text.
	Heading, Text string
}

// Catalogue finds entries by words, and by meaning if there is a model for that.
// It is safe for concurrent use.
type Catalogue struct {
	memory *Memory
	texts  []string

	mu    sync.Mutex
	index *index
}

// Match is an entry, by its number.
type Match struct {
	Entry int
	// Clear marks a first match that stands well above the rest.
	Clear bool
}

const (
	clearMargin = 1.15
	// clearShare is how much of the weight of a request's words a match must have.
	clearShare = 0.45
	// clearMeaning is how many standard deviations mark a match with no word in common.
	clearMeaning = 2.5
	maxMeanings  = 20000
)

// seekingWords are how people ask for a character, and say nothing of which character.
var seekingWords = lazyregexp.New(`\b(?:some|any)(?:one|body)\b|\b(?:persona?|characters?|user|member|advice|ask|tell|who|someone|please|knows?|knowledge|studies|loves|interested|talk|chat|speak|wants?|needs?|help|like|expert|good|switch|looking|find|get)\b|` +
	`アドバイス|知っている|詳しい|くわしい|得意|好きな|話したい|話せる|聞きたい|相談|知りたい|できる|くれる|ほしい|したい|キャラ(?:クター)?|(?:人|方|ひと)(?:と|に|は|が|を|$)|いますか|いる|お願い`)

// NewCatalogue indexes the entries. Their embeddings are made at the first search.
func (m *Memory) NewCatalogue(entries []Entry) *Catalogue {
	c := &Catalogue{memory: m, index: newIndex()}
	for i, e := range entries {
		c.index.add(Line{Text: e.Heading + "\n" + e.Heading + "\n" + e.Text}, int64(i))
		c.texts = append(c.texts, clip.To(e.Heading+"\n"+e.Text, embedLength))
	}
	return c
}

// Search returns the best few entries, and goes by words alone if the embeddings take longer
// than patience. A match that is clear by words stays so, unless meaning prefers another.
func (c *Catalogue) Search(ctx context.Context, query string, most int, patience time.Duration) []Match {
	byWords := c.rank(query, vector{})
	matches := c.rank(query, c.embed(ctx, query, patience))
	if len(byWords) > 0 && byWords[0].Clear && matches[0].Entry == byWords[0].Entry {
		matches[0].Clear = true
	}
	return matches[:min(len(matches), most)]
}

func (c *Catalogue) rank(query string, meaning vector) (matches []Match) {
	c.mu.Lock()
	defer c.mu.Unlock()
	x := c.index
	if len(x.docs) == 0 {
		return nil
	}
	scores := make([]float32, len(x.docs))
	words := seekingWords.ReplaceAllString(askingWords.ReplaceAllString(lexicon.Normalize(query), " "), " ")
	x.scoreDocs(scores, sorted(x.queryTerms(words)), 1)
	// One word of a long request is no ground for a switch.
	sure := slices.Max(scores) >= clearShare*x.weightOf(words)
	near := x.nearnessTo(meaning, i18n.IsJapanese(query))
	near.raise(scores, 2*max(slices.Max(scores), leastBest))
	sure = sure || near.nearest >= clearMeaning
	for i, score := range scores {
		if score > 0 {
			matches = append(matches, Match{Entry: i})
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(scores[b.Entry], scores[a.Entry]) })
	if len(matches) > 0 {
		leads := len(matches) == 1 || scores[matches[0].Entry] >= clearMargin*scores[matches[1].Entry]
		matches[0].Clear = sure && leads
	}
	return matches
}

// weightOf adds up the weights of a text's terms. Terms that no doc has count too.
func (x *index) weightOf(text string) float32 {
	var weight float32
	for term, kind := range lexicon.TermsOf(text) {
		having := 1
		if id, known := x.lookup(term); known {
			having = len(x.postings[id])
		}
		if kind != lexicon.HiraganaPair {
			weight += kind.Weight() * idf(having, len(x.docs))
		}
	}
	return weight
}

// embed gives the entries their vectors, and returns the query's vector. It keeps each
// batch as it arrives, so a search that runs out of patience leaves less for the next.
func (c *Catalogue) embed(ctx context.Context, query string, patience time.Duration) vector {
	m := c.memory
	if m.embedder.Provider == nil || m.queries.resting() {
		return vector{}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	m.mu.Lock()
	if len(m.meanings) > maxMeanings {
		clear(m.meanings)
	}
	missing := slices.DeleteFunc(slices.Clone(c.texts), func(text string) bool { return m.meanings[text].bytes != nil })
	m.mu.Unlock()
	var newest vector // The query is embedded last.
	for batch := range slices.Chunk(append(missing, clip.To(query, embedLength)), embedBatch) {
		vectors, err := m.embedEach(ctx, batch)
		if err != nil {
			return vector{}
		}
		m.mu.Lock()
		for i, text := range batch {
			newest = newVector(quantize(vectors[i]))
			if slices.Contains(missing, text) {
				m.meanings[text] = newest
			}
		}
		m.mu.Unlock()
	}
	vectors := make([]vector, len(c.texts))
	m.mu.Lock()
	for i, text := range c.texts {
		vectors[i] = m.meanings[text]
	}
	m.mu.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, v := range vectors {
		if v.bytes != nil && !c.index.vectors.has(i) {
			c.index.setVector(i, v.bytes)
		}
	}
	return newest
}
