package memory

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// This file holds a channel's embeddings, and finds those that are near a query's.

const (
	// mostCompared is how many vectors a search compares in full. In a larger channel their signs pick them.
	mostCompared = 2000
	// sampled is how many vectors tell the usual similarity.
	sampled = 400
)

// vector holds signed bytes, a quarter the size of floats and as good to rank by.
type vector struct {
	bytes []byte
	scale float32 // Multiplying by scale makes the vector's length one.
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

func (v vector) cosine(other vector) float32 {
	return float32(dot(v.bytes, other.bytes)) * v.scale * other.scale
}

// Meaning is the embedding of a text. The zero value is for a text that has none.
type Meaning struct{ vector vector }

// Nearness returns how many standard deviations nearer to m each of the others is than their
// mean. That is zero for a meaning that is unknown, or of another width.
func (m Meaning) Nearness(others []Meaning) []float32 {
	var compared []int
	var cosines []float32
	for i, other := range others {
		if m.vector.bytes != nil && len(m.vector.bytes) == len(other.vector.bytes) {
			compared = append(compared, i)
			cosines = append(cosines, m.vector.cosine(other.vector))
		}
	}
	mean, deviation := meanAndDeviation(cosines)
	// Rounding must not set apart meanings that are equally near.
	const leastDeviation = 1e-3
	nearness := make([]float32, len(others))
	for i, at := range compared {
		nearness[at] = (cosines[i] - mean) / max(deviation, leastDeviation)
	}
	return nearness
}

// vectorSet has the vectors of an index's docs. They all have the width of the first.
type vectorSet struct {
	// all is by doc, as far as any has a vector.
	all   []vector
	count int
	width int

	// The rest is worked out afresh whenever count has grown by half since calibratedAt.
	calibratedAt int
	// centre is the mean of the vectors.
	centre []float32
	// signs has a row of bits for each doc, which say on which side of the centre it lies.
	signs []uint64
	trust trusts
}

func (s *vectorSet) has(number int) bool { return number < len(s.all) && s.all[number].bytes != nil }

// meaningOf takes the number of a doc, or -1.
func (s *vectorSet) meaningOf(number int) Meaning {
	if number < 0 || !s.has(number) {
		return Meaning{}
	}
	return Meaning{s.all[number]}
}

func (s *vectorSet) remove(number int) {
	if s.has(number) {
		s.all[number] = vector{}
		s.count--
		clear(s.signsOf(number))
	}
}

func (x *index) setVector(number int, bytes []byte) {
	s := &x.vectors
	s.width = cmp.Or(s.width, len(bytes))
	if len(bytes) != s.width { // Another model has been served under the same name.
		return
	}
	for len(s.all) <= number {
		s.all = append(s.all, vector{})
		s.signs = append(s.signs, make([]uint64, s.signWords())...)
	}
	s.remove(number)
	s.all[number] = newVector(bytes)
	s.count++
	if s.centre != nil {
		s.writeSigns(s.signsOf(number), s.all[number])
	}
	x.size += len(bytes) + 8*s.signWords() + vectorBytes
}

func (s *vectorSet) signWords() int { return (s.width + 63) / 64 }

func (s *vectorSet) signsOf(number int) []uint64 {
	return s.signs[number*s.signWords() : (number+1)*s.signWords()]
}

func (s *vectorSet) writeSigns(signs []uint64, v vector) {
	clear(signs)
	for i, b := range v.bytes {
		isBelow := math.Float32bits(float32(int8(b))*v.scale-s.centre[i]) >> 31
		signs[i/64] |= uint64(isBelow) << (i % 64)
	}
}

// sample returns the numbers of up to about most docs that have vectors, evenly spread.
func (s *vectorSet) sample(most int) (numbers []int) {
	step := max(s.count/most, 1)
	seen := 0
	for number := range s.all {
		if s.has(number) {
			if seen%step == 0 {
				numbers = append(numbers, number)
			}
			seen++
		}
	}
	return numbers
}

func (s *vectorSet) findCentre() {
	s.centre = make([]float32, s.width)
	sample := s.sample(sampled)
	for _, number := range sample {
		v := s.all[number]
		for i, b := range v.bytes {
			s.centre[i] += float32(int8(b)) * v.scale / float32(len(sample))
		}
	}
	for number, v := range s.all {
		s.writeSigns(s.signsOf(number), v)
	}
}

// centred takes from a vector what all the docs have in common, such as their language and their tone.
func (s *vectorSet) centred(v vector) vector {
	floats := make([]float32, len(v.bytes))
	for i, b := range v.bytes {
		floats[i] = float32(int8(b))*v.scale - s.centre[i]
	}
	return newVector(quantize(floats))
}

// themeOf returns what some docs have in common, beyond what all docs have.
func (s *vectorSet) themeOf(numbers []int) vector {
	sum := make([]float32, s.width)
	for _, number := range numbers {
		v := s.centred(s.all[number])
		for i, b := range v.bytes {
			sum[i] += float32(int8(b)) * v.scale
		}
	}
	return newVector(quantize(sum))
}

// candidates returns the docs that are worth comparing with a query in full. Counting the signs
// that differ is some forty times as quick as a comparison.
func (s *vectorSet) candidates(query vector) []int {
	if s.count <= mostCompared {
		return s.sample(mostCompared)
	}
	own := make([]uint64, s.signWords())
	s.writeSigns(own, query)
	distances := make([]uint32, len(s.all))
	histogram := make([]int, 64*len(own)+1)
	for number := range s.all {
		distance := 0
		for i, word := range s.signsOf(number) {
			distance += bits.OnesCount64(word ^ own[i])
		}
		distances[number] = uint32(distance)
		histogram[distance]++
	}
	farthest := 0
	for taken := histogram[0]; taken < mostCompared; taken += histogram[farthest] {
		farthest++
	}
	var numbers []int
	for number, distance := range distances {
		if int(distance) <= farthest && s.has(number) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
