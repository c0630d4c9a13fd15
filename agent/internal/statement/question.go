package statement

import (
	"strings"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file recognises a question whose answer only the member can have given.

// ofOwnCircle matches a question on the member's household, or on who or what affects them. Any
// other "we" may as well mean the member and the character.
const ofOwnCircle = `\bdo we (?:live|have|own|drive|keep|call)\b|\b(?:makes|gives|scares) me\b|\bwho \w{3,}s (?:for |with )?(?:me|us)\b`

// ofAnything matches a question that asks for a thing in the form of a yes or no.
const ofAnything = `\bdo i have any\b|\bis there (?:anything|any \w+) (?:that )?(?:i can't|i don't|i must|i'?m)\b`

// japaneseWh matches the Japanese words for what, where and the like.
const japaneseWh = `何|なに|なん|どこ|いつ|誰|だれ|どの|どれ|どんな|どっち|どちら|いくつ|いくら|どうやって`

var (
	// asking matches a question that has no question mark.
	asking = lazyregexp.New(`^(?:(?:since|about|at|in) )?(?:what|when|where|whereabouts|which|who|how|why)\b|` +
		`^(?:is|are|does|tell me|remind me|(?:do|did|can|could|should|would|am) (?:i|we|you|my))\b|` +
		`\b(?:what|when|where|who)(?:'s my| is my| (?:do|did|am) i)\b|` +
		`(?:っけ|(?:[るいたのう]|(?:` + japaneseWh + `).*)かな|かいな|教えて|言ってみて?|(?:[でま]す|[のるたうんだ]|ない)か|` +
		`(?:何|なに|どこ|いつ|誰|だれ|どれ|どっち|いくつ|いくら)\p{Han}{0,2}(?:だ|だった|なの)?|(?:何|なに|なんて|どこ|いつ|誰|どうやって).{0,8}の|(?:` + japaneseWh + `).{0,8}だろう?ね?)[。!〜ーw]*$`)
	onlySeemsToAsk = lazyregexp.New(`^(?:what|when|where|how) (?:i|we|my|an?)\b|^since when i\b`)

	recalling = lazyregexp.New(`\b(?:remember|recall|(?:know|tell me) my|remind me (?:what|where|when|who|which|how|of)|did i (?:ever )?(?:say|tell|mention)|i (?:said|told you|mentioned))\b|(?:覚えて|おぼえて)(?:い?る|い?ます|ない)|っけ|言ってた|言った|話した|教えた(?:よ|でしょ)|` +
		`(?:` + lexicon.JapaneseI + `|うち)の.*(?:名前|誕生日|年齢|仕事|趣味|出身地?|好きな.{1,4}?)を?教えて`)
	questionWord = lazyregexp.New(`\b(?:what|when|where|whereabouts|which|who|whose|how)\b|` + ofAnything + `|` + japaneseWh + `|(?:は|って)\?|(?:わかる|分かる|知ってる|言える)(?:\?|か[。]*$)`)
	// quiz matches a Japanese question that has no question mark.
	quiz = lazyregexp.New(`(?:(?:` + japaneseWh + `).{0,12}でしょ[うー]|当てて(?:みて?)?(?:ください|ごらん)?|言ってみて?|なーん[だや]\??)[。!〜ー]*$|といえば\?`)
	// ofRelation tells 「犬の名前は？」 from 「犬はなぜ吠えるの？」.
	ofRelation = lazyregexp.New(`名前|飼って|っけ|だった|覚えて|言った|言って|話した|[母父姉妹兄弟妻夫娘]|息子|嫁|旦那|彼|友`)
	// ofTalk matches "what did I say?".
	ofTalk = lazyregexp.New(`話した|言った|て言ってた`)
	// ofOwnLife matches a question in which the member, or what is theirs, is spoken of.
	ofOwnLife = lazyregexp.New(`\b(?:my|our|mine|i|im)\b|` + ofOwnCircle + `|(?:` + lexicon.JapaneseI + `|自分|うち)(?:の|は|が|って|、|[^たらも])`)
	// mayBeOfOwnLife matches "who taught me?", and a "we" that may as well be all mankind.
	mayBeOfOwnLife = lazyregexp.New(`\b(?:\w+ed|\w{3,}s|won|got|brought|taught|gave) (?:me|us)\b|\b(?:do|did|have|are) we\b`)
	// ofOwnFacts matches a question that asks what is so of the member, and does not merely mention them.
	// Japanese has no such word order, so any text in it matches.
	ofOwnFacts = lazyregexp.New(`\b(?:what|when|where|whereabouts|which|who|how)\b.*?(?:'s|s|\b(?:are|were|do|did|am|have|don't|can't|of)) (?:\w+ and )?(?:i|we|my|our)\b|` +
		`\b(?:what|where|who)(?:'s| is| was) the (?:\w+ ){1,2}(?:i|we) \w|` + ofOwnCircle + `|` + ofAnything + `|[^[:ascii:]]`)
	// ofHowTo matches "how long do I boil an egg?", which has the same form.
	ofHowTo = lazyregexp.New(`\b(?:how (?:long|much|far)|what|where|when) do i (?:say|tell|get(?: (?:my|a|an|for))|give|need|write|put|find|start|begin|click|press|boil|cook|bake|wait|add|leave)\b`)
	// lookalikeWords matches phrases that contain a word for asking or for seeking advice, and do neither.
	lookalikeWords = lazyregexp.New(`なんだけど|いつ[もか]|(?:なん|何|誰)か|(?:なん|何|どこ|誰|いつ)でも|なんと|何と言っても|誰より|ほとんど|など|そのうち|[母父]の日|if you (remember)|know how much|'s up\b`)
	// seeksAdvice matches a question that the character is to think about, and not to remember.
	seeksAdvice = lazyregexp.New(`\b(?:should|shall|could i|can (?:i|my)|would|will (?:i|it|you|my|we|be)|an? (?:good|nice|cute|better)|if|why|best way|how (?:do|can) i (?:\w+)|what do i do (?:about|now|with|when)|do you (?:think|like|want|recommend|suggest)|` +
		`how (?:are|do) you|how about|what about|how(?:'s| is) my|wrong with|the (?:\w+ )+i (?:can|could|need) \w+|missing|miss|doing wrong|talking about|supposed to|your)\b|` +
		`ばいい|たらいい|べき|おすすめ|オススメ|どうしよ|どう思|と思う|方がいい|ほうがいい|なんで(?:[^すし]|$)|何がいい|どんな人|作り方|やり方|(?:原因|理由|どう).{0,4}だろ|てんだろ|さっき|なぜ|どうして|似合|あなた|君の|きみの`)
	// ofFuture matches a question that only a fortune can answer.
	ofFuture = lazyregexp.New(`\b(?:fortune|lucky?|horoscope|future|fate|destiny|chances|odds|in store|my (?:cards|stars)|(?:going to|gonna) be)\b|運[勢は気命]|ラッキー|相性|いつ(?:でき|結婚でき)`)
	// ofKin matches the words for relations that say too little to tell which is meant.
	ofKin = lazyregexp.New(`\b(?:kids?|child|children|baby|parents?|family|siblings?|pets?)\b|子|親|家族|兄弟|ペット`)
	// ofAnyPet matches a question that does not say what kind of animal is meant.
	ofAnyPet = lazyregexp.New(`\bpet(?:'s|s)? (?:name|called|named)\b|ペットの名前`)
	// ofSomeone matches a question whose answer is a person.
	ofSomeone = lazyregexp.New(`\bwho\b|誰|だれ`)
	// ofHabit matches the kinds of "how do I" that ask what is so.
	ofHabit = lazyregexp.New(`\bhow do i (?:usually |normally )?(?:get around|get to (?:work|school|class|campus|the office)|commute|take my|like my|work ?out|exercise|relax|unwind|spend my)\b|\bhow do i (?:usually|normally)\b|\bhow do i .*\b(?:these days|nowadays)\b`)
	// ofAbility matches "what instrument can I play?", which may ask what is so as well as what is allowed.
	ofAbility = lazyregexp.New(`\b(?:what|which|how) \w+ can i\b`)
)

// Question is a member's question, whose answer may be among the things that they have told.
type Question struct {
	Reading
	// IsOfSelf is set if nobody else could have given the answer.
	IsOfSelf bool
	// MentionsSelf is also set for "who wants to see my cat?".
	MentionsSelf bool
	// IsRecalling is set for "do you remember…" and 「…だっけ」, whatever they ask about.
	IsRecalling bool
	// sentence is normalized, and text is the same without lookalikeWords.
	sentence, text string
}

// IsQuestion reports whether a normalized sentence asks something.
func IsQuestion(text string) bool {
	isWordedAsOne := asking.MatchString(lookalikeWords.ReplaceAllString(text, " $1")) || quiz.MatchString(text)
	return strings.Contains(text, "?") || isWordedAsOne && !onlySeemsToAsk.MatchString(text)
}

// Ask reads a message. It reports false unless the message asks for a particular thing, and
// for neither advice nor anything of the character's own.
func Ask(message string) (Question, bool) {
	for _, sentence := range Sentences(lexicon.WithoutShown(message), nil) {
		text := lookalikeWords.ReplaceAllString(normalize(sentence), " $1")
		isRecalling := recalling.MatchString(text)
		isAsking := IsQuestion(text) && (isRecalling || questionWord.MatchString(text) || quiz.MatchString(text))
		isForAdvice := seeksAdvice.MatchString(ofAbility.ReplaceAllString(text, " ")) && !ofHabit.MatchString(text)
		isForFortune := ofFuture.MatchString(text) && !isRecalling
		if !isAsking || isForAdvice || isForFortune {
			continue
		}
		q := Question{Reading: Read(sentence), sentence: normalize(sentence), text: text}
		namesSelf := ofOwnLife.MatchString(text)
		q.MentionsSelf = namesSelf || mayBeOfOwnLife.MatchString(text)
		asksFacts := isRecalling || ofOwnFacts.MatchString(text) && !ofHowTo.MatchString(text)
		q.IsOfSelf = namesSelf && asksFacts || q.impliesSelf()
		q.IsRecalling = isRecalling
		if len(q.Terms) > 0 || q.topics != 0 || q.relations != 0 {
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
// is Ana?" is about the member's sister, once they have introduced "my sister Ana". Likewise,
// news of Ana may then answer a question on "my sister".
func (q Question) Knowing(statements []Reading) Question {
	for _, told := range statements {
		if told.name != "" && lexicon.HasWord(q.text, lexicon.Normalize(told.name)) {
			q.IsOfSelf = true
			q.relations |= told.relations
			q.name = told.name
		}
		if q.name == "" && !told.isNameGuessed && q.relations != 0 && q.relations == told.relations {
			q.name = told.name
		}
	}
	return q
}

// IsOfPast reports whether the question asks how things used to be, which no later news changes.
func (q Question) IsOfPast() bool { return q.isOfPast }

// doYouKnow matches the end of 「私の車、わかる？」.
var doYouKnow = lazyregexp.New(`(?:を|は|って)?、?(?:(?:覚えて|おぼえて|知って)い?(?:る|ます)|わかる|分かる|言える)か?[?。]*$`)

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
