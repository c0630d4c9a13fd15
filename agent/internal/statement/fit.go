package statement

import (
	"strings"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file keeps from a small model the statements that it would mistake for an answer. It gives
// a sister's name for the brother's, any date for a birthday, and a liking for a dislike.

// Fit says whether a statement is about the person and the kind of thing that a question is.
type Fit int

const (
	// Misfit is for a statement about someone else, or without the kind of thing that is asked for.
	Misfit Fit = iota
	// Loose is for one that does not say whom it is about, or says so in other words, as "the twins" for "my sons".
	// It is also for one that has no number, where an amount is asked for.
	Loose
	// Close is for any other.
	Close
)

// FitOf returns how well a statement fits the question.
func (q Question) FitOf(told Reading) Fit {
	isOthersAttribute := q.relations == 0 && told.subject != 0 && q.IsStatedIn(told)
	mayBeOthersAge := q.relations == 0 && q.isOn("age") && told.mayGiveRelationsAge()
	if q.lacksKindIn(told) || isOthersAttribute {
		return Misfit
	}
	isOfSamePerson := q.isOfSamePersonAs(told)
	switch {
	case isOfSamePerson && q.asksAmount() && !told.hasNumber: // It may be in words, such as "a grand".
		return Loose
	case isOfSamePerson && q.missesPartnerIn(told):
		return Loose
	case isOfSamePerson && !mayBeOthersAge:
		return Close
	case told.IsOfSelfAlone() && told.attribute != "":
		return Misfit
	case ofSomeone.MatchString(q.text): // The answer may itself be a relation.
		return Loose
	case q.isOn("age") && !told.isOn("age"): // A mere number is not enough.
		return Misfit
	case q.relations&(vocab().named["son"]|vocab().named["daughter"]) != 0 && ofChild.MatchString(told.normalized):
		return Loose
	case q.isOn("job") && told.isOn("job"): // A job with nobody named is the member's own.
		return Misfit
	case told.relations != 0 && !mayBeOthersAge:
		return Misfit
	}
	return Loose
}

var (
	// comingOfAge matches "turns 80 in April", which gives a birthday without that word.
	comingOfAge = lazyregexp.New(`\bturn(?:s|ing)? \d+ (?:in|on) (?:the )?(?:\d|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)|\d[月日][でに]\d+歳?になる`)
	// afterAge captures whom an age describes, as in 「2歳の息子」.
	afterAge = lazyregexp.New(`[歳才]の(.{1,2})|\byear[ -]old (\w+)`)
	// ofGift matches a question for what was given on a birthday, and not for its date.
	ofGift = lazyregexp.New(`\b(?:presents?|gifts?)\b|プレゼント|贈|もらっ|あげ`)
	// cameFrom matches a sign that a statement on a home also says where someone was before.
	cameFrom = lazyregexp.New(`から|を出て|上京|ずっと|生まれ`)
	// ageLimit matches an age that someone has not reached.
	ageLimit = lazyregexp.New(`[歳才]までに|[歳才]になったら`)
)

// mayGiveRelationsAge reports whether an age in the text may be that of a relation whom it names.
func (r Reading) mayGiveRelationsAge() bool {
	return r.relations != 0 && (thirdPerson.MatchString(r.normalized) || relationsIn(captured(afterAge, r.normalized)) != 0)
}

// namedMatters are those that nobody tells of without one of a few words. A small model gives any trip for a honeymoon.
var namedMatters = []struct{ asked, told *lazyregexp.Regexp }{
	{lazyregexp.New(`\bhoneymoon|新婚旅行|ハネムーン`), lazyregexp.New(`moon|wedding|marri|婚|ハネムーン|挙式|式の|入籍`)},
	{lazyregexp.New(`\bmaiden name|旧姓`), lazyregexp.New(`maiden|name|marri|\bn[eé]e\b|姓|[苗名]字|結婚|独身`)},
}

// lacksKindIn reports whether a statement cannot have the kind of thing that is asked for.
func (q Question) lacksKindIn(told Reading) bool {
	for _, matter := range namedMatters {
		if matter.asked.MatchString(q.text) {
			return !matter.told.MatchString(told.normalized)
		}
	}
	switch {
	case q.isOn("blood"):
		return !told.isOn("blood")
	case q.isOn("hometown") && !q.isOn("home") && told.isOn("home") && i18n.IsJapanese(q.text): // A small model takes 住んでる for 出身.
		return !told.isOn("hometown") && !told.isOfPast && !cameFrom.MatchString(told.normalized)
	case q.isOn("birthday") && !ofGift.MatchString(q.text):
		return !told.isOn("birthday") && !comingOfAge.MatchString(told.normalized)
	case q.isOn("age") && !told.isOn("age") && !told.hasNumber:
		return true
	case q.isOn("age") && ageLimit.MatchString(told.normalized):
		return !ageLimit.MatchString(q.text)
	}
	return q.feeling()*told.feeling() < 0 && !q.Touches(told)
}

// isOfSamePersonAs reports whether a statement names whoever or whatever the question is about. The member needs no naming.
func (q Question) isOfSamePersonAs(told Reading) bool {
	if q.relations == 0 {
		return q.owner == "" || strings.Contains(told.normalized, q.owner)
	}
	named := vocab().named
	isOfPartner := q.relations&named["partner"] != 0 && told.isOfCouple
	isOfParent := q.relations&(named["mother"]|named["father"]) != 0 && ofParents.MatchString(told.normalized)
	isNamed := q.name != "" && told.SharedWords(Read(q.name)) > 0
	return q.IsOfRelationIn(told) || isOfPartner || isOfParent || isNamed
}

// missesPartnerIn reports whether the question is on a relation's partner, and a statement names only the relation.
func (q Question) missesPartnerIn(told Reading) bool {
	partner := vocab().named["partner"]
	return ofTheirPartner.MatchString(q.text) && q.relations&^partner != 0 && told.relations&partner == 0
}

var ofTheirPartner = lazyregexp.New(`'s (?:husband|wife|partner|(?:boy|girl)friend|fianc)|の(?:夫|妻|旦那|嫁|奥さん|彼[氏女]|結婚相手|婚約者)`)

// These match the words for parents and children that do not say which is meant.
var (
	ofParents = lazyregexp.New(`\bmy (?:parents|folks)\b|(?:^|[^の]|(?:` + lexicon.JapaneseI + `|うち)の)両親`)
	ofChild   = lazyregexp.New(`\b(?:(?:my|our|one) (?:kids?|child|children)|twins)\b|うちの子|[上下]の子|子ども[がは]|子供[がは]`)
)

// ofOwner captures "Kristin" in "what does Kristin do?", and 顧問 in 「顧問の名前は？」. Before 仕事 or 趣味, a Japanese
// word needs an honorific, as it may as well be 普段 or 一番.
var ofOwner = lazyregexp.New(`\b(?:does|did|is|was) (\w+) (?:do|live|work|study|drive|on|from)\b|\b(\w+)'s (?:name|job|age|birthday)\b|` +
	`(?:^|[の、。 ])` + japaneseName + `(?:のお?(?:名前|年齢|誕生日)|(?:さん|くん|ちゃん)のお?(?:名前|年齢|誕生日|仕事|職業|出身|趣味))`)

// japaneseName captures a word with no の or は in it.
const japaneseName = `([\p{Han}ァ-ヺー]{2,}|[ぁ-ねば-ゖ]{3,5}?)`

// noOwner matches what stands in an owner's place, and is the member or a time.
var noOwner = lazyregexp.New(lexicon.JapaneseI + `|自分|うち|現在|以前|本当|実際|時代|今年`)

// ownerIn returns the word for whoever or whatever a normalized question is about, or "" if that is the member or a known word.
func ownerIn(question string) string {
	owner := captured(ofOwner, question)
	if lexicon.IsStopWord(owner) || noOwner.MatchString(owner) || ofKin.MatchString(owner) || groupsIn(owner) != 0 {
		return ""
	}
	return owner
}

// feeling is 1 for a text on what someone likes, -1 for what they dislike, and 0 for both, neither or a denial.
func (r Reading) feeling() (sum int) {
	if r.isDenial {
		return 0
	}
	if r.isOn("liking") {
		sum++
	}
	if r.isOn("disliking") {
		sum--
	}
	return sum
}

// HasAversion reports whether a text is on something that a person dislikes, fears or must avoid.
func (r Reading) HasAversion() bool {
	return r.isOn("disliking") || r.isOn("fear") || r.isOn("allergy")
}
