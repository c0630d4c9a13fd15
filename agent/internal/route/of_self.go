package route

import "omen/internal/lazyregexp"

// This file keeps skills from taking a member's question about their own life, which is for memory
// to answer. To a small model, "What age am I?" reads like a question to a fortune teller.

var (
	// ofFuture matches a question that a fortune could answer, though it names none.
	ofFuture = lazyregexp.New(`(?i)\b(?:will|shall|gonna|going to|about to|(?:am i|are we) (?:\w+ )?\w+ing)\b|いつ[^もか]|来[週月年]|明日|あした|将来|これから|今後`)
	// ofHereAndNow matches a question that wants the clock or the place, even though it speaks of the member.
	ofHereAndNow = lazyregexp.New(`(?i)\b(?:right now|current|local|time is it|location|located)\b|(?:今|いま)、?(?:何時|なんじ|どこに?い)|現在|位置`)
)

// isLeftToMemory reports whether a move is ruled out, as the message asks about its author's life.
func (r *router) isLeftToMemory(k kind) bool {
	isUnnamed := !r.wording.mentions(groupsOf[k]...)
	switch k {
	case search: // "What's my major?" must not go to a search engine.
		return r.question.LeansToSelf() && isUnnamed
	case clock, where: // "What time do I get up?" and "What town is Mum in?" have the words for these.
		isOfRelation := r.question.MayBeOfSelf && r.question.NamesRelation()
		return (r.question.LeansToSelf() || isOfRelation) && !ofHereAndNow.MatchString(r.text)
	case fortune:
		return r.question.IsOfSelf && isUnnamed && !ofFuture.MatchString(r.text)
	case weather:
		return r.question.IsOfSelf && isUnnamed
	case gift:
		return r.question.IsOfSelf && !r.wording.mentions(givingGroup)
	}
	return false
}

// yieldsToMemory reports whether a move should be dropped if the member has told the answer. "Where
// shall I be at Christmas?" asks for a fortune only if they have not said where they are going.
func (r *router) yieldsToMemory(k kind) bool {
	return k == fortune && r.question.LeansToSelf() && !r.wording.mentions(groupsOf[fortune]...)
}
