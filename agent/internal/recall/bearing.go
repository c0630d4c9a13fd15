package recall

import (
	"cmp"
	"math"
	"slices"

	"omen/agent/internal/statement"
	"omen/agent/memory"
	"omen/internal/lexicon"
)

// This file ranks notes without a model. Everything here is measured among the notes alone, so
// that a bearing means the same after a year of talk as after a week.

// These are points of bearing.
const (
	// A term that one note has is worth rareTermPoints, and less with each other note that has it.
	rareTermPoints   = 3.3
	commonTermPoints = 0.5
	pointsPerTopic   = 2
	// pointsPerDeviation are for each standard deviation by which a note is nearer in meaning than the others.
	pointsPerDeviation = 1.5
	recencyPoints      = 2
	chatterPoints      = -1.5
)

// termShares lower the weight of Japanese terms, of which one word has several.
var termShares = [lexicon.Kinds]float64{lexicon.Word: 1, lexicon.Kanji: 0.45, lexicon.KanjiPair: 0.7, lexicon.KatakanaPair: 0.6, lexicon.Inflected: 0.4}

// ranked returns the notes with their bearings, the highest first, and else the newest.
func ranked(notes []note, asked statement.Question, meaning memory.Meaning) []note {
	notes = slices.Clone(notes)
	slices.Reverse(notes)
	nearness := nearnessTo(meaning, notes)
	for i, n := range notes {
		notes[i].bearing = pointsPerTopic*float64(asked.Affinity(n.Reading)) + pointsPerDeviation*nearness[i]
		if n.isRecent {
			notes[i].bearing += recencyPoints
		}
		if !n.tells() {
			notes[i].bearing += chatterPoints
		}
	}
	for term, kind := range asked.Terms {
		var having []int
		for i, n := range notes {
			if _, has := n.Terms[term]; has {
				having = append(having, i)
			}
		}
		for _, i := range having {
			notes[i].bearing += termShares[kind] * max(rareTermPoints-math.Log(float64(len(having))), commonTermPoints)
		}
	}
	slices.SortStableFunc(notes, func(a, b note) int { return cmp.Compare(b.bearing, a.bearing) })
	return notes
}

// nearnessTo returns how many standard deviations nearer to a meaning each note is than the
// mean. That is zero for a note that cannot be compared.
func nearnessTo(meaning memory.Meaning, notes []note) []float64 {
	likenesses := map[int]float64{}
	var sum, squares float64
	for i, n := range notes {
		if likeness, isKnown := meaning.Likeness(n.Meaning); isKnown {
			likenesses[i] = float64(likeness)
		}
		sum += likenesses[i]
		squares += likenesses[i] * likenesses[i]
	}
	count := float64(len(likenesses))
	mean := sum / count
	const leastVariance = 1e-6
	deviation := math.Sqrt(max(squares/count-mean*mean, leastVariance))

	nearness := make([]float64, len(notes))
	for i, likeness := range likenesses {
		nearness[i] = (likeness - mean) / deviation
	}
	return nearness
}
