package mend

import (
	"maps"
	"slices"
	"strings"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file mends a small model's reply to a member's question about themselves.

var (
	// firstPersonSubject captures the Japanese word for "I" or "my" that opens a sentence or a clause.
	firstPersonSubject = lazyregexp.New(`(?:^|、)(` + lexicon.JapaneseI + `|ボク|オレ)[はのが]`)
	// ofKnowing matches a sentence in which "I" may rightly be the one who remembers.
	ofKnowing = lazyregexp.New(`覚え|おぼえ|記憶|忘れ|知[っらり]|聞[いき]|思[いうっ]`)
)

// LookUp is a member's question about themselves, and what the character has been told of the answer.
type LookUp struct {
	// Member is the name of whoever asks.
	Member   string
	Question string
	// IsOfRelation is set if the question is on a relation or a pet.
	IsOfRelation bool
	// Answer is quoted from the member, or is "" if it is not known.
	Answer string
	// IsClause is set if Answer is a sentence of the member's, and not only a few words.
	IsClause bool
	// IsHint is set if Answer is only what the member has said on the matter.
	IsHint bool
	// Lines has what the member has said that may answer the question.
	Lines []string
	// Tic is the word with which the character ends a Japanese sentence, or "".
	Tic string
}

// Mended mends the sentence of a reply that gives the answer, and removes those after it that stand in
// an earlier text. That sentence may itself have been said before, as a member may ask twice.
func (l LookUp) Mended(reply string, earlier []string) string {
	reply = brokenAdmissions.Replace(reply)
	isJapanese := i18n.IsJapanese(reply)
	switch {
	case l.IsHint:
		return l.mendedHint(reply)
	case isJapanese && l.Answer != "":
		return l.mendedDictation(reply, earlier)
	case isJapanese && len(l.Lines) == 0:
		return l.mendedAdmission(reply)
	}
	sentences := sentencesOf(reply)
	i := slices.IndexFunc(sentences, l.givesAnswer)
	if i < 0 {
		return reply
	}
	before := slices.Clone(sentences[:i])
	if l.Answer != "" { // A small model copies the "I'm not sure" with which its last reply opened.
		before = slices.DeleteFunc(before, ofNotKnowing.MatchString)
	}
	return joined(before, l.toldOfMember(sentences[i]), newSentences(sentences[i+1:], earlier))
}

func joined(before []string, answer string, after []string) string {
	return strings.TrimSpace(strings.Join(before, "") + answer + strings.Join(after, ""))
}

// givesAnswer reports whether a text has a term of the answer that the question lacks. The
// question lacks none if it names the answer as a choice, and then any term counts.
func (l LookUp) givesAnswer(text string) bool {
	told := l.answerTerms()
	told.Delete(lexicon.TermsOf(l.Question))
	if len(told) == 0 {
		told = l.answerTerms()
	}
	return told.Shared(lexicon.TermsOf(text)) > 0
}

// answerTerms returns those of the quoted answer, or else the telling ones of the lines that may have it.
func (l LookUp) answerTerms() lexicon.Terms {
	if l.Answer != "" {
		return lexicon.TermsOf(l.Answer)
	}
	terms := lexicon.Terms{}
	for _, line := range l.Lines {
		maps.Copy(terms, lexicon.TermsOf(line))
	}
	maps.DeleteFunc(terms, func(_ string, kind lexicon.Kind) bool { return kind == lexicon.Kanji || kind == lexicon.HiraganaPair })
	return terms
}

// toldOfMember puts the member's name in place of an "I" that leads up to the answer. Asked
// 「私の利き手は？」, a small model answers 「私は左利きです」.
func (l LookUp) toldOfMember(sentence string) string {
	at := firstPersonSubject.FindStringSubmatchIndex(sentence)
	if at == nil || ofKnowing.MatchString(sentence) {
		return sentence
	}
	before, after := sentence[:at[2]], sentence[at[3]:]
	if l.givesAnswer(before) || !l.givesAnswer(after) {
		return sentence
	}
	return before + l.Member + "さん" + after
}
