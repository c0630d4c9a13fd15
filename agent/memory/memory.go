// Package memory turns past talk into summaries and facts, and finds the part
// of all three that a message calls to mind.
package memory

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"omen/agent/llm"
	"omen/store"
)

const (
	// cacheBytes caps all channels' indexes together.
	cacheBytes = 256 << 20
	// pageSize bounds what is in memory at once while an index is built.
	pageSize = 2000
)

// Memory searches the store through indexes that it keeps in RAM. It is safe for
// concurrent use.
type Memory struct {
	store store.Store
	// embedder has no Provider when recall goes by words alone.
	embedder         llm.Route
	log              *slog.Logger
	queries, batches breaker

	mu       sync.Mutex
	channels map[string]*channel
	limit    int64
	// meanings has the embeddings of catalogues' entries, by their text.
	meanings map[string]vector
}

// New builds no index until a channel is searched.
func New(s store.Store, embedder llm.Route, log *slog.Logger) *Memory {
	return &Memory{store: s, embedder: embedder, log: log, channels: map[string]*channel{}, limit: cacheBytes, meanings: map[string]vector{}}
}

// channel is one channel's index, and how much of the store it reflects.
type channel struct {
	id    string
	used  time.Time // under Memory.mu
	bytes atomic.Int64

	mu sync.Mutex
	*index
	revision, last, learnt int64
	facts                  []store.Fact
	notes                  map[note]int // to doc numbers
	// Few docs have these, so they stand apart.
	sources  map[int]store.Origin
	echoes   map[int][]store.Origin
	embedded int // docs before this one have been offered to the embedder
}

// note identifies a summary or a fact.
type note struct {
	kind Kind
	seq  int64
}

// Drop lets go of a channel's index at once, rather than at its next use.
func (m *Memory) Drop(id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.channels, id)
}

func (m *Memory) channel(id string) *channel {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := m.channels[id]
	if c == nil {
		c = &channel{id: id}
		m.channels[id] = c
	}
	c.used = time.Now()
	return c
}

// evict drops the indexes that have gone unused the longest.
func (m *Memory) evict() {
	m.mu.Lock()
	defer m.mu.Unlock()
	var total int64
	for _, c := range m.channels {
		total += c.bytes.Load()
	}
	for total > m.limit && len(m.channels) > 1 {
		oldest := slices.MinFunc(slices.Collect(maps.Values(m.channels)), func(a, b *channel) int { return a.used.Compare(b.used) })
		total -= oldest.bytes.Load()
		delete(m.channels, oldest.id)
	}
}

// with runs use on an index that is up to date with the session. Only this
// channel waits while it is built.
func (m *Memory) with(ctx context.Context, session store.Session, use func(*channel)) error {
	c := m.channel(session.Channel)
	c.mu.Lock()
	defer c.mu.Unlock()
	if session.Revision < c.revision { // the caller's is the older
		var err error
		if session, err = m.store.Session(ctx, session.Place); err != nil {
			return err
		}
	}
	if c.index == nil || c.revision != session.Revision {
		c.index, c.revision, c.last, c.learnt, c.embedded, c.facts = newIndex(), session.Revision, 0, 0, 0, nil
		c.notes, c.sources, c.echoes = map[note]int{}, map[int]store.Origin{}, map[int][]store.Origin{}
	}
	if err := cmp.Or(m.addMessages(ctx, c, session), m.addNotes(ctx, c, session)); err != nil {
		return err
	}
	if before := c.bytes.Swap(int64(c.size)); before>>16 != int64(c.size)>>16 || before == 0 {
		m.evict()
	}
	use(c)
	return nil
}

// page is a run of a channel's messages, up to the Seq last.
type page struct {
	messages   []store.Message
	embeddings []store.Embedding
	last       int64
	err        error
}

// readPage starts reading the page after a Seq, or returns nil if there is none.
func (m *Memory) readPage(ctx context.Context, session store.Session, after int64) <-chan page {
	if after >= session.Last {
		return nil
	}
	read := make(chan page, 1)
	go func() {
		p := page{last: min(after+pageSize, session.Last)}
		if p.messages, p.err = m.store.Messages(ctx, session.Channel, after+1, p.last); p.err == nil && m.embedder.Provider != nil {
			p.embeddings, p.err = m.store.Embeddings(ctx, session.Channel, after+1, p.last)
		}
		read <- p
	}()
	return read
}

// addMessages decodes each page while it indexes the one before.
func (m *Memory) addMessages(ctx context.Context, c *channel, session store.Session) error {
	for next := m.readPage(ctx, session, c.last); next != nil; {
		p := <-next
		if p.err != nil {
			return p.err
		}
		next = m.readPage(ctx, session, p.last)
		for _, message := range p.messages {
			// A reply that nothing has followed may still be growing.
			if message.IsReply() && message.Seq == session.Last && session.Conversation != 0 && !message.Time.Before(session.Active) {
				c.last = message.Seq - 1
				return nil
			}
			line := Line{Seq: message.Seq, Who: message.Entity(), Speaker: message.Speaker, Time: message.Time, Text: message.Shown()}
			if message.Corrected || line.Text == "" {
				continue
			}
			if message.IsReply() {
				line.Kind = Replied
			}
			number := c.add(line, message.Conversation)
			if message.Echoes != nil {
				c.echoes[number] = message.Echoes
			}
			i, found := slices.BinarySearchFunc(p.embeddings, message.Seq, func(e store.Embedding, seq int64) int { return cmp.Compare(e.Seq, seq) })
			if found && p.embeddings[i].Model == m.embedder.Model {
				c.setVector(number, p.embeddings[i].Vector)
			}
		}
		c.last = p.last
	}
	return nil
}

func (m *Memory) addNotes(ctx context.Context, c *channel, session store.Session) error {
	if c.learnt >= session.Learnt {
		return nil
	}
	summaries, err := m.store.Summaries(ctx, c.id, 0)
	if err != nil {
		return err
	}
	if c.facts, err = m.store.Facts(ctx, c.id); err != nil {
		return err
	}
	var lines []Line
	for _, s := range summaries {
		lines = append(lines, SummaryLine(c.id, s))
	}
	for _, f := range c.facts {
		lines = append(lines, FactLine(c.id, f))
	}
	for _, number := range c.notes {
		c.docs[number].dead = true
	}
	for _, line := range lines {
		number, known := c.notes[note{line.Kind, line.Seq}]
		if !known {
			number = c.add(line, 0)
			c.notes[note{line.Kind, line.Seq}], c.sources[number], c.echoes[number] = number, line.Source, line.Echoes
		}
		c.docs[number].dead = false
	}
	c.learnt = session.Learnt
	return nil
}

// Recollection is what comes to mind for a message.
type Recollection struct {
	// Facts are those about the entities asked for: the pinned, then the newest.
	Facts []Line
	// Lines are the rest of what bears on the message, the best first.
	Lines []Line
}

// Recall searches the sessions' channels as one. It makes no chat request.
func (m *Memory) Recall(ctx context.Context, sessions []store.Session, q Query) (r Recollection, _ error) {
	type scored struct {
		line  *Line
		score float32
	}
	var found []scored
	embedded := false
	for _, session := range sessions {
		err := m.with(ctx, session, func(c *channel) {
			hidden := map[int64]bool{} // facts that are given anyway, or have expired
			for _, f := range c.facts {
				current, asked := !expired(f, q.Now), slices.Contains(q.About, f.About)
				if hidden[f.ID] = asked || !current; asked && current {
					r.Facts = append(r.Facts, FactLine(c.id, f))
				}
			}
			if !embedded && len(c.vectors) > 0 {
				embedded, q.vector = true, m.meaningOf(ctx, c.index, q)
			}
			hits := c.search(q)
			lines := make([]Line, len(hits))
			for i, h := range hits {
				if lines[i] = c.line(h.doc); lines[i].Kind != Known || !hidden[lines[i].Seq] {
					found = append(found, scored{&lines[i], h.score})
				}
			}
		})
		if err != nil {
			return r, err
		}
	}
	slices.SortStableFunc(found, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	// A question that is often asked must not crowd out its answer.
	type words struct{ who, text string }
	most := min(len(found), maxHits)
	seen := make(map[words]bool, most)
	r.Lines = slices.Grow(r.Lines, most)
	for _, f := range found {
		if said := (words{f.line.Who, f.line.Text}); !seen[said] && len(r.Lines) < most {
			seen[said], r.Lines = true, append(r.Lines, *f.line)
		}
	}
	slices.SortStableFunc(r.Facts, func(a, b Line) int {
		return cmp.Or(cmp.Compare(b.Source.Person, a.Source.Person), b.Time.Compare(a.Time)) // only the pinned have a person
	})
	return r, nil
}

func (c *channel) line(number int) Line {
	d := &c.docs[number]
	source, ok := c.sources[number]
	if !ok {
		source = store.Origin{Channel: c.id, First: d.seq, Last: d.seq}
	}
	s := c.speakers[d.speaker]
	return Line{Kind: d.kind, Seq: d.seq, Who: s.who, Speaker: s.name, Time: d.time, Text: d.text, Source: source, Echoes: c.echoes[number]}
}
