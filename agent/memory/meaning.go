package memory

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"omen/internal/clip"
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

// vector holds signed bytes, a quarter the size of floats and as good to rank by.
type vector struct {
	bytes []byte
	scale float32 // makes its length one
}

func quantize(floats []float32) []byte {
	largest := max(slices.Max(floats), -slices.Min(floats), 1e-12)
	bytes := make([]byte, len(floats))
	for i, f := range floats {
		bytes[i] = byte(int8(math.Round(float64(f / largest * 127))))
	}
	return bytes
}

func newVector(bytes []byte) vector {
	return vector{bytes, float32(1 / math.Sqrt(float64(max(dot(bytes, bytes), 1))))}
}

func dot(a, b []byte) (sum int32) {
	b = b[:len(a)]
	for i := range a {
		sum += int32(int8(a[i])) * int32(int8(b[i]))
	}
	return sum
}

func (x *index) setVector(number int, bytes []byte) {
	for len(x.vectors) <= number {
		x.vectors = append(x.vectors, vector{})
	}
	x.vectors[number] = newVector(bytes)
	x.size += len(bytes) + 32
}

// addMeaning raises the lines that stand out as close to the query. Models
// differ in their range of similarity, so it counts in standard deviations,
// and returns how many of those the nearest stands above the mean.
func (x *index) addMeaning(scores []float32, query vector, best float32) float32 {
	similarity := make([]float32, len(x.vectors))
	var n, sum, squares float64
	for i, v := range x.vectors {
		similarity[i] = -1
		if len(v.bytes) == len(query.bytes) && v.bytes != nil {
			similarity[i] = float32(dot(v.bytes, query.bytes)) * v.scale * query.scale
			n, sum, squares = n+1, sum+float64(similarity[i]), squares+float64(similarity[i]*similarity[i])
		}
	}
	if n == 0 {
		return 0
	}
	mean := sum / n
	deviation := float32(math.Sqrt(max(squares/n-mean*mean, 0)))
	from := float32(mean) + meaningFrom*deviation
	nearest := slices.Max(similarity)
	for i, s := range similarity {
		if s > from {
			share := (s - from) / (nearest - from)
			scores[i] += meaningFactor * best * share * (1 + meaningCurve*(share-1))
		}
	}
	return (nearest - float32(mean)) / max(deviation, 1e-6)
}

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
	text, named := x.speakersIn(normalize(q.Text), q.Authors)
	if asksNothing(text, named) || m.queries.resting() {
		return vector{}
	}
	patient, cancel := context.WithTimeout(ctx, q.Patience)
	defer cancel()
	vectors, err := m.embedder.Embed(patient, []string{clip.To(nameless.Replace(text), embedLength)})
	if err != nil {
		if ctx.Err() == nil {
			m.queries.trip(m.log, err)
		}
		return vector{}
	}
	return newVector(quantize(vectors[0]))
}

// Embed gives each of a channel's messages its embedding, if a model is set.
// progress, if not nil, is told how far it has come.
func (m *Memory) Embed(ctx context.Context, session store.Session, progress func(done, total int)) error {
	if m.embedder.Provider == nil {
		return nil
	}
	var c *channel
	if err := m.with(ctx, session, func(built *channel) { c = built }); err != nil {
		return err
	}
	for {
		done, total, err := m.embedBatch(ctx, c)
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
	return m.with(ctx, session, func(*channel) {})
}

// CatchUp embeds what the indexes in RAM lack, taking turns among channels. A
// message with no embedding is itself the record that one is due.
func (m *Memory) CatchUp(ctx context.Context) {
	for more := m.embedder.Provider != nil; more && !m.batches.resting(); {
		m.mu.Lock()
		channels := slices.Collect(maps.Values(m.channels))
		m.mu.Unlock()
		more = false
		for _, c := range channels {
			done, total, err := m.embedBatch(ctx, c)
			if err != nil && !errors.Is(err, store.ErrStale) {
				if ctx.Err() == nil {
					m.batches.trip(m.log, err)
				}
				return
			}
			more = more || done < total
		}
	}
}

// embedEach gives a text that a sound server refuses the vector of no meaning, so
// that it does not hold up the rest for ever.
func (m *Memory) embedEach(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := m.embedder.Embed(ctx, texts)
	if err == nil {
		return vectors, nil
	}
	sound, stillFailing := m.embedder.Embed(ctx, []string{"hello"})
	if stillFailing != nil {
		return nil, err
	}
	for _, text := range texts {
		one, err := m.embedder.Embed(ctx, []string{text})
		if err != nil {
			if _, err = m.embedder.Embed(ctx, []string{"hello"}); err != nil {
				return nil, err
			}
			one = [][]float32{make([]float32, len(sound[0]))}
		}
		vectors = append(vectors, one[0])
	}
	return vectors, nil
}

func (m *Memory) embedBatch(ctx context.Context, c *channel) (done, total int, err error) {
	m.mu.Lock()
	dropped := m.channels[c.id] != c
	m.mu.Unlock()
	c.mu.Lock()
	x, revision := c.index, c.revision
	if x == nil || dropped {
		c.mu.Unlock()
		return 0, 0, store.ErrStale
	}
	var numbers []int
	var texts []string
	var embeddings []store.Embedding
	for done, total = c.embedded, len(x.docs); done < total && len(numbers) < embedBatch; done++ {
		if d := &x.docs[done]; d.kind <= Replied && (done >= len(x.vectors) || x.vectors[done].bytes == nil) {
			numbers, texts = append(numbers, done), append(texts, clip.To(d.text, embedLength))
			embeddings = append(embeddings, store.Embedding{Seq: d.seq, Model: m.embedder.Model})
		}
	}
	c.mu.Unlock()

	if len(texts) > 0 {
		ctx, cancel := context.WithTimeout(ctx, batchTimeout)
		defer cancel()
		vectors, err := m.embedEach(ctx, texts)
		if err != nil {
			return 0, 0, err
		}
		for i := range embeddings {
			embeddings[i].Vector = quantize(vectors[i])
		}
		if err := m.store.SaveEmbeddings(ctx, c.id, revision, embeddings); err != nil {
			return 0, 0, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.index == x {
		for i, number := range numbers {
			x.setVector(number, embeddings[i].Vector)
		}
		c.embedded = done
	}
	return done, total, nil
}
