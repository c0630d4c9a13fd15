package recall

import (
	"cmp"
	"math"
	"slices"

	"omen/agent/internal/statement"
	"omen/agent/memory"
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
	// sortPoints are for a note that names a thing of the sort that is asked for, and soleSortPoints for the only
	// such note. It gets half if the thing seems to belong to another matter.
	sortPoints     = 13
	soleSortPoints = 20
	// statedPoints are added to those if the note gives the thing outright.
	statedPoints = 5
	// paraphrasePoints are for a note that has another word for something in the question.
	paraphrasePoints = 5
	// aversionPoints are for a note on a dislike or a fear, where one is asked for. A small model overlooks that half of a question.
	aversionPoints = 4
	// wishPoints are for a note on a hope, where one is asked for.
	wishPoints    = 4
	recencyPoints = 2
	chatterPoints = -1.5
)

// ranked returns the notes with their bearings, the highest first, and else the newest.
func ranked(notes []note, asked statement.Question, meaning memory.Meaning) []note {
	notes = slices.Clone(notes)
	slices.Reverse(notes)
	nearness := nearnessTo(meaning, notes)
	pointsForSort := float64(sortPoints)
	if len(filter(notes, func(n note) bool { return n.ofSort != nil })) == 1 {
		pointsForSort = soleSortPoints
	}
	for i, n := range notes {
		notes[i].fit = n.fitTo(asked)
		notes[i].bearing = pointsPerTopic*float64(asked.Affinity(n.Reading)) + pointsPerDeviation*float64(nearness[i])
		notes[i].bearing += pointsForSort * notes[i].shareOfSort(asked)
		if n.states(asked) {
			notes[i].bearing += statedPoints
		}
		if asked.IsParaphrasedIn(n.Reading) {
			notes[i].bearing += paraphrasePoints
		}
		if asked.HasAversion() && n.HasAversion() {
			notes[i].bearing += aversionPoints
		}
		if asked.IsOfWish() && n.IsOfWish() {
			notes[i].bearing += wishPoints
		}
		if n.isRecent && !n.isLeadIn {
			notes[i].bearing += recencyPoints
		}
		if n.isLeadIn || !n.tells() {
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
			notes[i].bearing += float64(kind.Weight()) * max(rareTermPoints-math.Log(float64(len(having))), commonTermPoints)
		}
	}
	slices.SortStableFunc(notes, func(a, b note) int { return cmp.Compare(b.bearing, a.bearing) })
	return notes
}

func (n note) shareOfSort(asked statement.Question) float64 {
	isOfOtherMatter := func(c clause) bool { return asked.IsBesideThePoint(c.Reading) }
	// Japanese goes on about someone with no subject, so a job or a home in a message on them may be theirs.
	namesOther := asked.StraysTo(n.Reading) || n.isSequel && n.prequel == nil
	mayBeOfOther := n.fit != statement.Close || namesOther && !n.states(asked)
	switch {
	case n.ofSort == nil, asked.HasAversion() && !n.HasAversion():
		return 0
	case mayBeOfOther, slices.ContainsFunc(n.ofSort, isOfOtherMatter):
		return 0.5
	}
	return 1
}

// nearnessTo returns how many standard deviations nearer to a meaning each note is than the mean.
func nearnessTo(meaning memory.Meaning, notes []note) []float32 {
	meanings := make([]memory.Meaning, len(notes))
	for i, n := range notes {
		meanings[i] = n.Meaning
	}
	return meaning.Nearness(meanings)
}
