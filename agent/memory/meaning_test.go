package memory

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"omen/agent/llm"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

func randomFloats(random *rand.Rand, width int) []float32 {
	floats := make([]float32, width)
	for i := range floats {
		floats[i] = float32(random.NormFloat64()) + 0.5 // Real models' vectors share a direction too.
	}
	return floats
}

func mixed(a, b []float32) []byte {
	sum := slices.Clone(a)
	for i := range sum {
		sum[i] += b[i]
	}
	return quantize(sum)
}

// embedded indexes a history with the vector that embed gives for each conversation's lines.
func embedded(n int, embed func(conversation int64) []byte) *index {
	x := newIndex()
	for _, m := range synthetic(n) {
		number := x.add(Line{Who: m.Author, Speaker: m.Speaker, Text: fmt.Sprint("line", len(x.docs)), Time: m.Time}, m.Conversation)
		x.setVector(number, embed(m.Conversation))
	}
	return x
}

func TestAModelIsTrustedOnlyIfItFollowsTheTalk(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var topics [][]float32
	for range 20 {
		topics = append(topics, randomFloats(random, 64))
	}
	query := newVector(mixed(topics[3], randomFloats(random, 64)))
	sound := embedded(600, func(conversation int64) []byte { return mixed(topics[conversation], randomFloats(random, 64)) })
	testkit.Equal(t, sound.nearnessTo(query, false).trust, 1)

	useless := embedded(600, func(int64) []byte { return quantize(randomFloats(random, 64)) })
	asked := Query{Text: "line77", Now: today}
	if !slices.Equal(useless.search(asked, useless.nearnessTo(query, false)), useless.search(asked, nearness{})) {
		t.Error("a useless model has changed the search by words")
	}
}

func TestALargeChannelStillFindsTheNearestLine(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	x := embedded(5*mostCompared, func(int64) []byte { return quantize(randomFloats(random, 128)) })
	for range 10 {
		number := random.IntN(len(x.docs))
		meaning := randomFloats(random, 128)
		x.setVector(number, mixed(meaning, randomFloats(random, 128)))
		near := x.nearnessTo(newVector(quantize(meaning)), false)
		testkit.Equal(t, near.of(number), near.nearest)
	}
}

func TestALineRisesWithItsLikenessToTheBestLines(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	x := embedded(100, func(int64) []byte { return quantize(randomFloats(random, 128)) })
	const stranger, similar = 50, 60
	theme := randomFloats(random, 128)
	for _, number := range []int{0, 1, 2, 3, similar} {
		x.setVector(number, mixed(theme, randomFloats(random, 128)))
	}
	x.vectors.findCentre()
	hits := []hit{{0, 9}, {1, 8}, {2, 7}, {3, 6}, {stranger, 1.2}, {similar, 1}}
	x.vectors.raiseSimilar(hits, 1)
	testkit.Equal(t, hits[4].doc, similar)
}

// BenchmarkSearchByMeaning includes the request for the query's vector, which a stand-in answers at once.
func BenchmarkSearchByMeaning(b *testing.B) {
	const messages, width = 100_000, 1024
	s, sessions := filled(b, messages)
	random := rand.New(rand.NewPCG(3, 3))
	var topic []float32
	for first := int64(1); first <= messages; first += pageSize {
		var page []store.Embedding
		for seq := first; seq < first+pageSize; seq++ {
			if seq%30 == 1 {
				topic = randomFloats(random, width)
			}
			page = append(page, store.Embedding{Seq: seq, Model: "wide", Vector: mixed(topic, randomFloats(random, width))})
		}
		testkit.Must(b, s.SaveEmbeddings(b.Context(), "0", sessions[0].Revision, page))
	}
	server := fakemodel.New(b, nil)
	server.Embed(func(context.Context, string) []float32 { return topic })
	before := heapMegabytes()
	m := New(s, llm.Route{Provider: llm.NewProvider(llm.Config{BaseURL: server.URL}, slog.Default()), Model: "wide"}, slog.Default())
	queries := synthetic(60)
	recall := func(i int) {
		found, err := m.Recall(b.Context(), sessions, Query{Text: queries[i%60].Text, Authors: []string{"Aki"}, Now: today, Patience: time.Minute})
		isOfTopic := func(line Line) bool { return line.Seq > messages-10 }
		if err != nil || !slices.ContainsFunc(found.Lines, isOfTopic) {
			b.Fatal("did not find the lines of the same meaning", err)
		}
	}
	recall(0)
	for i := 0; b.Loop(); i++ {
		recall(i)
	}
	b.ReportMetric(heapMegabytes()-before, "MB-held")
	runtime.KeepAlive(m)
}

func heapMegabytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}
