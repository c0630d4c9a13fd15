package prompt

import (
	"slices"
	"strings"

	"omen/agent/internal/mark"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file mends a small model's reply to a member's question about themselves.

var (
	// firstPersonSubject captures the Japanese word for "I" or "my" that opens a sentence or a clause.
	firstPersonSubject = lazyregexp.New(`(?:^|、)(私|わたし|わたくし|あたし|僕|ぼく|ボク|俺|おれ|オレ)[はのが]`)
	// ofKnowing matches a sentence in which "I" may rightly be the one who remembers.
	ofKnowing = lazyregexp.New(`覚え|おぼえ|記憶|忘れ|知[っらり]|聞[いき]|思[いうっ]`)
)

// correctedAnswer mends the sentence that gives the answer, and removes any refrains after it.
// That sentence may itself have been said before, as a member may ask twice.
func (in *Input) correctedAnswer(reply string) string {
	sentences := replySentence.FindAllString(reply, -1)
	told := in.Answer.terms()
	told.Delete(lexicon.TermsOf(in.Newest().Text))
	i := slices.IndexFunc(sentences, func(sentence string) bool { return told.Shared(lexicon.TermsOf(sentence)) > 0 })
	if i < 0 {
		return reply
	}
	sentences[i] = toldOfMember(sentences[i], mark.Name(in.Newest().Speaker))
	afterwards := newSentences(sentences[i+1:], in.earlierLines())
	return strings.TrimSpace(strings.Join(append(sentences[:i+1], afterwards...), ""))
}

// terms returns those of the answer's words, or else of the lines that have it.
func (a *Answer) terms() lexicon.Terms {
	if a.Words != "" {
		return lexicon.TermsOf(a.Words)
	}
	var text strings.Builder
	for _, line := range a.Lines {
		text.WriteString(line.Text + "\n")
	}
	return lexicon.TermsOf(text.String())
}

// toldOfMember puts the member's name in place of a sentence's "I". Asked 「私の利き手は？」, a
// small model answers 「私は左利きです」.
func toldOfMember(sentence, name string) string {
	at := firstPersonSubject.FindStringSubmatchIndex(sentence)
	if at == nil || ofKnowing.MatchString(sentence) {
		return sentence
	}
	return sentence[:at[2]] + name + "さん" + sentence[at[3]:]
}
