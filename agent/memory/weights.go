package memory

// The weights of the ranking. They are one set for both languages, found by
// coordinate search on the histories that docs/measurements.md describes.

const (
	// familyWeight is for a word that only begins like a word of the query.
	familyWeight = 0.6

	// BM25's saturation and length correction, for lines and for conversations.
	lineK1    = 0.8
	lineB     = 0.4
	sittingK1 = 1.2
	sittingB  = 0.6

	// Relevance feedback: from how many lines, how many terms, and their weight.
	// Lines of speakers whom the query does not name give less.
	feedbackDocs     = 6
	feedbackTerms    = 16
	feedbackWeight   = 0.25
	feedbackOfOthers = 0.7

	// The share of its score that a line passes to the next, to the one before,
	// and in addition to the answer to its question.
	forwardShare = 0.25
	backShare    = 0.32
	answerShare  = 0.3
	// What is passed on fades with each line, and by half over this many bytes.
	lineFade  = 0.9
	fadeBytes = 400

	// A matching conversation and a named date each multiply a line's score, and
	// add a share of the best line's.
	sittingFactor = 0.65
	sittingShare  = 0.15
	dateFactor    = 2
	dateShare     = 0.5
	// How far, and how much, the days after and before a date count. A whole year
	// says little.
	daysAfter    = 10
	afterWeight  = 0.8
	daysBefore   = 4
	beforeWeight = 0.4
	yearWeight   = 0.2

	// These multiply the score of a line whose speaker the query names, and of a
	// line that gives a time when the query asks for a time.
	speakerFactor = 4
	whenFactor    = 1.5

	// A line's prior grows with its terms and falls with the room that it takes.
	substancePower = 0.5
	costPower      = 0.4
	// People tell things in the first person, with a time, and as a talk opens.
	// They seldom do so in a question.
	personalFactor = 1.5
	timedFactor    = 1.2
	openingFactor  = 1.1
	askingFactor   = 0.9

	// Meaning adds up to this many times the best line's score, from so many standard
	// deviations above the mean, along a slight curve.
	meaningFactor = 2
	meaningFrom   = 0.65
	meaningCurve  = 0.3
	// A line's score grows by about this share for each standard deviation of its nearness to the seeds.
	similarityFactor = 0.12
	// seedHits is how many of the best lines are the seeds.
	seedHits = 4
	// leastBest stands in for the best line's score when words find little.
	leastBest = 4

	// A fact's relevance is the weight of the words that it shares with a message, this much for
	// each point of affinity, and this much for each standard deviation of nearness past the given number.
	topicWeight       = 2
	factMeaningWeight = 2
	factMeaningFrom   = 1.2

	// A fact has at least this share of the relevance of another from the same message.
	siblingShare = 0.6

	// Lines below this share of the best are not worth their room.
	scoreFloor = 0.02
)
