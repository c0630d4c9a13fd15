package statement

import (
	"strings"

	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file tells a question from a statement, though chat often has no question mark.

// englishWh and japaneseWh match the words for what, where and the like.
const (
	englishWh  = `what|when|where|whereabouts|which|who|whom|whose|how`
	japaneseWh = `何|なに|なん|どこ|いつ|誰|だれ|どなた|どの|どれ|どんな|どっち|どちら|いくつ|いくら|どうやって`
)

// ofAnything matches a question that asks for a thing in the form of a yes or no.
const ofAnything = `\bdo i have any\b|\bis there (?:anything|any \w+) (?:that )?(?:i can't|i don't|i must|i'?m)\b`

// japaneseEnd matches what may follow the last word of a Japanese sentence.
const japaneseEnd = `(?:、?(?:` + lexicon.JapaneseI + `|うち))?(?:[w笑〜ー]|\PL)*$`

// wasAsked matches what follows someone else's question in 「まだ寝てるの？って笑われた」.
const wasAsked = `って(?:言わ|聞か|訊か|笑わ|怒ら)れ(?:て|る|まし|た(?:[^ら]|$))`

// bareTopic matches the end of 「上司の名前は」, which leaves the rest to the listener.
const bareTopic = `^[^、]*(?:[\p{Han}ァ-ヺー]|\p{Han}[いちみりき]|の|もん|やつ|なまえ)は。*$`

// afterthought matches a statement that ends in its topic, as 「札幌に住んでるよ妹は」 does.
const afterthought = `(?:(?:[るいただす][よねわぞ]|んだ|です).*|今[日回夜年朝度]?|最近|昨日|明日|` + lexicon.JapaneseI + `)は。*$`

var (
	englishAsking = lazyregexp.New(`^(?:(?:since|about|at|in|n) )?(?:` + englishWh + `|why)\b|` +
		`^(?:is|are|does|tell me|remind me|(?:do|did|can|could|should|would|am) (?:i|we|you|my))\b|` +
		`\b(?:what|when|where|who)(?:'s my| is my| (?:\w+ )?(?:do|did|am) i)\b|` +
		`, (?:` + englishWh + `)(?: \w+){0,2}(?:'s| (?:is|are|was|do|does|did|am|should)) (?:i|we|my|our)\b|` +
		`, (?:what|which) \w+$|\b(?:do you|^you) remember\b`)
	japaneseAsking = lazyregexp.New(`(?:っけ[なね]?|(?:[るいたのう]|(?:` + japaneseWh + `).*)かな|かいな|(?:教|おし)えて(?:ください)?|(?:[でま]す|しょう|[のるたうんだ]|ない)かね?|` +
		`(?:何|なに|どこ|いつ|誰|だれ|どれ|どっち|いくつ|いくら)\p{Han}{0,2}(?:だ|だった|なの)?|[^はがもを]誰よ|(?:名前|仕事|職業|趣味|[はて])なんだった|、何の[\p{Han}ァ-ヺー]+|(?:何|なに|なんて|どこ|いつ|誰|どうやって).{0,8}の|(?:` + japaneseWh + `).{0,8}(?:だろう?ね?|っけ、.*))` + japaneseEnd + `|` + bareTopic)
	// quiz matches a question that is put as a riddle.
	quiz = lazyregexp.New(`(?:^|, |you can(?:'t)? )(?:(?:guess|name) my|name the \w+ i)\b|(?:(?:` + japaneseWh + `).{0,12}でしょ[うー]?か?|当てて(?:みて?)?(?:ください|ごらん)?|[当あ]ててみて?|言ってみて?(?:よ|ください)?|なーん[だや]|どーこだ|だーれだ)` + japaneseEnd + `|といえば\?`)

	// reportedQuestion matches someone else's question that a sentence tells of, and not "I said" with one's own.
	reportedQuestion = lazyregexp.New(`[^「」]「[^「」]*\?」(?:って|と|やって|だって)|\?` + wasAsked + `|\w\w (?:ask(?:s|ed|ing)?|sa(?:ys|id)|goes|went|like),? ["“][^"”]*\?["”]`)
	onlySeemsToAsk   = lazyregexp.New(`^(?:what|when|where|how) (?:i|we|my|an?)\b|^since when i\b|\w \w+ \w+, which (?:is|was|are) (?:my|our)\b|^which (?:means|makes|reminds|explains|\w+s .*, so (?:i|we)\b|(?:is|was) (?:.* )?(?:bc|because|cuz|since|why|but))\b|名前は[^な][ぁ-ゖ]?か[。!]*$|` + afterthought)
	// lookalikeWords matches phrases that contain a word for asking or for seeking advice, and do neither.
	lookalikeWords = lazyregexp.New(`なんだけど|いつ[もか]|(?:なん|何|誰)か|(?:なん|何|どこ|誰|いつ)でも|なんと|何と言っても|誰より|ほとんど|など|そのうち|[母父]の日|if you (remember)|know how much|'s up\b`)

	questionWord = lazyregexp.New(`\b(?:` + englishWh + `)\b|` + ofAnything + `|` + japaneseWh + `|` + bareTopic + `|(?:は|って)\?|(?:わかる|分かる|知ってる|言える)(?:\?|か[。]*$)`)
	recalling    = lazyregexp.New(`\b(?:remember|recall|(?:know|tell me) my|remind me (?:what|where|when|who|which|how|of)|did i (?:ever )?(?:say|tell|mention)|i (?:have )?(?:said|told you|mentioned))\b|` +
		`(?:覚えて|おぼえて)(?:くれて)?(?:い?る|い?ます|ない)|記憶|っけ|言ってた|言った|話した|教えた(?:よ|でしょ)|` +
		`(?:` + lexicon.JapaneseI + `|うち)の.*(?:名前|誕生日|年齢|仕事|趣味|出身地?|好きな.{1,4}?)を?教えて`)
)

func withoutLookalikes(text string) string { return lookalikeWords.ReplaceAllString(text, " $1") }

// IsQuestion reports whether a normalized sentence asks something.
func IsQuestion(text string) bool {
	text = reportedQuestion.ReplaceAllString(text, " ")
	plain := withoutLookalikes(text)
	isWordedAsOne := englishAsking.MatchString(plain) || japaneseAsking.MatchString(plain) || quiz.MatchString(text)
	return strings.Contains(text, "?") || isWordedAsOne && !onlySeemsToAsk.MatchString(text)
}

// mayBeQuestion is looser than IsQuestion, and leaves the decision to the classifier.
func mayBeQuestion(text string) bool {
	plain := withoutLookalikes(text)
	return IsQuestion(text) || questionWord.MatchString(plain) || recalling.MatchString(plain)
}
