// Package statement reads what members say about themselves, by its wording alone.
//
// A small model that is asked for a member's facts runs them together, and leaves out the
// names. So a fact is made of the member's own words instead: one clause of one message.
// The patterns are for normalized text, unless they ignore case.
package statement

import (
	"strings"
	"unicode/utf8"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// longestJoined is in characters.
const longestJoined = 160

var (
	// asideToListener matches words to the character that a statement may end in.
	asideToListener = lazyregexp.New(`(?i)(?:, so please (?:be patient|bear with me|remember that|keep that in mind).*|[,\s]+(?:lol|lmao|let'?s goo+|haha+|btw|tbh|fyi|by the way|you know|just so you know|if you can believe it|believe it or not)|, (?:did i (?:ever )?(?:say|tell you|mention(?: that)?)|can you believe (?:it|that)|y'?know|you know)\?|、[^、]{1,6}(?:ない|でしょ)[?？]|(?:だ|や|です)?から、?(?:覚え(?:てお|と)いて|忘れないで)(?:ください)?[ねよな]?|[wｗ]{2,}|（笑）|\(笑\)|笑)+[.!。！\s]*$`)
	// introduction matches a question that only brings in a statement.
	introduction = lazyregexp.New(`(?i)^(?:did i (?:ever )?(?:tell you|mention)|have i (?:ever )?(?:told you|mentioned)|did you know|i (?:forgot to|should|never) (?:tell you|told you|mention(?:ed)?))(?: that)?,? ((?:i|im|my|we)\b.*?)\??$`)

	// amazement captures a statement whose question marks only show surprise.
	amazement = lazyregexp.New(`(?i)^((?:i|im|my|we)\b[^?]*)(?:\?[?!]+|!\?)$|^(.+(?:んだが|んだけど|んですが|んですけど))[!！?？]+[?？]$|^(.+だ[ぞぜ])[?？]$`)
	// ownAnswer matches the start of the member's answer to a question that they have just put.
	ownAnswer = lazyregexp.New(`^(?:for me\b|mine(?:'s|s| is| are)\b|` + lexicon.JapaneseI + `は[^、がを]{1,8}$)`)

	// leadingPronoun captures a word that stands for someone who was named before.
	leadingPronoun = lazyregexp.New(`(?i)^(he|she|his|her)\b`)
	// describing matches a clause that says what someone is, and not what they did.
	describing = lazyregexp.New(`(?i)\b(?:is|lives|works|called|named|i have|i['’]ve got)\b`)
	// sequel matches a message that goes on about someone from an earlier message.
	sequel = lazyregexp.New(`^(?:hes?|shes?|his|her|its name)\b|^(?:名前[はが]|あの子|この子|あいつ|あの人|向こうで|あちら)`)
	// thirdPerson matches a word that stands for someone who is named elsewhere.
	thirdPerson = lazyregexp.New(`\b(?:hes?|shes?|him|his|her)\b|彼[はがの、]`)
	// needsClauseBefore matches a clause that makes no sense without the one before.
	needsClauseBefore = lazyregexp.New(`^(?:he|she|his|her|it|its|they|their|that's|named|called|name's)\b|\b(?:named?|call(?:ed)?) (?:him|her|it|them)\b|^(?:名前は|名前が|その|それ[はがで]|そこ|あの子|この子)|^.{1,12}(?:って名前|という名前)|` +
		`^[^はがもを]{0,6}(?:好き|嫌い|苦手)(?:だ|なん|です|な[^はが]{1,6}$|$)|んだって$|らしい$`)
)

// clause is a part of a message that stands alone.
type clause struct {
	text string
	// isOfSelf is set if it tells something about its author.
	isOfSelf bool
}

// All returns each thing that a message tells about its author, in the author's words.
// names are the normalized names of those who may be spoken to.
func All(message string, names []string) (statements []string) {
	for _, c := range clausesOf(message, names) {
		if c.isOfSelf {
			statements = append(statements, c.text)
		}
	}
	return statements
}

// Parts returns all of a message but its questions, cut as All cuts it.
func Parts(message string) (parts []string) {
	for _, c := range clausesOf(message, nil) {
		if c.isOfSelf || !IsQuestion(normalize(c.text)) {
			parts = append(parts, c.text)
		}
	}
	return parts
}

func clausesOf(message string, names []string) (all []clause) {
	var before clause
	for _, sentence := range Sentences(lexicon.WithoutShown(message), names) {
		for _, written := range split(withoutRhetoric(sentence)) {
			next := clause{text: withAntecedent(tidy(written), before.text)}
			next.isOfSelf = tellsOfSelf(next.text)
			if next.answers(before) {
				next = clause{text: before.text + " " + next.text, isOfSelf: true}
				all = all[:len(all)-1]
			} else if next.continues(before) {
				next.text = Join(before.text, next.text)
				next.isOfSelf = before.isOfSelf || tellsOfSelf(next.text)
				all = all[:len(all)-1]
			}
			all = append(all, next)
			before = next
		}
	}
	if !isTelling(all) {
		return all
	}
	for i, c := range all {
		all[i].isOfSelf = c.isOfSelf || HasSubstance(c.text)
	}
	return withScrapsJoined(all)
}

// withScrapsJoined keeps a clause that is too slight to stand alone with the statement next to it.
// A name or a number often comes in such a clause.
func withScrapsJoined(clauses []clause) (whole []clause) {
	for _, c := range clauses {
		last := len(whole) - 1
		if last >= 0 && c.completes(whole[last]) {
			whole[last] = clause{text: Join(whole[last].text, c.text), isOfSelf: true}
		} else {
			whole = append(whole, c)
		}
	}
	return whole
}

// completes reports whether one of two neighbours is a statement, and the other a scrap.
func (c clause) completes(before clause) bool {
	return c.fitsAfter(before) && (before.isOfSelf && c.isScrap() || before.isScrap() && c.isOfSelf)
}

func (c clause) isScrap() bool {
	text := normalize(c.text)
	return !c.isOfSelf && mayTell(text) && (contentOf(text) > 0 || specific.MatchString(c.text))
}

// IsSequel reports whether a text goes on about someone from an earlier one, with "he", "its name" or the like.
func IsSequel(written string) bool {
	text := normalize(written)
	return sequel.MatchString(text) || thirdPerson.MatchString(text) && relationsIn(text) == 0
}

// LacksSubject reports whether a text is Japanese and names no subject, and so may go on about whoever came before.
func LacksSubject(written string) bool {
	text := normalize(written)
	return i18n.IsJapanese(text) && !topicOf.MatchString(text) && !NamesPerson(written)
}

// NamesPerson reports whether a text has a word for "I" or for a relation.
func NamesPerson(written string) bool {
	text := normalize(written)
	return firstPerson.MatchString(text) || relationsIn(text) != 0
}

// withoutRhetoric returns the statement in a sentence that only looks like a question.
func withoutRhetoric(sentence string) string {
	sentence = introduction.ReplaceAllString(sentence, "$1")
	if text := normalize(sentence); questionWord.MatchString(text) || recalling.MatchString(text) {
		return sentence
	}
	return amazement.ReplaceAllString(sentence, "$1$2$3")
}

// answers reports whether a clause is the member's own answer to the one before, as in "Scared of anything? For me it's moths".
func (c clause) answers(before clause) bool {
	text := normalize(c.text)
	isMood := passing.MatchString(text)
	return c.fitsAfter(before) && IsQuestion(normalize(before.text)) && ownAnswer.MatchString(text) && !IsQuestion(text) && !isMood
}

func (c clause) fitsAfter(before clause) bool {
	return before.text != "" && utf8.RuneCountInString(before.text+c.text) <= longestJoined
}

// continues reports whether a clause makes no sense without the one before, or only fills in its details.
func (c clause) continues(before clause) bool {
	text := normalize(c.text)
	if !c.fitsAfter(before) || !mayTell(text) {
		return false
	}
	earlier := normalize(before.text)
	if needsClauseBefore.MatchString(text) {
		return before.isOfSelf || mayTell(earlier)
	}
	hasOwnSubject := firstPerson.MatchString(text) || relationsIn(text) != 0
	isSameMatter := groupsIn(text)&groupsIn(earlier)&vocab().singles != 0
	isDetail := !c.isOfSelf && (groupsIn(text) != 0 || specific.MatchString(c.text))
	// "I moved" leaves the new place to the next sentence.
	isBareNews := isChange(earlier) && contentOf(earlier) <= 3 && !specific.MatchString(before.text)
	// Having named a relation, Japanese goes on to their home or job with no subject.
	isLedByRelation := relationsIn(earlier) != 0 && !ownPart.MatchString(earlier)
	// 「母に花を送った。実家は尾道」 gives the member's own hometown, as a family shares one.
	isOnPersonalMatter := groupsIn(text)&vocab().singles&^vocab().named["hometown"] != 0
	isOfSameRelation := LacksSubject(c.text) && isLedByRelation && isOnPersonalMatter && !isChange(text)
	return before.isOfSelf && !hasOwnSubject && (isSameMatter || isDetail || isBareNews || isOfSameRelation)
}

func tidy(clause string) string {
	clause = asideToListener.ReplaceAllString(leadIn.ReplaceAllString(clause, ""), "")
	return strings.TrimRight(clause, ".!。！,、 ")
}

// Join writes statements one after another.
func Join(statements ...string) string {
	if i18n.IsJapanese(strings.Join(statements, "")) {
		return strings.Join(statements, "。")
	}
	return strings.Join(statements, ". ")
}

// withAntecedent writes "my sister" for the "she" that opens a clause, if the clause before names one relation.
func withAntecedent(clause, before string) string {
	pronoun := captured(leadingPronoun, clause)
	// After "my dog bit the postman", the pronoun may mean either.
	if pronoun == "" || !describing.MatchString(before) {
		return clause
	}
	var relations []string
	for word := range lexicon.Tokens(normalize(before)) {
		if relationsIn(word) != 0 {
			relations = append(relations, word)
		}
	}
	if len(relations) != 1 {
		return clause
	}
	subject := "my " + relations[0]
	if strings.EqualFold(pronoun, "his") || strings.EqualFold(pronoun, "her") {
		subject += "'s"
	}
	return subject + clause[len(pronoun):]
}
