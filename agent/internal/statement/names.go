package statement

import (
	"strings"

	"omen/internal/lazyregexp"
)

// This file tells whose name a word is, where a question asks for a name or a person.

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
