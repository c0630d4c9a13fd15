package statement

import (
	"strings"

	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file tells how a statement bears on a question.

var (
	// ofKin matches the words for relations that say too little to tell which is meant.
	ofKin = lazyregexp.New(`\b(?:kids?|child|children|baby|parents?|family|siblings?|relatives?|pets?)\b|子|親|婿|家族|兄弟|きょうだい|ペット`)
	// ofAnyPet matches a question that does not say what kind of animal is meant.
	ofAnyPet = lazyregexp.New(`\bpet(?:'s|s)? (?:name|called|named)\b|ペットの名前`)
	// ofSomeone matches a question whose answer is a person.
	ofSomeone = lazyregexp.New(`\bwho\b|誰|だれ`)
)

// IsOfRelationIn reports whether a statement speaks of a relation or pet that the question does.
func (q Question) IsOfRelationIn(told Reading) bool {
	return q.relations&told.relations != 0 || q.asksOfAnyPet() && told.relations&petRelations() != 0
}

// StraysTo reports whether a statement speaks of a person whom the question does not, or of a home, a
// hometown or a trip where the question is on another of those.
func (q Question) StraysTo(told Reading) bool {
	named := vocab().named
	places := named["home"] | named["hometown"] | named["travel"]
	isOtherPlace := q.topics&places != 0 && told.topics&places != 0 && q.topics&told.topics&places == 0
	return isOtherPlace || told.relations&^q.relations&^petRelations() != 0
}

func (q Question) asksOfAnyPet() bool { return q.relations == 0 && ofAnyPet.MatchString(q.text) }

// AsksNameIn reports whether the question asks for the name of the very relation whom a statement introduces.
func (q Question) AsksNameIn(told Reading) bool {
	isSameRelation := q.relations != 0 && q.relations == told.relations
	isAnyPet := q.asksOfAnyPet() && told.relations != 0 && told.relations&^petRelations() == 0
	return q.asksOnlyName() && told.name != "" && (isSameRelation || isAnyPet)
}

// IsIntroducedAs reports whether the question asks for a relation's name, and a Japanese text has a word
// where their name would stand, as 颯太 does in 「孫の颯太に教わった」.
func (q Question) IsIntroducedAs(name, written string) bool {
	return q.asksOnlyName() && q.IsOfRelationIn(bearerOf(name, written))
}

// IsOthersName reports whether the question asks for a relation's name, and a Japanese text gives a word as that of another relation.
func (q Question) IsOthersName(name, written string) bool {
	bearer := bearerOf(name, written)
	return q.asksOnlyName() && q.relations != 0 && bearer.NamesRelation() && !q.IsOfRelationIn(bearer)
}

// bearerOf reads the noun that a name follows, such as 孫 in 「孫の颯太」.
func bearerOf(name, written string) Reading {
	before, _, isThere := strings.Cut(written, "の"+name)
	if !isThere {
		return Reading{}
	}
	return Read(lastNoun.FindString(before))
}

var lastNoun = lazyregexp.New(`[\p{Han}ァ-ヺー]+(?:ちゃん|さん)?$|[ぁ-ゖ]{1,5}$`)

// WantsMoreThan reports whether the question asks for a name or a person, and an answer is only a
// word such as "boyfriend" or ヤモリ.
func (q Question) WantsMoreThan(answer string) bool {
	given := Read(answer)
	asksName := q.AsksName() || ofSomeone.MatchString(q.text)
	isRelation := given.relations != 0 && given.name == "" && len(given.words) == 0
	return asksName && (isRelation || q.Sort.IsNamedIn(answer))
}

// IsSelfIntroduction reports whether a Japanese text gives a word as its author's own name, where the question is for another thing.
func (q Question) IsSelfIntroduction(word, written string) bool {
	before, after, _ := strings.Cut(written, word)
	return !q.AsksOwnName() && opensClause.MatchString(before) && introducing.MatchString(after)
}

// These stand before and after the name in 「文子といいます」.
var (
	opensClause = lazyregexp.New(`(?:^|[、。 ])$`)
	introducing = lazyregexp.New(`^(?:と申します|と[い言]います|(?:と|って)呼んで)`)
)

// These capture the noun that Japanese marks as the one thing that is disliked, or as a new value.
var (
	singledOut = lazyregexp.New(`([\p{Han}ァ-ヺー]+|[ぁ-ゖ]{2})だけは`)
	changedTo  = lazyregexp.New(`([\p{Han}ァ-ヺー0-9]+)」?に(?:変更|変え|変わ|改め|改名|戻し|(?:\p{Han}[いり])?[替換]え)`)
)

// Marked returns the word of a Japanese statement that its grammar marks as the answer, or "".
func (q Question) Marked(told Reading) string {
	switch {
	case q.HasAversion():
		return captured(singledOut, told.normalized)
	case !q.IsOfPast() && (q.IsOnMatterOf(told) || q.Sort.IsNamedIn(told.normalized)):
		return captured(changedTo, told.normalized)
	}
	return ""
}

// choice matches a question that names its possible answers.
var choice = lazyregexp.New(`\bor\b|どっち|どちら|それとも`)

// GivenTerms returns the terms of the question that cannot be its answer.
func (q Question) GivenTerms() lexicon.Terms {
	if choice.MatchString(q.text) {
		return nil
	}
	return lexicon.TermsOf(q.normalized)
}

// IsOnMatterOf reports whether the question shares a word, a paraphrase or a topic with a statement.
func (q Question) IsOnMatterOf(told Reading) bool {
	return q.SharedWords(told) > 0 || q.topics&told.topics != 0 || q.IsParaphrasedIn(told)
}

// IsStatedIn reports whether a statement plainly gives the job, the home or the like that the question asks for.
func (q Question) IsStatedIn(told Reading) bool { return vocab().named[told.attribute]&q.topics != 0 }

// IsHeadedBy reports whether a Japanese statement opens with the very matter that is asked about, as
// 「出身は対馬」 does. Whatever follows is then of the right sort, though no list may have it.
func (q Question) IsHeadedBy(told Reading) bool {
	headingTopics := groupsIn(captured(heading, told.normalized)) & vocab().singles
	return headingTopics&q.topics != 0 || q.isOn("home") && dwelling.MatchString(told.normalized)
}

var (
	// heading captures a matter that opens a clause, with its particle.
	heading = lazyregexp.New(`(?:^|[。、 ]|けど|` + lexicon.JapaneseI + `の)(?:今の)?((?:仕事|職業|出身地?|地元|実家|生まれ|家|自宅|住まい)は|(?:実家|出身|生まれ)が)[、\p{Han}ァ-ヺー]`)
	// dwelling matches the casual ways to give a home, such as 「尾道住み」.
	dwelling = lazyregexp.New(`[\p{Han}ァ-ヺー]{2}(?:で(?:一人|ひとり)?暮ら|住み)`)
)

// IsBesideThePoint reports whether a statement is on another person or place than the question, or on another time.
func (q Question) IsBesideThePoint(told Reading) bool {
	return q.StraysTo(told) || q.isOfOtherTimeThan(told)
}

// isOfOtherTimeThan reports whether only one of the question and a statement is on a wish, or on the past.
func (q Question) isOfOtherTimeThan(told Reading) bool {
	// An old fear or liking may well last, where an old job, home or pursuit has been replaced.
	isFormer := told.isOfPast && !q.IsOfPast() && (q.AsksJobOrHome() || ofPursuit.MatchString(q.text))
	return isFormer || q.isOfPast && !told.isOfPast || q.isOfWish != told.isOfWish
}

// ofPursuit matches a question on what the member does these days.
var ofPursuit = lazyregexp.New(`(?:やっ|習っ|通っ|続け)てい?(?:る|ます)`)

// particularWords leaves out the words for topics.
func (q Question) particularWords() []string {
	return wordsOf(withoutVocabulary(emptyWords.ReplaceAllString(q.text, " ")))
}

// Touches reports whether the question shares a word with a statement. A topic's words do
// not count alone: 「好きな食べ物は？」 is far likelier to be about the character.
func (q Question) Touches(told Reading) bool {
	if len(q.words) > 1 && told.Covers(q.Reading) && !q.isOn("liking") {
		return true
	}
	particular := Reading{words: q.particularWords()}
	shared := particular.SharedWords(told)
	return shared > 0 && 2*shared >= len(particular.words)
}

// ConfusesWith reports whether the question is on the member's own job, home or the like, and a clause
// is on someone else alone. Asked for the member's job, a small model gives the husband's.
func (q Question) ConfusesWith(told Reading) bool {
	isOfMember := q.relations == 0 && !ofKin.MatchString(q.text) && !ofSomeone.MatchString(q.text)
	// An unknown subject is only a guess from how a home or the like is worded, so it counts for that matter alone.
	isOfOther := told.subject&^someoneElse != 0 || told.subject == someoneElse && q.IsStatedIn(told)
	return isOfMember && q.topics&vocab().singles != 0 && isOfOther && !told.involvesSelf && !q.Touches(told)
}
