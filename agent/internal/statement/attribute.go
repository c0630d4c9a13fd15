package statement

import (
	"slices"
	"strings"

	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file finds the things that a wording leaves in no doubt: a home, a job, an age, a birthday, a
// favourite and a name. A new value replaces the old one with no model's say, so the patterns are strict.

var attributes = []struct {
	name   string
	stated *lazyregexp.Regexp
}{
	{"home", lazyregexp.New(`\b(?:lives?|living|based) in\b|\b(?:moved|relocated) (?:from \w+ )?to\b|に住んで(?:い?る|い?ます)|[にへ]引っ?越し(?:た|ました|て)|在住`)},
	{"job", lazyregexp.New(`\b(?:works?|working|job|gig) (?:now )?as an?\b|(?:仕事|職業)は.{1,12}(?:です|だよ|だ)$|として働いて(?:い?る|い?ます)`)},
	{"age", ownAge},
	{"age", lazyregexp.New(`\bis \d{1,2}(?: years old| now| today|$)|\d歳(?:です|だよ|になった|になりました|、|$)`)},
	{"birthday", lazyregexp.New(`(?:\bbirthday is\b|誕生日は).*\d`)},
}

var (
	ownAge    = lazyregexp.New(`\b(?:i'm|im|i am|turned) \d{1,2}(?: years old| now| today|$)`)
	favourite = lazyregexp.New(`\b(?:favou?rite|fave?) (\w+)(?: \w+)? (?:is|has|was|changed)\b|好きな(\p{Han}+べ物|\p{Han}+み物|\p{Han}+|\p{Katakana}[\p{Katakana}ー]+)[はが、]`)
	// noValue matches a wording that only looks like an attribute: a denial, a kind of home, or a move of an event.
	noValue = lazyregexp.New(`n't\b|\b(?:not|never|least|second|hate|love|like)\b|\b(?:in|to) (?:an?|the|my|this|that|next)\b|\bmoved (?:from \w+ )?to \w+days?\b|` +
		`(?:マンション|アパート|一軒家|団地|寮|実家|部屋|階|近く)[にへ]|番目に`)
	notNow = lazyregexp.New(`\b(?:want|wanna|wish|hope|dream|used to|might|someday|one day|thinking (?:of|about)|plan(?:s|ning)? (?:is )?(?:to|on)|(?:gonna|going to|will) (?:move|quit|sell|switch))\b|[しみきり]たい|いつか|かも|つもり|^(?:昔|以前|前は)`)
	// ownOpening matches the start of a statement whose subject is the member, even if that is left out.
	ownOpening = lazyregexp.New(`^(?:(?:just|finally|recently|still|currently|now|actually|these days,?) )*` +
		`(?:(?:i|im|ive|we)\b(?:'ve|'m| have| am)?(?: \w+)? (?:live|living|based|moved|relocated|work|working|turned|\d|got a (?:new )?(?:job|gig))|` +
		`(?:myself|i'm|im|i am) \w+,(?: \d+,)? (?:living|working)|(?:my )?(?:\S+ )?(?:favou?rite|fave?) |my (?:birthday|(?:new )?job)|(?:\w+ed (?:now )?and )?(?:live|living|based|moved|relocated|work|turned|got a (?:new )?(?:job|gig)))|` +
		`^(?:` + lexicon.JapaneseI + `|うち|自分|今|いま|最近|実)?[はもの、]?(?:仕事は|職業は|誕生日は|[^はがの]*好きな|[^はが[:ascii:]][^はがの]*(?:$|に住|在住|として|住みの\d+歳)|\d)`)
)

// someoneElse is the subject of a statement about a person or thing that is no known relation.
const someoneElse groups = 1 << 63

// attributeIn returns the name of the attribute to which a normalized text gives a value, or "".
func attributeIn(text string) string {
	if noValue.MatchString(text) || notNow.MatchString(text) {
		return ""
	}
	for _, a := range attributes {
		if a.stated.MatchString(text) {
			return a.name
		}
	}
	if thing := captured(favourite, text); thing != "" {
		return "favourite " + lexicon.Stem(thing)
	}
	return ""
}

// statesOwnAttribute reports whether a sentence of a normalized text gives an attribute of the member's.
func statesOwnAttribute(text string) bool {
	for sentence := range strings.SplitSeq(strings.ReplaceAll(text, "。", ". "), ". ") {
		if ownOpening.MatchString(sentence) && attributeIn(sentence) != "" {
			return !hearsay.MatchString(sentence)
		}
		// Japanese goes on about such a subject without naming it again.
		if otherSubject.MatchString(timeAsTopic.ReplaceAllString(sentence, "")) {
			return false
		}
	}
	return false
}

var (
	// otherSubject matches a Japanese sentence that has a subject, which may be a person.
	otherSubject = lazyregexp.New(`[はがも]|(?:さん|くん|ちゃん)、`)
	timeAsTopic  = lazyregexp.New(`^(?:今日|昨日|最近|今|いま|先[週月]|今[週月年]|実)[はも]`)
	// hearsay matches the end of a Japanese sentence on what someone else has told.
	hearsay = lazyregexp.New(`(?:らしい|[ただる]って|そう[だで]|みたい)[ぁ-ゖー]{0,3}$`)
)

// These match text as it was written. Each captures the word for a relation or pet, and then a name.
var (
	plainName = lazyregexp.New(`\b(\pL+)(?:(?: is| who is|['’]s)? (?:called|named)|['’]s name(?: is|['’]s))? ((?:(?:Dr|Mrs?|Ms|Prof(?:essor)?)\.? )?\p{Lu}\pL+)|` +
		`([^、。]+?)(?:の|を飼ってる。)名前は([^、。!！]+?)(?:だ|です|って|$)|([^、。]+?)[は、]([ァ-ヺー]+|[ぁ-ゖ]{2,4})っていう|` +
		`(\p{Han}+|[ァ-ヺー]+)の([ァ-ヺー]{2,}|[ぁ-ゖ]{2,3})(?:と|ちゃん|くん)`)
	guessedName = lazyregexp.New(`(\p{Han}+|[ァ-ヺー]+)の([ァ-ヺー]{2,}|[ぁ-ゖ]{2,3}|\p{Han}{2})(?:[がと、。]|は、|から|だけ|ちゃん|くん|$)|` +
		`(\p{Han}+)は(\p{Han}{1,3})(?:といい[ま、]|と言います|と申|って名前)|\b(\pL+)(?: is|,) (\p{Lu}\p{Ll}+)(?:[,.]|$)`)
	// likeAdjective matches "Irish" and "Catholic", which have a capital and are no names.
	likeAdjective = lazyregexp.New(`\w\w(?:ish|ese|[ci]an|ic|lim|tch|lsh)$|^(?:Thai|Greek|Swiss|Czech|German|Hindu)$`)
)

func nameIn(written string) (name string, isGuessed bool) {
	if name := nameBy(plainName, written); name != "" {
		return name, false
	}
	name = nameBy(guessedName, written)
	if groupsIn(lexicon.Normalize(name)) != 0 || likeAdjective.MatchString(name) {
		return "", false
	}
	return name, name != ""
}

func nameBy(pattern *lazyregexp.Regexp, written string) string {
	for _, match := range pattern.FindAllStringSubmatch(written, -1) {
		parts := slices.DeleteFunc(match[1:], func(part string) bool { return part == "" })
		if relationsIn(lexicon.Normalize(parts[0])) != 0 {
			return strings.TrimSpace(parts[1])
		}
	}
	return ""
}
