package statement

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"omen/agent/internal/classify"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file tells "what do I drink before bed?", which only the member can have told, from
// "what should I drink before bed?". No rule does that, and neither does a small model, so a
// classifier learns it from labelled messages.

// lessons/README.md gives the format of these.
var (
	//go:embed lessons/en.tsv
	englishLessons string
	//go:embed lessons/ja.tsv
	japaneseLessons string
)

const ownLabel, otherLabel = "own", "other"

// intentModel is trained at its first use, which a hosted model never makes.
var intentModel = sync.OnceValue(func() *classify.Model {
	var examples []classify.Example
	for line := range strings.Lines(englishLessons + japaneseLessons) {
		label, message, _ := strings.Cut(strings.TrimSpace(line), "\t")
		examples = append(examples, classify.Example{Label: label, Features: featuresOf(message)})
	}
	return classify.Train(examples)
})

// Prepare does the work that would delay the first question.
func Prepare() { intentModel() }

// oddsOfSelf returns the logarithm of the odds that a passage asks what only its author can have told.
func oddsOfSelf(passage string) float64 {
	return intentModel().LogOdds(featuresOf(passage), otherLabel)[ownLabel]
}

// featuresOf adds the pairs of cues to the words, since "my" and "remember" say more together than apart.
func featuresOf(passage string) []classify.Feature {
	text := normalize(passage)
	features := classify.Features(classify.Plain(text))
	cues := cuesIn(withoutLookalikes(text))
	for i, isPresent := range cues {
		if !isPresent {
			continue
		}
		cue := classify.Feature(0).With("cue").With(strconv.Itoa(i))
		for j, isOtherPresent := range cues {
			features = append(features, cue.With(strconv.Itoa(j)).With(strconv.FormatBool(isOtherPresent)))
		}
	}
	return features
}

// cuesIn returns the signs that hold for many wordings, and so are learnt from few lessons.
func cuesIn(text string) []bool {
	found := groupsIn(text)
	return []bool{
		IsQuestion(text),
		questionWord.MatchString(text),
		recalling.MatchString(text),
		quiz.MatchString(text),
		ofOwnLife.MatchString(text),
		ofOwnFacts.MatchString(text),
		seeksAdvice.MatchString(text),
		ofFortune.MatchString(text),
		ofHabit.MatchString(text),
		ofCharacter.MatchString(text),
		found&vocab().relations != 0,
		found&vocab().topics != 0,
		found&vocab().singles != 0,
	}
}

var (
	// ofOwnLife matches a question in which the member, or what is theirs, is spoken of.
	ofOwnLife = lazyregexp.New(`\b(?:my|our|mine|i|im|me|us)\b|\bdo we\b|(?:` + lexicon.JapaneseI + `|自分|うち|[我わ]が家)(?:[^たらも]|$)`)
	// ofOwnFacts matches a question that asks what is so of the member, and does not merely mention them.
	ofOwnFacts = lazyregexp.New(`\b(?:what|when|where|whereabouts|which|who|how)\b.*?(?:'s|s|\b(?:are|were|do|did|am|have|don't|can't|of)) (?:\w+ and )?(?:i|we|my|our)\b|` +
		`\b(?:what|where|who)(?:'s| is| was) the (?:\w+ ){1,2}(?:i|we) \w|名前|飼って|[でま]した|だった|てる|てた`)
	// ofHabit matches the kinds of "how do I" that ask what is so.
	ofHabit = lazyregexp.New(`\bhow do i (?:get around|get to (?:work|school|class|campus|the office)|commute|take my|like my)\b|\b(?:usually|normally|always|these days|nowadays)\b|いつも|ふだん|普段`)
	// ofCharacter matches a question on the character, or on what it is to do.
	ofCharacter = lazyregexp.New(`\byour\b|\b(?:are|would|will|can) you\b|あなた|[君][はの]|きみ[はの]|そっち|てくれる\?`)
	// seeksAdvice matches a question that the character is to think about, and not to remember.
	seeksAdvice = lazyregexp.New(`\b(?:should|shall|could i|can (?:i|my)|would|will (?:i|it|you|my|we|be)|an? (?:good|nice|cute|better)|if|why|best way|how (?:do|can) i (?:\w+)|what do i do (?:about|now|with|when)|do you (?:think|like|want|recommend|suggest)|` +
		`how (?:are|do) you|how about|what about|how(?:'s| is) my|wrong with|the (?:\w+ )+i (?:can|could|need) \w+|missing|miss|doing wrong|talking about|supposed to|your)\b|` +
		`ばいい|たらいい|べき|おすすめ|オススメ|どうしよ|どう思|と思う|方がいい|ほうがいい|なんで(?:[^すし]|$)|何がいい|どんな人|作り方|やり方|(?:原因|理由|どう).{0,4}だろ|てんだろ|さっき|なぜ|どうして|似合|あなた|君の|きみの`)
	// ofDespair matches a cry that is worded like a question of memory. It must never get "you have not told me".
	ofDespair = lazyregexp.New(`\b(?:my purpose|point of (?:my life|living|me)|reason to live|i (?:still )?(?:alive|living for)|i belong)\b|生きて?い?る(?:意味|理由|価値|ん)|存在(?:価値|意義)|居場所|死にたい|消えたい`)
	// ofFortune matches a question that only a fortune can answer.
	ofFortune = lazyregexp.New(`\b(?:fortune|lucky?|horoscope|future|fate|destiny|chances|odds|in store|my (?:cards|stars))\b|運[勢は気命]|ラッキー|相性|いつ(?:でき|結婚でき)`)
)
