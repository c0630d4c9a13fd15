package route

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"omen/agent/internal/classify"
)

// lessonFiles has labelled messages, from which five small classifiers learn how people
// word things. lessons/README.md gives the format. Each classifier is trained at its
// first use, which a hosted model never makes.
//
//go:embed lessons/*.tsv
var lessonFiles embed.FS

// These are the labels of the lessons that answer a question with yes or no.
const yes, no = "yes", "no"

// afterOffer is the context of a message that answers an offer. Any other context is a kind of move.
const afterOffer = "offer"

var placeholders = strings.NewReplacer("{self}", string(selfMark), "{other}", string(firstOtherMark), "{link}", string(classify.LinkMark))

// lesson is one line of a file.
type lesson struct {
	// context is set only for follow-ups.
	context string
	label   string
	text    string
}

func readLessons(names ...string) []lesson {
	var lessons []lesson
	for _, name := range names {
		file, err := lessonFiles.ReadFile("lessons/" + name)
		if err != nil {
			panic(err) // The file is part of the program.
		}
		for line := range strings.Lines(string(file)) {
			columns := strings.Split(strings.TrimSpace(line), "\t")
			if len(columns) < 2 {
				panic(fmt.Sprintf("lessons/%s has a line with no tab: %q", name, line))
			}
			slices.Reverse(columns)
			l := lesson{text: placeholders.Replace(classify.Plain(columns[0])), label: columns[1]}
			if len(columns) > 2 {
				l.context = columns[2]
			}
			lessons = append(lessons, l)
		}
	}
	return lessons
}

// moveLessons are kept, as three of the classifiers learn from them. They must not be changed.
var moveLessons = sync.OnceValue(func() []lesson { return readLessons("moves.en.tsv", "moves.ja.tsv") })

func train(lessons []lesson) *classify.Model {
	examples := make([]classify.Example, len(lessons))
	for i, l := range lessons {
		examples[i] = classify.Example{Label: l.label, Features: featuresOf(l.context, l.text)}
	}
	return classify.Train(examples)
}

// featuresOf gives each feature twice where there is a context, once by itself and once
// with the context. So "again!" can be a yes after a fortune and a no after a forecast.
func featuresOf(context, text string) []classify.Feature {
	// Which of the other characters is named makes no difference to what is asked.
	text = otherMarks.ReplaceAllString(text, string(firstOtherMark))
	text = withoutAddress(text)
	features := classify.Features(text, withTopicMarks(text))
	if context == "" {
		return features
	}
	for _, feature := range slices.Clone(features) {
		features = append(features, feature.With(context))
	}
	return features
}

var (
	// moveModel also learns short replies such as "yes please" as plain talk, which they
	// are to a classifier that does not see the exchange before.
	moveModel = sync.OnceValue(func() *classify.Model {
		lessons := slices.Clone(moveLessons())
		for _, l := range readLessons("follow-ups.tsv") {
			if l.label == no || l.context == afterOffer {
				lessons = append(lessons, lesson{label: plainLabel, text: l.text})
			}
		}
		return train(lessons)
	})

	offerModel = sync.OnceValue(func() *classify.Model { return train(readLessons("offers.tsv")) })

	// Requests of every kind have much the same shape, so errands are learnt from them too.
	errandModel = sync.OnceValue(func() *classify.Model {
		lessons := readLessons("errands.tsv")
		for _, l := range moveLessons() {
			switch kind(l.label) {
			case fortune, weather, search:
				lessons = append(lessons, lesson{label: yes, text: l.text})
			case plainLabel:
				lessons = append(lessons, lesson{label: no, text: l.text})
			}
		}
		return train(lessons)
	})

	// Most messages that come after a move have nothing to do with it, so follow-ups
	// are also set against plain talk.
	followUpModel = sync.OnceValue(func() *classify.Model {
		lessons := readLessons("follow-ups.tsv")
		contexts := []string{string(fortune), string(weather), afterOffer, string(clock), string(search), string(gift), string(throw), string(custom)}
		for i, l := range moveLessons() {
			if l.label == plainLabel && isShort(l.text) {
				lessons = append(lessons, lesson{context: contexts[i%len(contexts)], label: no, text: l.text})
			}
		}
		return train(lessons)
	})
)

// trainAll trains the classifiers that a turn may need.
func trainAll(hasErrands bool) {
	moveModel()
	offerModel()
	followUpModel()
	laterModel()
	if hasErrands {
		errandModel()
	}
}

// plainLabel is how the lessons write the kind talk, whose own value is empty.
const plainLabel = "talk"

// odds has, for each kind of move, the logarithm of how much likelier it is than plain talk.
type odds map[kind]float64

func oddsOf(model *classify.Model, text string) odds {
	found := odds{}
	for label, value := range model.LogOdds(featuresOf("", text), plainLabel) {
		if label != plainLabel {
			found[kind(label)] = value
		}
	}
	return found
}

// oddsOfYes returns the logarithm of how much likelier a yes is than a no.
func oddsOfYes(model *classify.Model, context, text string) float64 {
	return model.LogOdds(featuresOf(context, text), no)[yes]
}
