package statement

import (
	"strings"

	"omen/internal/clip"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file reads a question whose answer the member may have told.

// These are logarithms of the odds that a question asks what only the member can have told.
const (
	// From likelyOdds, the member is told if no answer is found.
	likelyOdds = 1
	// From nearOdds, the router holds back a search or a fortune.
	nearOdds = -2
	// From possibleOdds, an answer is looked for.
	possibleOdds = -3
	// sequelOdds are added for a question that follows one of that kind.
	sequelOdds = 2
	// plainOdds are added for a sentence that is not worded as a question.
	plainOdds = -3
)

// messageLength is how many characters of a message are read. They are its first and its last, as a question stands there.
const messageLength = 400

// Question is a member's question, whose answer may be among the things that they have told.
type Question struct {
	Reading
	// IsOfSelf is set if nobody else could have given the answer.
	IsOfSelf bool
	// MayBeOfSelf is also set for "how old are the twins?", which may as well be about others.
	MayBeOfSelf bool
	// NamesSelf is set if the question has a word such as "I" or "my".
	NamesSelf bool
	// Sort is empty until Widened has filled it.
	Sort Sort
	// paraphrases are other words for those that the question has, and are filled with Sort.
	paraphrases []string

	odds float64
	// text is normalized, and without lookalikeWords.
	text string
	// owner is the word for whoever or whatever is asked about, if no list has it.
	owner string
}

// Ask reads a message. It reports false unless the message asks for a particular thing, which the
// member may have told. Of several such questions, it returns the likeliest.
func Ask(message string) (best Question, isAsked bool) {
	sentences := Sentences(clip.Ends(lexicon.WithoutShown(message), messageLength), nil)
	for i, sentence := range sentences {
		text := normalize(sentence)
		if !mayBeQuestion(text) {
			continue
		}
		passage := passageAround(sentences, i)
		q := readQuestion(sentence)
		if !q.hasMatter() { // "Which one was it?" leaves the matter to its neighbours.
			q = readQuestion(passage)
		}
		q = q.withOdds(oddsOfSelf(passage))
		if !IsQuestion(text) {
			q = q.withOdds(q.odds + plainOdds)
		}
		if q.isWorthALook() && (!isAsked || q.odds > best.odds) {
			best = q
			isAsked = true
		}
	}
	return best, isAsked
}

// passageAround returns a sentence with the one before it, unless that is a question of its own.
func passageAround(sentences []string, i int) string {
	passage := sentences[max(i-1, 0) : i+1]
	if AsksForThing(passage[0]) && readQuestion(sentences[i]).hasMatter() {
		return sentences[i]
	}
	return strings.Join(passage, " ")
}

func readQuestion(written string) Question {
	reading := Read(written)
	text := withoutLookalikes(reading.normalized)
	q := Question{Reading: reading, NamesSelf: ofOwnLife.MatchString(text), text: text, owner: ownerIn(text)}
	if q.onlySeemsToAskAge() {
		q.topics &^= vocab().named["age"]
	}
	return q
}

func (q Question) withOdds(odds float64) Question {
	q.odds = odds
	q.IsOfSelf = odds > likelyOdds
	q.MayBeOfSelf = odds > possibleOdds
	return q
}

func (q Question) hasMatter() bool { return len(q.Terms) > 0 || q.topics != 0 || q.relations != 0 }

func (q Question) isWorthALook() bool {
	isForFortune := ofFortune.MatchString(q.text) && !recalling.MatchString(q.text)
	if !q.hasMatter() || isForFortune || ofDespair.MatchString(q.text) {
		return false
	}
	return q.IsOfSelf || q.MayBeOfSelf && IsQuestion(q.normalized) || asksForThing(q.text)
}

// asksForThing goes by the wording alone, and so holds for "what is the capital of Peru?" too.
func asksForThing(text string) bool {
	isOpen := questionWord.MatchString(text) || recalling.MatchString(text) || quiz.MatchString(text)
	return isOpen && IsQuestion(text) && !seeksAdvice.MatchString(text)
}

// AsksForThing reports whether a sentence asks what, where or the like. It needs no classifier.
func AsksForThing(sentence string) bool { return asksForThing(withoutLookalikes(normalize(sentence))) }

// AsksOfSelf reports whether a message asks what only its author can have told.
func AsksOfSelf(message string) bool {
	q, isAsked := Ask(message)
	return isAsked && q.IsOfSelf
}

// LeansToSelf is IsOfSelf, and also holds for a question with "I" or "my" that is only a little less likely to be.
func (q Question) LeansToSelf() bool { return q.IsOfSelf || q.NamesSelf && q.odds > nearOdds }

// AfterOwnQuestions returns the question as it reads after the member's questions about themselves, when
// "my" or 私の is often left out.
func (q Question) AfterOwnQuestions() Question { return q.withOdds(q.odds + sequelOdds) }

// Knowing returns the question as it reads to someone who has been told these statements. "How old
// is Ana?" is about the member's sister, once they have introduced "my sister Ana". Likewise,
// news of Ana may then answer a question on "my sister".
func (q Question) Knowing(statements []Reading) Question {
	for _, told := range statements {
		isNamed := told.name != "" && lexicon.HasWord(q.text, lexicon.Normalize(told.name))
		isOwnerKnown := q.owner != "" && told.relations != 0 && lexicon.HasWord(told.normalized, q.owner)
		if isNamed || isOwnerKnown {
			q.IsOfSelf = q.IsOfSelf || asksForThing(q.text)
		}
		if isNamed {
			q.relations |= told.relations
			q.name = told.name
		}
		if q.name == "" && !told.isNameGuessed && q.relations != 0 && q.relations == told.relations {
			q.name = told.name
		}
	}
	return q
}

// Widened returns the question with the words that may answer it or restate it. Ask leaves those out, as only a look-up needs them.
func (q Question) Widened() Question {
	q.Sort = sortAskedIn(q.text)
	q.paraphrases = paraphrasesOf(q.text)
	return q
}

// IsOfPast reports whether the question asks how things used to be, or where the member or something of theirs
// comes from. No later news changes that.
func (q Question) IsOfPast() bool { return q.isOfPast || ofOrigin.MatchString(q.text) }

var ofOrigin = lazyregexp.New(`\bhome ?town\b|出身|地元|故郷|生まれ|実家(?:は|って)?どこ|` +
	`\bdid (?:i|we) (?:first )?meet\b|馴れ初め|知り合っ|出会っ|きっかけ|(?:誰|だれ)(?:に|から)もらった|(?:誰|だれ)がくれた|くれたのは`)

// doYouKnow matches the end of 「私の車、わかる？」.
var doYouKnow = lazyregexp.New(`(?:を|は|って)?、?(?:(?:覚えて|おぼえて|知って)い?(?:る|ます)|わかる|分かる|言える)か?[?。]*$`)

// Direct returns a Japanese question such as 「私の車、わかる？」 as 「私の車は？」, since a small
// model would answer only whether it knows. It returns "" for any other.
func (q Question) Direct() string {
	if !doYouKnow.MatchString(q.normalized) {
		return ""
	}
	matter := doYouKnow.ReplaceAllString(q.normalized, "")
	if questionWord.MatchString(lookalikeWords.ReplaceAllString(matter, " ")) {
		return matter + "？"
	}
	return matter + "は？"
}
