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
	// evictionStep is how many bytes an index grows between checks of that cap.
	evictionStep = 64 << 10
	// pageSize bounds what is in memory at once while an index is built.
	pageSize = 2000
)

// Memory searches the store through indexes that it keeps in RAM. It is safe for
// concurrent use.
type Memory struct {
	store store.Store
	// embedder has no Provider when recall goes by words alone.
	embedder llm.Route
	log      *slog.Logger
	// queries and batches rest the embedder after a failure, each for its own kind of request.
	queries, batches breaker

	mu       sync.Mutex
	channels map[string]*channel
	// limit is the most bytes that the indexes may take together.
	limit int64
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
	used  time.Time // Memory.mu guards this field.
	bytes atomic.Int64

	mu sync.Mutex
	*index
	// revision and learnt are the session's, as of the last update.
	revision, learnt int64
	// last is the Seq of the last message that has been indexed.
	last  int64
	facts []store.Fact
	// readings are kept by the fact's id.
	readings map[int64]factReading
	// notes has the doc number of each summary and fact.
	notes map[note]int
	// sources and echoes are kept by doc number, as few docs have them.
	sources map[int]store.Origin
	echoes  map[int][]store.Origin
	// embedded is how many docs have been offered to the embedder.
	embedded int
}

// reset empties the index, to be built again from a revision of the store.
func (c *channel) reset(revision int64) {
	c.index = newIndex()
	c.revision = revision
	c.learnt = 0
	c.last = 0
	c.facts = nil
	c.readings = map[int64]factReading{}
	c.notes = map[note]int{}
	c.sources = map[int]store.Origin{}
	c.echoes = map[int][]store.Origin{}
	c.embedded = 0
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

// withIndex runs use on an index that is up to date with the session. Only this
// channel waits while the index is built.
func (m *Memory) withIndex(ctx context.Context, session store.Session, use func(*channel)) error {
	c := m.channel(session.Channel)
	c.mu.Lock()
	defer c.mu.Unlock()
	if session.Revision < c.revision { // The caller's session is older than the index.
		current, err := m.store.Session(ctx, session.Place)
		if err != nil {
			return err
		}
		session = current
	}
	if c.index == nil || c.revision != session.Revision && !c.rewind(session) {
		c.reset(session.Revision)
	}
	if err := cmp.Or(m.addMessages(ctx, c, session), m.addNotes(ctx, c, session)); err != nil {
		return err
	}
	size := int64(c.size)
	before := c.bytes.Swap(size)
	if before == 0 || before/evictionStep != size/evictionStep {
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
		p.messages, p.err = m.store.Messages(ctx, session.Channel, after+1, p.last)
		if p.err == nil && m.embedder.Provider != nil {
			p.embeddings, p.err = m.store.Embeddings(ctx, session.Channel, after+1, p.last)
		}
		read <- p
	}()
	return read
}

// addMessages decodes each page while it indexes the page before.
func (m *Memory) addMessages(ctx context.Context, c *channel, session store.Session) error {
	next := m.readPage(ctx, session, c.last)
	for next != nil {
		p := <-next
		if p.err != nil {
			return p.err
		}
		next = m.readPage(ctx, session, p.last)
		for i := range p.messages {
			message := &p.messages[i]
			if mayStillGrow(message, &session) {
				c.last = message.Seq - 1
				return nil
			}
			m.addMessage(c, message, p.embeddings)
		}
		c.last = p.last
	}
	return nil
}

// mayStillGrow reports whether a message is a reply that nothing has followed, in a
// conversation that goes on.
func mayStillGrow(message *store.Message, session *store.Session) bool {
	isLastReply := message.Seq == session.Last && message.IsReply()
	return isLastReply && session.Conversation != 0 && !message.Time.Before(session.Active)
}

// addMessage indexes a message, with its vector if that is among the embeddings.
func (m *Memory) addMessage(c *channel, message *store.Message, embeddings []store.Embedding) {
	line := Line{Seq: message.Seq, Who: message.Entity(), Speaker: message.Speaker, Time: message.Time, Text: message.Shown(), Fiction: message.Fiction}
	if message.IsSetAside() || line.Text == "" {
		return
	}
	if message.IsReply() {
		line.Kind = Replied
	}
	number := c.add(line, message.Conversation)
	if message.Echoes != nil {
		c.echoes[number] = message.Echoes
	}
	if message.IsReply() && message.Author != "" { // An imported reply is its importer's words.
		c.sources[number] = store.Origin{Channel: c.id, First: message.Seq, Last: message.Seq, Person: message.Author}
	}
	i, found := slices.BinarySearchFunc(embeddings, message.Seq, func(e store.Embedding, seq int64) int { return cmp.Compare(e.Seq, seq) })
	if found && embeddings[i].Model == m.embedder.Model {
		c.setVector(number, embeddings[i].Vector)
	}
}

// addNotes indexes new summaries and facts, and marks any that are gone as deleted.
func (m *Memory) addNotes(ctx context.Context, c *channel, session store.Session) error {
	if c.learnt >= session.Learnt {
		return nil
	}
	summaries, err := m.store.Summaries(ctx, c.id, 0)
	if err != nil {
		return err
	}
	c.facts, err = m.store.Facts(ctx, c.id)
	if err != nil {
		return err
	}
	maps.DeleteFunc(c.readings, func(id int64, _ factReading) bool {
		return !slices.ContainsFunc(c.facts, func(f store.Fact) bool { return f.ID == id })
	})
	var lines []Line
	for _, s := range summaries {
		lines = append(lines, SummaryLine(c.id, s))
	}
	for _, f := range c.facts {
		lines = append(lines, FactLine(c.id, f))
	}
	for _, number := range c.notes {
		c.docs[number].deleted = true
	}
	for _, line := range lines {
		key := note{line.Kind, line.Seq}
		number, known := c.notes[key]
		if !known {
			number = c.add(line, 0)
			c.notes[key] = number
			c.sources[number] = line.Source
			c.echoes[number] = line.Echoes
		}
		c.docs[number].deleted = false
	}
	c.learnt = session.Learnt
	return nil
}
