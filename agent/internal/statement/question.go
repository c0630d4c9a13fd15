package statement

import (
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file recognises a question whose answer only the member can have given.

// ofOwnCircle matches a question on the member's household, or on who or what affects them. Any
// other "we" may as well mean the member and the character.
const ofOwnCircle = `\bdo we (?:live|have|own|drive|keep|call)\b|\b(?:makes|gives|scares) me\b|\bwho \w{3,}s (?:for |with )?(?:me|us)\b`

// ofAnything matches a question that asks for a thing in the form of a yes or no.
const ofAnything = `\bdo i have any\b|\bis there (?:anything|any \w+) (?:that )?(?:i can't|i don't|i'?m)\b`

var (
	recalling = lazyregexp.New(`\b(?:remember|recall|(?:know|tell me) my|remind me (?:what|where|when|who|which|how|of)|did i (?:say|tell|mention)|i (?:said|told you|mentioned))\b|(?:覚えて|おぼえて)(?:い?る|い?ます|ない)|っけ|言ってた|言った|話した|` +
		`(?:` + lexicon.JapaneseI + `|うち)の.*(?:名前|誕生日|年齢|仕事|趣味|出身地?|好きな.{1,4}?)を?教えて`)
	questionWord = lazyregexp.New(`\b(?:what|when|where|which|who|whose|how)\b|` + ofAnything + `|何|なに|なん|どこ|いつ|誰|だれ|どの|どれ|どんな|どっち|どちら|いくつ|いくら|どうやって|(?:は|って|わかる|分かる|知ってる)\?`)
	// quiz matches a Japanese question that has no question mark.
	quiz = lazyregexp.New(`(?:(?:何|なん|どこ|いつ|誰|どれ|どっち|いくつ).{0,4}でしょう|当てて(?:みて)?(?:ください|ごらん)?|言ってみて?|なーんだ)[。!〜ー]*$|といえば\?`)
	// ofRelation tells 「犬の名前は？」 from 「犬はなぜ吠えるの？」.
	ofRelation = lazyregexp.New(`名前|飼って|っけ|だった|覚えて|言った|言って|話した|[母父姉妹兄弟妻夫娘]|息子|嫁|旦那|彼|友`)
	// ofTalk matches "what did I say?".
	ofTalk = lazyregexp.New(`話した|言った|て言ってた`)
	// ofOwnLife matches a question in which the member, or what is theirs, is spoken of.
	ofOwnLife = lazyregexp.New(`\b(?:my|our|mine|i|im)\b|` + ofOwnCircle + `|(?:` + lexicon.JapaneseI + `|自分|うち)(?:の|は|が|って|、|[^たらも])`)
	// ofOwnFacts matches a question that asks what is so of the member, and does not merely mention them.
	// Japanese has no such word order, so any text in it matches.
	ofOwnFacts = lazyregexp.New(`\b(?:what|when|where|which|who|how)\b.*?(?:'s|s|\b(?:are|were|do|did|am|have|don't|can't)) (?:the \w+ of )?(?:i|we|my|our)\b|` + ofOwnCircle + `|` + ofAnything + `|[^[:ascii:]]`)
	// ofHowTo matches "how long do I boil an egg?", which has the same form.
	ofHowTo = lazyregexp.New(`\b(?:how (?:long|much|far)|what|where|when) do i (?:say|tell|get(?: (?:my|a|an|for))|give|need|write|put|find|start|begin|click|press|boil|cook|bake|wait|add|leave)\b`)
	// lookalikeWords matches phrases that contain a word for asking or for seeking advice, and do neither.
	lookalikeWords = lazyregexp.New(`なんだけど|いつ[もか]|(?:なん|何|誰)か|そのうち|[母父]の日|if you (remember)|know how much|'s up\b`)
	// seeksAdvice matches a question that the character is to think about, and not to remember.
	seeksAdvice = lazyregexp.New(`\b(?:should|shall|could i|can (?:i|my)|would|will (?:i|it|you|my|we|be)|an? (?:good|nice|cute|better)|if|why|best way|how (?:do|can) i (?:\w+)|what do i do (?:about|now|with|when)|do you (?:think|like|want|recommend|suggest)|` +
		`how (?:are|do) you|how about|what about|how(?:'s| is) my|wrong with|fortune|luck|horoscope|missing|miss|doing wrong|talking about|supposed to|your)\b|` +
		`ばいい|たらいい|べき|おすすめ|オススメ|どうしよ|どう思|と思う|方がいい|ほうがいい|なんで(?:[^すし]|$)|何がいい|どんな人|作り方|やり方|さっき|なぜ|どうして|運勢|似合|あなた|君の|きみの`)
	// ofKin matches the words for relations that say too little to tell which is meant.
	ofKin = lazyregexp.New(`\b(?:kids?|child|children|baby|parents?|family|siblings?|pets?)\b|子|親|家族|兄弟|ペット`)
	// ofSomeone matches a question whose answer is a person.
	ofSomeone = lazyregexp.New(`\bwho\b|誰|だれ`)
	// ofHabit matches the kinds of "how do I" that ask what is so.
	ofHabit = lazyregexp.New(`\bhow do i (?:usually |normally )?(?:get around|get to (?:work|school|class|campus|the office)|commute|take my|like my|work ?out|exercise|relax|unwind|spend my)\b|\bhow do i (?:usually|normally)\b|\bhow do i .*\b(?:these days|nowadays)\b`)
)

// Question is a member's question, whose answer may be among the things that they have told.
type Question struct {
	Reading
	// IsOfSelf is set if nobody else could have given the answer.
	IsOfSelf bool
	// MentionsSelf is also set for "who wants to see my cat?".
	MentionsSelf bool
	// sentence is normalized, and text is the same without lookalikeWords.
	sentence, text string
}

// Ask reads a message. It reports false unless the message asks for a particular thing, and
// for neither advice nor anything of the character's own.
func Ask(message string) (Question, bool) {
	for _, sentence := range Sentences(lexicon.WithoutShown(message), nil) {
		text := lookalikeWords.ReplaceAllString(normalize(sentence), " $1")
		isRecalling := recalling.MatchString(text)
		isAsking := IsQuestion(text) && (isRecalling || questionWord.MatchString(text)) || quiz.MatchString(text)
		if !isAsking || seeksAdvice.MatchString(text) && !ofHabit.MatchString(text) {
			continue
		}
		q := Question{Reading: Read(sentence), sentence: normalize(sentence), text: text}
		q.MentionsSelf = ofOwnLife.MatchString(text)
		asksFacts := isRecalling || ofOwnFacts.MatchString(text) && !ofHowTo.MatchString(text)
		q.IsOfSelf = q.MentionsSelf && asksFacts || q.impliesSelf()
		if len(q.Terms) > 0 || q.topics != 0 {
			return q, true
		}
	}
	return Question{}, false
}

// impliesSelf is for Japanese, which leaves out "my" before a relation, and "I" where the
// question is plainly one of memory.
func (q Question) impliesSelf() bool {
	isOfRelation := q.relations != 0 && ofRelation.MatchString(q.text)
	isOfMemory := recalling.MatchString(q.text) || quiz.MatchString(q.text)
	return i18n.IsJapanese(q.text) && (isOfRelation || isOfMemory && q.topics != 0 || ofTalk.MatchString(q.text))
}

// AsksOfSelf reports whether a message asks what only its author can have told.
func AsksOfSelf(message string) bool {
	q, isAsked := Ask(message)
	return isAsked && q.IsOfSelf
}

// Knowing returns the question as it reads to someone who has been told these statements. "How old
// is Ana?" is about the member's sister, once they have introduced "my sister Ana".
func (q Question) Knowing(statements []Reading) Question {
	for _, told := range statements {
		if told.name != "" && lexicon.HasWord(q.text, lexicon.Normalize(told.name)) {
			q.IsOfSelf = true
			q.relations |= told.relations
			q.name = told.name
		}
	}
	return q
}

// IsOfPast reports whether the question asks how things used to be, which no later news changes.
func (q Question) IsOfPast() bool { return q.isOfPast }

// doYouKnow matches the end of 「私の車、わかる？」.
var doYouKnow = lazyregexp.New(`(?:を|は|って)?、?(?:(?:覚えて|おぼえて|知って)い?(?:る|ます)|わかる|分かる)か?[?。]*$`)

// Direct returns a Japanese question such as 「私の車、わかる？」 as 「私の車は？」, since a small
// model would answer only whether it knows. It returns "" for any other.
func (q Question) Direct() string {
	if !doYouKnow.MatchString(q.sentence) {
		return ""
	}
	matter := doYouKnow.ReplaceAllString(q.sentence, "")
	if questionWord.MatchString(lookalikeWords.ReplaceAllString(matter, " ")) {
		return matter + "？"
	}
	return matter + "は？"
}
