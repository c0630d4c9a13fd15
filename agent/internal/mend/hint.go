package mend

import (
	"strings"

	"omen/internal/lexicon"
)

// This file mends a reply that is to admit that it does not know an answer, and to quote what the member has said on the matter.

// leastQuoted is the share of the quotation's terms that a reply must have, as the answer may be anywhere among them.
const leastQuoted = 0.9

// frameWords are those that a reply may put around the quotation.
const frameWords = "I'm afraid, sorry, I don't really know for sure or certain, exactly. I only just remember or recall you once saying, you said, told me or mentioned that. " +
	"分からない。知らない。言って話して聞いて覚えて。記憶。正確。確か。私、僕、俺、君"

// mendedHint ends a reply before the first sentence that adds anything, as that is mostly a guess. It replaces
// the reply if what is left admits no doubt, or lacks some of the quotation.
func (l LookUp) mendedHint(reply string) string {
	known := lexicon.TermsOf(strings.Join([]string{l.Answer, l.Question, l.Member, l.Tic, frameWords}, " "))
	var kept string
	for _, sentence := range sentencesOf(reply) {
		if addsTo(known, sentence) {
			break
		}
		if ofNotKnowing.MatchString(sentence) && !strings.ContainsAny(kept+sentence, "「『“\"") {
			kept = "" // One admission is enough, and a small model may give its own before the dictated one.
		}
		kept += sentence
	}
	terms := l.answerTerms()
	isWhole := float64(terms.Shared(lexicon.TermsOf(kept))) >= leastQuoted*float64(len(terms))
	// The member's own "I don't know" is no admission.
	admits := len(ofNotKnowing.FindAllString(kept, -1)) > len(ofNotKnowing.FindAllString(l.Answer, -1))
	if !isWhole || !admits {
		return l.plainHint(reply)
	}
	return strings.TrimSpace(kept)
}

// addsTo reports whether a sentence has a word beyond the known ones. Endings, which carry a character's manner, do not count.
func addsTo(known lexicon.Terms, sentence string) bool {
	for term, kind := range lexicon.TermsOf(sentence) {
		_, isKnown := known[term]
		if !isKnown && kind != lexicon.HiraganaPair && kind != lexicon.Inflected {
			return true
		}
	}
	return false
}
