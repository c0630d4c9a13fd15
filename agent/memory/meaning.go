package memory

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"omen/agent/llm"
	"omen/internal/clip"
	"omen/internal/lexicon"
	"omen/store"
)

const (
	embedBatch = 32
	// embedLength keeps a text within the smallest models' input.
	embedLength  = 400
	batchTimeout = 2 * time.Minute
	// restAfterFailure spares each turn the wait for a server that is down.
	restAfterFailure = 30 * time.Second
)

// breaker leaves a failing server alone for a while.
type breaker struct{ failedAt atomic.Int64 }

func (b *breaker) resting() bool {
	return time.Since(time.Unix(0, b.failedAt.Load())) < restAfterFailure
}

func (b *breaker) trip(log *slog.Logger, err error) {
	b.failedAt.Store(time.Now().UnixNano())
	log.Warn("the embedding server is slow or failing, so recall goes by words alone for now", "error", err)
}

// nameless leaves out the names that speakersIn has marked. Embedded, they would
// outweigh what is asked, and they count for their speaker anyway.
var nameless = strings.NewReplacer("|'s", "my", "|", "")

// meaningOf returns no vector if the server does not answer in time.
func (m *Memory) meaningOf(ctx context.Context, x *index, q Query) vector {
	text, named := x.speakersIn(lexicon.Normalize(q.Text), q.Authors)
	if asksNothing(text, named) || m.queries.resting() {
		return vector{}
	}
	patient, cancel := context.WithTimeout(ctx, q.Patience)
	defer cancel()
	vectors, err := m.embedder.Embed(patient, []string{clip.To(nameless.Replace(text), embedLength)})
	if err != nil {
		isServersFault := ctx.Err() == nil && !errors.Is(err, llm.ErrRejected) && !errors.Is(err, llm.ErrBudget)
		if isServersFault {
			m.queries.trip(m.log, err)
		}
		return vector{}
	}
	return newVector(quantize(vectors[0]))
}

// Embed gives each of a channel's messages its embedding, if a model is set.
// progress, if not nil, is told how far the work has come.
func (m *Memory) Embed(ctx context.Context, session store.Session, progress func(done, total int)) error {
	if m.embedder.Provider == nil {
		return nil
	}
	var c *channel
	if err := m.withIndex(ctx, session, func(built *channel) { c = built }); err != nil {
		return err
	}
	for {
		done, total, err := m.embedBatch(ctx, c, nil)
		if progress != nil && err == nil {
			progress(done, total)
		}
		if err != nil || done == total {
			return err
		}
	}
}

// Index brings a channel's index up to date, so that CatchUp sees its messages.
func (m *Memory) Index(ctx context.Context, session store.Session) error {
	if m.embedder.Provider == nil {
		return nil
	}
	return m.withIndex(ctx, session, func(*channel) {})
}

// CatchUp embeds what the indexes in RAM lack, taking turns among channels. A
// message with no embedding is itself the record of the work that is due.
func (m *Memory) CatchUp(ctx context.Context) { m.CatchUpWithin(ctx, nil) }

// Budgeter returns a context whose model requests count against a place's budget.
type Budgeter func(context.Context, store.Place) context.Context

// CatchUpWithin is CatchUp within each channel's budget. A channel whose budget is spent waits.
// withBudget may be nil.
func (m *Memory) CatchUpWithin(ctx context.Context, withBudget Budgeter) {
	more := m.embedder.Provider != nil
	for more && !m.batches.resting() {
		m.mu.Lock()
		channels := slices.Collect(maps.Values(m.channels))
		m.mu.Unlock()
		more = false
		for _, c := range channels {
			done, total, err := m.embedBatch(ctx, c, withBudget)
			if err != nil && !errors.Is(err, store.ErrStale) && !errors.Is(err, llm.ErrBudget) {
				if ctx.Err() == nil {
					m.batches.trip(m.log, err)
				}
				return
			}
			more = more || done < total
		}
	}
}

// embedEach embeds the texts, one at a time if the batch is refused. A text that a working
// server refuses gets a vector of zeros, so that it does not hold up the rest for ever.
func (m *Memory) embedEach(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := m.embedder.Embed(ctx, texts)
	if err == nil || errors.Is(err, llm.ErrBudget) {
		return vectors, err
	}
	sample, stillFailing := m.embedder.Embed(ctx, []string{"hello"})
	if stillFailing != nil {
		return nil, err
	}
	for _, text := range texts {
		one, err := m.embedder.Embed(ctx, []string{text})
		if err != nil {
			if _, err := m.embedder.Embed(ctx, []string{"hello"}); err != nil {
				return nil, err
			}
			one = [][]float32{make([]float32, len(sample[0]))}
		}
		vectors = append(vectors, one[0])
	}
	return vectors, nil
}

// unembedded is a run of docs that lack their vectors.
type unembedded struct {
	numbers []int
	texts   []string
	seqs    []int64
	// end is the number of the first doc that was not looked at.
	end int
}

// nextUnembedded returns the next batch of messages to embed. The caller holds c.mu.
func (c *channel) nextUnembedded() unembedded {
	batch := unembedded{end: c.embedded}
	for batch.end < len(c.docs) && len(batch.numbers) < embedBatch {
		number := batch.end
		d := &c.docs[number]
		if d.kind <= Replied && !d.deleted && !c.vectors.has(number) {
			batch.numbers = append(batch.numbers, number)
			batch.texts = append(batch.texts, clip.To(d.text, embedLength))
			batch.seqs = append(batch.seqs, d.seq)
		}
		batch.end++
	}
	return batch
}

// embedBatch embeds a channel's next batch, and returns how many of its docs are done.
// It holds no lock while the server works.
func (m *Memory) embedBatch(ctx context.Context, c *channel, withBudget Budgeter) (done, total int, err error) {
	m.mu.Lock()
	dropped := m.channels[c.id] != c
	m.mu.Unlock()
	c.mu.Lock()
	x := c.index
	if x == nil || dropped {
		c.mu.Unlock()
		return 0, 0, store.ErrStale
	}
	revision := c.revision
	total = len(x.docs)
	batch := c.nextUnembedded()
	c.mu.Unlock()

	if withBudget != nil && len(batch.texts) > 0 {
		session, err := m.store.Session(ctx, store.Place{Channel: c.id})
		if err != nil {
			return 0, 0, err
		}
		ctx = withBudget(ctx, session.Place)
	}
	embeddings, err := m.embedAndSave(ctx, c.id, revision, batch)
	if err != nil {
		return 0, 0, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.index == x { // The index may have been rebuilt meanwhile.
		for i, number := range batch.numbers {
			x.setVector(number, embeddings[i].Vector)
		}
		c.embedded = batch.end
	}
	return batch.end, total, nil
}

func (m *Memory) embedAndSave(ctx context.Context, channel string, revision int64, batch unembedded) ([]store.Embedding, error) {
	if len(batch.texts) == 0 {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	vectors, err := m.embedEach(ctx, batch.texts)
	if err != nil {
		return nil, err
	}
	embeddings := make([]store.Embedding, len(batch.seqs))
	for i, seq := range batch.seqs {
		embeddings[i] = store.Embedding{Seq: seq, Model: m.embedder.Model, Vector: quantize(vectors[i])}
	}
	return embeddings, m.store.SaveEmbeddings(ctx, channel, revision, embeddings)
}
