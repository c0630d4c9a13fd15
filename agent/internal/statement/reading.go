package statement

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// Reading is what a statement or a question is about.
type Reading struct {
	// Terms are those that carry the content.
	Terms lexicon.Terms

	normalized string
	// name is that of the relation or pet whom a statement introduces.
	name string
	// isNameGuessed is set for 「猫のモチ」, which reads the same as 「猫のトイレ」.
	isNameGuessed bool

	// words has the content as whole words, where Terms cuts Japanese into pairs of letters.
	words []string

	topics, relations groups
	// subject is the relation of whom the text speaks, or zero for the member.
	subject groups
	// attribute names the one thing that the text plainly gives a value, such as "home".
	attribute string
	isChange  bool
	// isEnding is set for news that the member has given something up.
	isEnding bool
	// namesDay is set for a text with a day or a time, and movesDay for news that something is now on another day.
	namesDay, movesDay bool
	// isOfPast is set for a text on how things used to be.
	isOfPast bool
	// isLifelong is set for a text on what a person cannot change.
	isLifelong bool
	// isOfWish is set for a text on what a person hopes to do or become.
	isOfWish bool
	// isNotNow is set for a wish, a plan or what used to be.
	isNotNow bool
	// isDenial is set for "least favourite" and 「好きじゃない」.
	isDenial bool
	// isOfCouple is set for "we", and hasNumber for a number that is no part of a date.
	isOfCouple, hasNumber bool
	// involvesSelf is set if the member has a part in the text, beyond the "my" that opens it.
	involvesSelf bool
}

const weekday = `(?:mon|tues|wednes|thurs|fri|satur|sun)day`

var (
	// emptyWords tell nothing of what a question or a statement is about.
	emptyWords = lazyregexp.New(`\b(?:know|forgot|forget|remember|again|even|really|actually|anymore|these days|currently|got|get|go|going|gone|went|new|one|lol|kinda|sorta|gonna|wanna|gotta|cos|cuz|tho|still|like|every|day|days|time|always|usual|usually|finally|started|well|good|bit|lot|(?:every|any|some|no)thing)\b|` +
		`\b(?:[a-z]+day )?\d\d? [a-z]+ 20\d\d\b|20\d\d年(?:\d+月)?(?:\d+日)?(?:\(.曜日\))?|覚えて|おぼえて|教え[てた]|言える|言って|話して|知って|何|なん|なに|どこ|どんな|だっけ|っけ|` + lexicon.JapaneseI + `|自分|今|最近|前に|一番|いちばん|毎[日朝晩週]`)
	// opening captures as much of a text as may name its subject.
	opening = lazyregexp.New(`^(?:(?:what|where|when|who|how|which)\b.*?\b)?(?:my|our) ((?:\S+ ?){1,2})|^(\w+)(?:'s| is )|^(.{1,12}?)(?:は|が|って|の|、)`)

	// kanaNoun captures a noun in hiragana, such as おやつ, which its pairs of letters do not tell from grammar.
	kanaNoun = lazyregexp.New(`(?:^|[、。 ]|(?:^|[^ぁ-ゖ]|好き)[なの])([ぁ-ゖ]{3,5}?)[はがを]`)
	// ownPart matches a sign that the member has a part in what is told of someone else.
	ownPart  = lazyregexp.New(`\b(?:i|im|me|myself|we|us)\b|. (?:my|our)\b|` + lexicon.JapaneseI + `[^の]|.` + lexicon.JapaneseI + `の|こっちは|くれ|もらっ|教わ|[らわ]れ[てた]|一緒|同じ`)
	number   = lazyregexp.New(`\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)\b|[一二三四五六七八九十][歳才]|[二三四五六七八九][十百千万]`)
	denial   = lazyregexp.New(`\b(?:least|not|never|no)\b|n't|(?:じゃ|では?|く)な[いく]`)
	lifelong = lazyregexp.New(`\b(?:mother[ -]tongue|(?:native|first) language)\b|母国?語`)
	ending   = lazyregexp.New(`\b(?:quit|stopped|gave up|given up|no longer|any ?more|ditched|switched)\b|やめ|辞め`)
	couple   = lazyregexp.New(`\bwe\b|私たち|夫婦`)

	day    = lazyregexp.New(`\b` + weekday + `s?\b|\b(?:week)?days?\b|\bweekends?\b|\d|曜|週末|土日`)
	newDay = lazyregexp.New(`\b(?:to|now|now on) ` + weekday + `s?\b|` + weekday + `s (?:from )?now\b|曜日?に(?:変|なっ|なり|ずれ|移|延)`)

	// ofPast does not go by the tense, as "what was my job again?" asks about the present.
	ofPast = lazyregexp.New(`\b(?:used to|before|previous|my old|originally|gr[eo]w up|as a (?:kid|child)|when i was|back in)\b|昔|以前|^前[のは]|[^名駅午手]前[のは]|時代|(?:^|[^近今日])頃|(?:大学|高校|中学|中高|学生)(?:では|[のん]とき|[のん]時|で.*[てで]い?(?:まし)?た)|中高で|まで[はや]|最初|前職|現役の(?:ころ|とき)|旧姓|る前の|める前は`)
	ofWish = lazyregexp.New(`\b(?:dreams?|someday|one day|bucket list|(?:want|wanna|hope|hoping) (?:to )?(?:be|become))\b|将来|老後|定年後|目指|志望|夢[はがだでやな]|の夢|いつか|なりた[いく]|[きみ]たい[とんも]`)

	changeWords = lazyregexp.New(`\b(?:now|anymore|any more|no longer|instead|these days|nowadays|from now on|new|moved|switched|swapped|changed|quit|stopped|gave up|given up|dropped|sold|traded|replaced|upgraded|` +
		`rescheduled|postponed|pushed|cancell?ed|broke up|left|turned|promoted|transferred|renamed|dyed|ditched|closed|shifted|scrap(?:ped)?|is over|done with|died|gone off|went off|picked up|started|bought|scratch that|forget what i said|in (?:its|their) place|in the end|put me on|correction|put (?:\w+ ){0,3}(?:back|forward)|going with|so (?:i|we) (?:booked|chose|picked|went with))\b|` +
		`(?:か|代)わりに|に改め|今は|いまは|飽き|戻し|始め|はじめた|最近は|今月から|もう.*ない|変え|変わ|変更|変し|改名|替え|換え|やめ|辞め|引っ越|引越|転職|転勤|異動|になった|になっちゃ|になって(?:しま|もう)|になりました|にした|にしました|新しい|延期|中止|ずれ|別れ|売っ|手放|卒業|じゃなくて|移[っり]|直し[たま]`)
)

// unchanged matches the denial of a change.
var unchanged = lazyregexp.New(`変わ(?:ら[なずへん]|って(?:い?な|へん|ませ)|りませ|りな)`)

func isChange(text string) bool {
	return changeWords.MatchString(unchanged.ReplaceAllString(text, " "))
}

// Read takes a statement or a question as it was written.
func Read(written string) Reading {
	text := normalize(written)
	found := groupsIn(text)
	content := emptyWords.ReplaceAllString(text, " ")
	r := Reading{
		normalized: text,
		Terms:      lexicon.TermsOf(content),
		words:      wordsOf(content),
		topics:     found & vocab().topics,
		relations:  found & vocab().relations,
		isChange:   isChange(text),
	}
	maps.DeleteFunc(r.Terms, func(_ string, kind lexicon.Kind) bool { return kind == lexicon.HiraganaPair })
	for _, noun := range kanaNoun.FindAllStringSubmatch(content, -1) {
		r.Terms[noun[1]] = lexicon.Word
		r.words = append(r.words, noun[1])
	}
	if r.relations != 0 {
		r.subject = relationsIn(captured(opening, ownPrefix.ReplaceAllString(text, "")))
		r.name, r.isNameGuessed = nameIn(written)
	}
	r.hasNumber = number.MatchString(content)
	r.isOfPast = ofPast.MatchString(text)
	r.isOfWish = ofWish.MatchString(text)
	r.isEnding = ending.MatchString(text)
	r.isLifelong = lifelong.MatchString(text)
	r.namesDay = day.MatchString(text)
	r.involvesSelf = ownPart.MatchString(text)
	r.isOfCouple = couple.MatchString(text)
	r.isDenial = denial.MatchString(text)
	r.isNotNow = notNow.MatchString(text)
	r.attribute = attributeIn(text)
	r.movesDay = r.isChange && r.attribute == "" && newDay.MatchString(text)
	if r.attribute != "" && r.subject == 0 && !statesOwnAttribute(text) {
		r.subject = someoneElse
	}
	return r
}

var ownPrefix = lazyregexp.New(`^(?:` + lexicon.JapaneseI + `|うち)の`)

// isOn takes the name of a topic in words.txt.
func (r Reading) isOn(topic string) bool { return r.topics&vocab().named[topic] != 0 }

// IsOfSelfAlone reports whether a text names nobody else, and has "I" or plainly gives a home, a job or the like.
func (r Reading) IsOfSelfAlone() bool {
	return r.relations == 0 && !thirdPerson.MatchString(r.normalized) && (r.involvesSelf || r.attribute != "" && r.subject == 0)
}

// NamesRelation reports whether a text speaks of a relation or a pet.
func (r Reading) NamesRelation() bool { return r.relations != 0 }

// SpeaksOfName reports whether a text has a word such as "called" or 名前.
func (r Reading) SpeaksOfName() bool { return r.isOn("name") }

// IsChange reports whether a statement is worded as news.
func (r Reading) IsChange() bool { return r.isChange }

// IsOfWish reports whether a text is on what a person hopes to do or become.
func (r Reading) IsOfWish() bool { return r.isOfWish }

// IsReminiscence reports whether a statement is on how things used to be, and tells of no change.
func (r Reading) IsReminiscence() bool { return r.isOfPast && !r.isChange }

// InvolvesSelf reports whether the member has a part in what is told.
func (r Reading) InvolvesSelf() bool { return r.involvesSelf }

// Name returns the name of the relation or pet whom a statement introduces, as it was written, or "".
// A guessed name may be a common noun.
func (r Reading) Name() (name string, isGuessed bool) { return r.name, r.isNameGuessed }

// IsOfStandingMatter reports whether a text speaks of a relation or a pet, or of something that
// a person has one of, such as a job or a home.
func (r Reading) IsOfStandingMatter() bool {
	return r.attribute != "" || r.relations != 0 || r.topics&vocab().singles != 0
}

// SharedTopics counts the topics and the relations that two texts have in common.
func (r Reading) SharedTopics(other Reading) int {
	return (r.topics&other.topics | r.relations&other.relations).count()
}

// Affinity weighs what two texts have in common apart from words. A topic, a relation, or speaking
// of the past or of a wish counts one, and a topic that is not broad half as much again.
func (r Reading) Affinity(other Reading) float32 {
	narrow := (r.topics & other.topics &^ vocab().broad).count()
	affinity := float32(r.SharedTopics(other)) + float32(narrow)/2
	if r.isOfPast && other.isOfPast {
		affinity++
	}
	if r.isOfWish && other.isOfWish {
		affinity++
	}
	return affinity
}

// SharedWords counts whole words, as the terms of エアコン and コンビニ overlap.
func (r Reading) SharedWords(other Reading) (n int) {
	for _, word := range r.words {
		if other.has(word) {
			n++
		}
	}
	return n
}

func (r Reading) has(word string) bool {
	return slices.ContainsFunc(r.words, func(own string) bool { return word == own || isShortFor(word, own) || isShortFor(own, word) })
}

// isShortFor reports whether a Japanese word is part of another, or abbreviates it as 入試 does 入学試験.
func isShortFor(short, long string) bool {
	if short[0] < utf8.RuneSelf {
		return false
	}
	if strings.Contains(long, short) {
		return true
	}
	s, l := []rune(short), []rune(long)
	return len(s) == 2 && len(l) == 4 && s[0] == l[0] && s[1] == l[2] && unicode.Is(unicode.Han, s[0])
}

// Covers reports whether a text has all the words of another.
func (r Reading) Covers(other Reading) bool { return other.SharedWords(r) == len(other.words) }

// wordsOf leaves out any lone kanji, and the words for relations.
func wordsOf(text string) []string {
	return slices.DeleteFunc(lexicon.WordingOf(text).Content(), func(word string) bool {
		return utf8.RuneCountInString(word) < 2 || relationsIn(word) != 0
	})
}
