package memory

// The weights of the ranking. They are one set for both languages, found by
// coordinate search on the histories that docs/memory.md describes.

// kindWeights say how much each kind of term in a query counts.
var kindWeights = [termKinds]float32{word: 1, kanji: 0.45, kanjiPair: 0.7, katakanaPair: 0.6, inflected: 0.4, hiraganaPair: 0.3}

const (
	// A word that only begins like one of the query's.
	familyWeight = 0.6

	// BM25's saturation and length correction, for lines and for conversations.
	lineK1, lineB       = 0.8, 0.4
	sittingK1, sittingB = 1.2, 0.6

	// Relevance feedback: from how many lines, how many terms, and their weight.
	// Lines of speakers whom the query does not name give less.
	feedbackDocs, feedbackTerms = 6, 16
	feedbackWeight              = 0.25
	feedbackOfOthers            = 0.7

	// The share of its score that a line passes to the next, to the one before,
	// and in addition to the answer to its question.
	forwardShare, backShare, answerShare = 0.25, 0.32, 0.3
	// What is passed on fades with each line, and by half over this many bytes.
	lineFade, fadeBytes = 0.9, 400

	// A matching conversation and a named date each multiply a line's score, and
	// add a share of the best line's.
	sittingFactor, sittingShare = 0.65, 0.15
	dateFactor, dateShare       = 2, 0.5
	// How far, and how much, the days after and before a date count. A whole year
	// says little.
	daysAfter, afterWeight   = 10, 0.8
	daysBefore, beforeWeight = 4, 0.4
	yearWeight               = 0.2

	// For a speaker whom the query names, and for a line that says when, if that
	// is asked.
	speakerFactor, whenFactor = 4, 1.5

	// A line's prior grows with its terms and falls with the room that it takes.
	substancePower, costPower = 0.5, 0.4
	// People tell things in the first person, with a time, and as a talk opens.
	// They seldom do so in a question.
	personalFactor, timedFactor, openingFactor, askingFactor = 1.5, 1.2, 1.1, 0.9

	// Meaning adds up to this many times the best line's score, from so many standard
	// deviations above the mean, along a slight curve.
	meaningFactor, meaningFrom, meaningCurve = 2, 0.65, 0.3
	// leastBest stands in for the best line's score when words find little.
	leastBest = 4

	// Lines below this share of the best are not worth their room.
	scoreFloor = 0.02
)
