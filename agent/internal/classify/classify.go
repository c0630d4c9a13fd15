// Package classify learns from labelled examples to sort short messages, in any script.
//
// It is a logistic regression over runs of words and letters. That is enough to tell
// "read my fortune" from "my fortune was bad", and it learns ten thousand examples in
// a second or two, so the examples can be shipped as text in place of a model.
package classify

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Example is a message whose label is known.
type Example struct {
	Label    string
	Features []Feature
}

// Model is what was learnt. It is safe for concurrent use.
type Model struct {
	labels   []string
	features map[Feature]*learnt
	// highestRarity is that of a feature too rare to have been kept.
	highestRarity float64
}

// learnt is what a model knows of one feature.
type learnt struct {
	// rarity is the inverse document frequency. "Umbrella" says more than "the".
	rarity float64
	// weights has one weight for each label.
	weights []float64
}

const (
	// passes is how often each example is seen.
	passes = 5
	// firstRate is the size of a step in the first pass. It shrinks with each pass.
	firstRate = 4.0
)

// Train returns the model that the examples teach. The same examples give the same model.
func Train(examples []Example) *Model {
	m := &Model{features: map[Feature]*learnt{}, highestRarity: math.Log(float64(len(examples) + 1))}
	counts := map[Feature]int{}
	for _, example := range examples {
		if !slices.Contains(m.labels, example.Label) {
			m.labels = append(m.labels, example.Label)
		}
		for _, feature := range example.Features {
			counts[feature]++
		}
	}
	for feature, count := range counts {
		// A feature that one example alone has would only let that example be learnt by heart.
		if count > 1 {
			rarity := m.highestRarity - math.Log(float64(count))
			m.features[feature] = &learnt{rarity: rarity, weights: make([]float64, len(m.labels))}
		}
	}

	inputs := make([]input, len(examples))
	for i, example := range examples {
		inputs[i] = m.read(example.Features)
	}
	shuffle := rand.New(rand.NewPCG(1, 1))
	for pass := range passes {
		rate := firstRate * float64(passes-pass) / passes
		for _, i := range shuffle.Perm(len(examples)) {
			m.learn(inputs[i], slices.Index(m.labels, examples[i].Label), rate)
		}
	}
	return m
}

// input is a message's known features.
type input struct {
	features []*learnt
	// scale keeps a long message from being surer than a short one.
	scale float64
}

func (m *Model) read(features []Feature) input {
	var in input
	// A message with few known features is not scaled up without limit.
	squares := 1.0
	for _, feature := range features {
		if f := m.features[feature]; f != nil {
			in.features = append(in.features, f)
			squares += f.rarity * f.rarity
		}
	}
	in.scale = 1 / math.Sqrt(squares)
	return in
}

// learn takes one step of gradient descent towards an example's right label.
func (m *Model) learn(in input, right int, rate float64) {
	misses := softmax(m.evidence(in))
	misses[right]--
	// Most examples are soon learnt, and skipping them saves much of the work.
	const learntWell = -0.005
	if misses[right] > learntWell {
		return
	}
	for _, f := range in.features {
		step := rate * f.rarity * in.scale
		for label, miss := range misses {
			f.weights[label] -= step * miss
		}
	}
}

// evidence returns the sum of the weights for each label.
func (m *Model) evidence(in input) []float64 {
	sums := make([]float64, len(m.labels))
	for _, f := range in.features {
		value := f.rarity * in.scale
		for label, weight := range f.weights {
			sums[label] += weight * value
		}
	}
	return sums
}

// softmax turns evidence into probabilities.
func softmax(evidence []float64) []float64 {
	highest := slices.Max(evidence)
	probabilities := make([]float64, len(evidence))
	total := 0.0
	for i, sum := range evidence {
		probabilities[i] = math.Exp(sum - highest)
		total += probabilities[i]
	}
	for i := range probabilities {
		probabilities[i] /= total
	}
	return probabilities
}

// LogOdds returns, for each label, the logarithm of how much likelier it is than the
// base label, which must be one that was learnt. So 0 means as likely, 2.3 ten times as likely, and -2.3 a tenth as likely.
func (m *Model) LogOdds(features []Feature, base string) map[string]float64 {
	evidence := m.evidence(m.read(features))
	forBase := evidence[slices.Index(m.labels, base)]
	odds := make(map[string]float64, len(evidence))
	for i, label := range m.labels {
		odds[label] = evidence[i] - forBase
	}
	return odds
}

// Likeness returns how much two messages have in common. A shared feature counts for more
// the rarer it was among the examples, and hardly at all if it was common. Both must be
// sorted, as Features returns them.
func (m *Model) Likeness(a, b []Feature) float64 {
	likeness := 0.0
	for _, feature := range a {
		if _, shared := slices.BinarySearch(b, feature); !shared {
			continue
		}
		rarity := m.highestRarity
		if f := m.features[feature]; f != nil {
			rarity = f.rarity
		}
		likeness += math.Pow(rarity/m.highestRarity, 3)
	}
	return likeness
}
