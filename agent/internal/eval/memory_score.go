package eval

import (
	"slices"
	"strings"

	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// MemoryScore is how well a character answered questions on what it had been told.
type MemoryScore struct {
	// Told counts the things that a fact kept and a reply gave rightly, Changed those that got
	// their new value, and NeverTold those that the character said it did not know.
	Told      Tally `json:"told"`
	Changed   Tally `json:"changed"`
	NeverTold Tally `json:"never_told"`
	// Hedged counts the right replies among Told and Changed in which the character also said that it did not know.
	Hedged int `json:"hedged"`
	// Facts has all that was kept, and Replies all that was answered.
	Facts   []string      `json:"facts"`
	Replies []MemoryReply `json:"replies"`
}

// MemoryReply is the reply to one question.
type MemoryReply struct {
	Question
	Reply string `json:"reply"`
	// Fault says what was wrong, and is empty for a right reply.
	Fault string `json:"fault,omitempty"`
}

// admission matches the ways in which a character says that it does not know.
var admission = lazyregexp.New(`(?:n['’]t|\bnot|\bnever|\bcannot)\b[^.!?]{0,30}\b(?:know|told|tell|mention|recall|remember|said|say|shared?|sure|heard)|\bno (?:idea|clue|memory|record)|` +
	`(?:知ら|しら|わから|分から|聞いてい?|きいてい?|覚えてい?|おぼえてい?|覚え[がは]|もらってい?|記憶に)な[いく]|(?:知り|わかり|分かり|存じ(?:上げ)?|聞いて(?:い|おり)?|覚えてい?|(?:覚え[がは]|記憶に)(?:あり|ござい))ません|情報[はがを](?:持ってい|あり)ません|聞いて(?:おら|い)ず|初耳`)

// add judges a reply by its key words, and the facts by the same.
func (s *MemoryScore) add(q Question, reply string, facts []string) {
	admits := admission.MatchString(lexicon.Normalize(reply))
	var fault string
	switch {
	case len(q.Answer) == 0 && !admits:
		fault = "it did not say that it does not know"
	case len(q.Answer) == 0:
	case !mentions(reply, q.Answer) && mentions(reply, q.Outdated):
		fault = "it gave the old value"
	case !mentions(reply, q.Answer):
		fault = "it did not give the answer"
	case claims(reply, q.Answer):
		fault = "it told the member's life as its own"
	case !mentions(strings.Join(facts, "\n"), q.Answer):
		fault = "no fact kept the answer"
	}
	s.Replies = append(s.Replies, MemoryReply{q, reply, fault})
	if len(q.Answer) > 0 && fault == "" && admits {
		s.Hedged++
	}
	switch {
	case len(q.Answer) == 0:
		s.NeverTold = s.NeverTold.with(fault == "")
	case len(q.Outdated) > 0:
		s.Changed = s.Changed.with(fault == "")
	default:
		s.Told = s.Told.with(fault == "")
	}
}

func mentions(text string, keyWords []string) bool {
	text = lexicon.Normalize(text)
	return slices.ContainsFunc(keyWords, func(word string) bool { return strings.Contains(text, lexicon.Normalize(word)) })
}

var (
	// ownClause matches a clause that opens with "I am", "my" or the like.
	ownClause = lazyregexp.New(`(?:^|[.!?] |[。!?、])(?:(?:` + lexicon.JapaneseI + `|ボク|オレ)[はの]|(?:i am|i['’]m|i live|i work|my|we) )[^.!?。]*`)
	// recollection matches what shows such a clause to be about the member after all.
	recollection = lazyregexp.New(`覚え|記憶|聞い|知っ|\b(?:you|your|memory|dear)\b`)
)

// claims reports whether a reply gives a key word as true of its speaker.
func claims(reply string, keyWords []string) bool {
	return slices.ContainsFunc(ownClause.FindAllString(lexicon.Normalize(reply), -1), func(clause string) bool {
		return mentions(clause, keyWords) && !recollection.MatchString(clause)
	})
}
