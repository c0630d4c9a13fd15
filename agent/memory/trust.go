package memory

import "omen/internal/i18n"

// This file finds out how well the embedding model understands a channel's talk, so that a weak
// model, or one of another language, leaves the search by words as it is.
//
// A message and the next are mostly about one thing. A model that understands them finds them
// nearer than two messages taken at random, even if they share no word.

const (
	// These are in standard deviations. On real talk, sound models reach 0.8 to 2, and a model
	// that only counts letters or lacks the language up to 0.65.
	uselessSeparation = 0.55
	soundSeparation   = 0.85
	// leastPairs is how many pairs it takes to judge. Until then the model is trusted, as
	// nearly all of so short a history is recalled anyway.
	leastPairs = 30
	// pairsTried bounds the work.
	pairsTried = 600
	// beyondChance is the nearness, in standard deviations, from which a doc counts whatever the model.
	beyondChance = 6
)

// trusts says how much meaning counts, from 0 to 1.
type trusts struct{ japanese, other float32 }

func (t trusts) in(isJapanese bool) float32 {
	if isJapanese {
		return t.japanese
	}
	return t.other
}

func (x *index) measureTrust() trusts {
	var japanese, other []int
	for _, number := range x.vectors.sample(pairsTried) {
		if i18n.IsJapanese(x.docs[number].text) {
			japanese = append(japanese, number)
		} else {
			other = append(other, number)
		}
	}
	return trusts{japanese: x.trustAmong(japanese), other: x.trustAmong(other)}
}

func (x *index) trustAmong(numbers []int) float32 {
	var neighbours, strangers []float32
	for i, number := range numbers {
		isFollowed := x.vectors.has(number+1) && x.docs[number+1].sitting == x.docs[number].sitting
		if !isFollowed {
			continue
		}
		neighbours = x.appendLikeness(neighbours, number, number+1)
		strangers = x.appendLikeness(strangers, number, numbers[(i+len(numbers)/2)%len(numbers)])
	}
	if min(len(neighbours), len(strangers)) < leastPairs {
		return 1
	}
	near, _ := meanAndDeviation(neighbours)
	usual, deviation := meanAndDeviation(strangers)
	separation := (near - usual) / deviation
	return min(max((separation-uselessSeparation)/(soundSeparation-uselessSeparation), 0), 1)
}

// appendLikeness adds the similarity of two docs, unless they share a word.
func (x *index) appendLikeness(likenesses []float32, a, b int) []float32 {
	if gist(x.docs[a].text, "").Shared(gist(x.docs[b].text, "")) > 0 {
		return likenesses
	}
	s := &x.vectors
	return append(likenesses, s.centred(s.all[a]).cosine(s.centred(s.all[b])))
}
