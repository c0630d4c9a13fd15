package statement

import (
	"strings"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file recognises a question whose answer only the member can have given.

var (
	recalling    = lazyregexp.New(`\b(?:remember|recall|remind me (?:what|where|when|who|which|how|of)|did i (?:say|tell|mention)|i (?:said|told you|mentioned))\b|(?:覚えて|おぼえて)(?:い?る|い?ます|ない)|っけ|言ってた|言った|話した`)
	questionWord = lazyregexp.New(`\b(?:what|whats|when|where|which|who|whose|how)\b|何|なに|なん|どこ|いつ|誰|だれ|どの|どれ|どんな|どっち|どちら|いくつ|いくら|どうやって|(?:は|って|わかる|分かる|知ってる)\?`)
	// quiz matches a Japanese question that has no question mark.
	quiz = lazyregexp.New(`(?:でしょう|当てて(?:みて)?|言ってみて|なーんだ)[。!〜ー]*$|といえば\?`)
	// ofRelation tells 「犬の名前は？」 from 「犬はなぜ吠えるの？」.
	ofRelation = lazyregexp.New(`名前|飼って|っけ|覚えて|言った|言って|話した|[母父姉妹兄弟妻夫娘]|息子|嫁|旦那|彼|友`)
	// ofOwnLife matches a question in which the member, or what is theirs, is spoken of.
	ofOwnLife = lazyregexp.New(`\b(?:my|our|mine|i|im)\b|\b(?:makes|gives|scares) me\b|(?:私|わたし|あたし|僕|ぼく|俺|おれ|自分|うち)(?:の|は|が|って|、|[^たらも])`)
	// seeksAdvice matches a question that the character is to think about, and not to remember.
	seeksAdvice = lazyregexp.New(`\b(?:should|shall|could i|can i|would|will|if|why|best way|how (?:do|can) i (?:\w+)|what do i do (?:about|now|with|when)|do you (?:think|like|want|recommend|suggest)|` +
		`how (?:are|do) you|how about|what about|how(?:'s| is) my|wrong with|fortune|luck|horoscope|missing|miss|doing wrong|talking about|supposed to|your)\b|` +
		`ばいい|たらいい|べき|おすすめ|オススメ|どうしよ|どう思|と思う|方がいい|ほうがいい|なんで|なぜ|どうして|運勢|似合|あなた|君の|きみの`)
	// ofHabit matches the one "how do I" that asks what is so.
	ofHabit = lazyregexp.New(`\bhow do i (?:usually |normally )?(?:get to (?:work|school|campus|the office)|commute|take my|like my)\b`)
)

// Question is a member's question, whose answer may be among the things that they have told.
type Question struct {
	Reading
	// IsOfSelf is set if nobody else could have given the answer.
	IsOfSelf bool
	text     string
}

// Ask reads a message. It reports false unless the message asks for a particular thing, and
// for neither advice nor anything of the character's own.
func Ask(message string) (Question, bool) {
	for _, sentence := range Sentences(lexicon.WithoutShown(message), nil) {
		text := lexicon.Normalize(sentence)
		isRecalling := recalling.MatchString(text)
		isAsking := IsQuestion(text) && (isRecalling || questionWord.MatchString(text)) || quiz.MatchString(text)
		if !isAsking || seeksAdvice.MatchString(text) && !ofHabit.MatchString(text) {
			continue
		}
		q := Question{Reading: Read(sentence), text: text}
		// Japanese leaves out "my" before a relation, and "I" where the question is plainly one of memory.
		isImplied := i18n.IsJapanese(text) && (q.relations != 0 && ofRelation.MatchString(text) || (isRecalling || quiz.MatchString(text)) && (q.topics != 0 || strings.Contains(text, "話した") || strings.Contains(text, "言った")))
		q.IsOfSelf = ofOwnLife.MatchString(text) || isImplied
		if len(q.Terms) > 0 || q.topics != 0 {
			return q, true
		}
	}
	return Question{}, false
}

// AsksOfSelf reports whether a message asks what only its author can have told.
func AsksOfSelf(message string) bool {
	q, isAsked := Ask(message)
	return isAsked && q.IsOfSelf
}

// Names reports whether the question has the name of someone whom a statement introduces.
func (q Question) Names(told Reading) bool {
	return told.name != "" && lexicon.HasWord(q.text, lexicon.Normalize(told.name))
}

// AsksNameIn reports whether the question asks for the name of the very relation whom a statement introduces.
func (q Question) AsksNameIn(told Reading) bool {
	return told.name != "" && q.topics&^vocab().named["pet"] == vocab().named["name"] && q.relations != 0 && q.relations == told.relations
}

// Touches reports whether the question shares a word with a statement. A topic's words do
// not count: 「好きな食べ物は？」 is far likelier to be about the character.
func (q Question) Touches(told Reading) bool {
	particular := Reading{words: wordsOf(withoutVocabulary(emptyWords.ReplaceAllString(q.text, " ")))}
	shared := particular.SharedWords(told)
	return shared > 0 && 2*shared >= len(particular.words)
}

// IsPlainlyOn reports whether a statement has most of the question's words, or gives the very thing asked for.
func (q Question) IsPlainlyOn(told Reading) bool {
	isAskedAttribute := vocab().named[told.attribute]&q.topics != 0 && told.subject == q.subject
	return isAskedAttribute || 2*q.SharedWords(told) > len(q.words)
}

// MayBeAnsweredBy rules out a statement about someone else, or without the sort of thing asked for.
// Shown a sister's name, a small model gives it for the brother's, and any date for a birthday.
func (q Question) MayBeAnsweredBy(told Reading) bool {
	named := vocab().named
	if required := q.topics & (named["birthday"] | named["blood"]); required != 0 && told.topics&required == 0 {
		return false
	}
	if q.topics&named["age"] != 0 && told.topics&named["age"] == 0 && !told.hasNumber {
		return false
	}
	isOfPartner := q.relations&named["partner"] != 0 && told.isOfCouple
	if q.relations != 0 {
		return q.relations&told.relations != 0 || isOfPartner
	}
	isOthersAttribute := told.subject != 0 && named[told.attribute]&q.topics != 0
	return !isOthersAttribute || q.Names(told)
}
