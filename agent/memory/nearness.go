package memory

import (
	"math"
	"slices"
)

// nearness says how near each doc's meaning is to a query's. Models differ in their range of
// similarity, so it counts in standard deviations above the mean. The zero value says nothing.
type nearness struct {
	deviations []float32
	nearest    float32
	// trust is how much all this counts, from 0 to 1.
	trust float32
}

func (n nearness) of(number int) float32 {
	if number >= len(n.deviations) {
		return 0
	}
	return n.deviations[number]
}

// nearnessTo compares the vector of a query, which is in a language, with the docs'.
func (x *index) nearnessTo(query vector, isJapanese bool) nearness {
	s := &x.vectors
	if s.count == 0 || len(query.bytes) != s.width {
		return nearness{}
	}
	if 2*s.count >= 3*s.calibratedAt {
		s.findCentre()
		s.trust = x.measureTrust()
		s.calibratedAt = s.count
	}
	deviationsOf := s.measureFrom(query)
	near := nearness{deviations: make([]float32, len(s.all))}
	for _, number := range s.candidates(query) {
		near.deviations[number] = deviationsOf(number)
		near.nearest = max(near.nearest, near.deviations[number])
	}
	near.trust = max(s.trust.in(isJapanese), min(near.nearest-beyondChance, 1))
	return near
}

// measureFrom returns a function that tells how many standard deviations nearer to a vector a doc is than most.
func (s *vectorSet) measureFrom(v vector) func(number int) float32 {
	var usual []float32
	for _, number := range s.sample(sampled) {
		usual = append(usual, s.all[number].cosine(v))
	}
	mean, deviation := meanAndDeviation(usual)
	return func(number int) float32 { return (s.all[number].cosine(v) - mean) / deviation }
}

func meanAndDeviation(values []float32) (mean, deviation float32) {
	var sum, squares float64
	for _, value := range values {
		sum += float64(value)
		squares += float64(value) * float64(value)
	}
	n := float64(len(values))
	variance := squares/n - sum*sum/(n*n)
	return float32(sum / n), float32(math.Sqrt(max(variance, 1e-12)))
}

// raise adds to the scores of the docs that stand out as near. best is the best score by words.
func (n nearness) raise(scores []float32, best float32) {
	for i, deviations := range n.deviations {
		if deviations > meaningFrom {
			share := (deviations - meaningFrom) / (n.nearest - meaningFrom)
			scores[i] += n.trust * meaningFactor * best * share * (1 + meaningCurve*(share-1))
		}
	}
}

// raiseSimilar raises the hits that are near in meaning to the best few, and orders them again. A line
// on one of someone's hobbies is more like a line on another than it is like the question.
func (s *vectorSet) raiseSimilar(hits []hit, trust float32) {
	var best []int
	for _, h := range hits[:min(len(hits), seedHits)] {
		if s.has(h.doc) {
			best = append(best, h.doc)
		}
	}
	deviationsOf := s.measureFrom(s.themeOf(best))
	for i, h := range hits {
		if s.has(h.doc) {
			hits[i].score *= float32(math.Exp(float64(trust * similarityFactor * deviationsOf(h.doc))))
		}
	}
	slices.SortFunc(hits, byScore)
}
