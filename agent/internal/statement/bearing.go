package statement

import (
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
