package statement

import (
	"slices"

	"omen/internal/lazyregexp"
)

// This file judges whether a statement makes an earlier one untrue.

// Verdict is that judgement.
type Verdict int

// The verdicts. A model has to settle one that is Doubtful.
const (
	Unrelated Verdict = iota
	Doubtful
	Outdated
)

// Against judges an earlier statement by the same member.
func (r Reading) Against(earlier Reading) Verdict {
	sharedTopics := r.topics & earlier.topics
	sharesWord := r.SharedWords(earlier) > 0
	// A broad topic is narrow enough once it is said of one relation or pet.
	sharesNarrowTopic := sharedTopics&^vocab().broad != 0 || sharedTopics != 0 && r.subject != 0
	switch {
	case !r.hasSubjectOf(earlier) || r.isNotNow || earlier.isNotNow && !r.isChange:
		return Unrelated
	case r.attribute != "" && r.attribute == earlier.attribute && r.subject == earlier.subject:
		return Outdated
	case r.attribute != "" && earlier.attribute != "", r.movesDay && !earlier.namesDay:
		return Unrelated
	case sharedTopics&vocab().singles != 0 && (r.attribute != "" || sharesWord):
		return Doubtful
	case r.isChange && (sharesNarrowTopic || sharesWord):
		return Doubtful
	}
	return Unrelated
}

func (r Reading) hasSubjectOf(earlier Reading) bool {
	named := vocab().named
	mayBeSeveral := r.subject&(someoneElse|named["friend"]|named["coworker"]|named["cousin"]|named["neighbour"]) != 0
	if r.name != "" && earlier.name != "" && r.attribute != "" {
		return r.name == earlier.name
	}
	return !mayBeSeveral && (r.subject == earlier.subject || r.subject&earlier.relations != 0)
}

var phraseEnd = lazyregexp.New(`[,.;!、。！] ?| (?:with|but|so) `)

// LeavesPartOf reports whether an earlier statement also tells something that this one has no
// bearing on. "I live in Leeds with my cat Mochi" must outlast a move, for the sake of the cat.
func (r Reading) LeavesPartOf(earlier string) bool {
	vague := vagueTopics()
	whole := Read(earlier)
	// With no word in common, the shared topic may be a mere mention: "my stamps survived the van".
	ownTopics := whole.topics &^ r.topics &^ vague
	isMention := r.SharedWords(whole) == 0 && r.attribute == "" && ownTopics&vocab().broad != 0
	return isMention || slices.ContainsFunc(phraseEnd.Split(earlier, -1), func(text string) bool {
		phrase := Read(text)
		if r.movesDay { // "I sing alto in a choir" outlasts the day of its rehearsals.
			return !phrase.namesDay && len(phrase.words) > 1
		}
		hasOwnMatter := phrase.topics&^vague != 0 || phrase.name != ""
		return hasOwnMatter && phrase.SharedTopics(r) == 0 && phrase.SharedWords(r) == 0
	})
}
