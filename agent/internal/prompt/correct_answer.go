package prompt

import (
	"maps"
	"slices"
	"strings"

	"omen/agent/internal/mark"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file mends a small model's reply to a member's question about themselves.

var (
	// firstPersonSubject captures the Japanese word for "I" or "my" that opens a sentence or a clause.
	firstPersonSubject = lazyregexp.New(`(?:^|、)(` + lexicon.JapaneseI + `|ボク|オレ)[はのが]`)
	// recitedLine matches the Japanese line that a small model is given to say, which it may add
	// in quotation marks after its own words.
	recitedLine = lazyregexp.New(`^「[^「」]+さん[はの][^「」]+」\s*$`)
	// ofKnowing matches a sentence in which "I" may rightly be the one who remembers.
	ofKnowing    = lazyregexp.New(`覚え|おぼえ|記憶|忘れ|知[っらり]|聞[いき]|思[いうっ]`)
	ofNotKnowing = lazyregexp.New(`(?:知ら|わから|分から|聞いてい?)ない|(?:知り|わかり|分かり|聞いてい?|聞いており)ません|情報[はがを](?:持ってい|あり)ません`)
)

// correctedAnswer mends the sentence that gives the answer, and removes any refrains after it.
// That sentence may itself have been said before, as a member may ask twice.
func (in *Input) correctedAnswer(reply string) string {
	sentences := replySentence.FindAllString(reply, -1)
	i := slices.IndexFunc(sentences, in.givesAnswer)
	if i < 0 {
		return in.withoutFalseDenial(reply)
	}
	sentences[i] = in.toldOfMember(sentences[i])
	afterwards := newSentences(sentences[i+1:], in.earlierLines())
	afterwards = slices.DeleteFunc(afterwards, recitedLine.MatchString)
	return strings.TrimSpace(strings.Join(append(sentences[:i+1], afterwards...), ""))
}

// withoutFalseDenial gives the answer in place of a Japanese reply that claims not to know it. Once
// a small model has rightly said so, it may copy that reply whatever it is told.
func (in *Input) withoutFalseDenial(reply string) string {
	if quoted := in.Answer.Quoted(); quoted != "" && ofNotKnowing.MatchString(reply) {
		return mark.Name(in.Newest().Speaker) + "さんは「" + quoted + "」って言ってたね。"
	}
	return reply
}

// givesAnswer reports whether a text has a term of the answer that the question lacks.
func (in *Input) givesAnswer(text string) bool {
	told := in.Answer.terms()
	told.Delete(lexicon.TermsOf(in.Newest().Text))
	return told.Shared(lexicon.TermsOf(text)) > 0
}

// terms returns those of the quoted answer, or else the telling ones of the lines that may have it.
func (a *Answer) terms() lexicon.Terms {
	if quoted := a.Quoted(); quoted != "" {
		return lexicon.TermsOf(quoted)
	}
	terms := lexicon.Terms{}
	for _, line := range a.Lines {
		maps.Copy(terms, lexicon.TermsOf(line.Text))
	}
	maps.DeleteFunc(terms, func(_ string, kind lexicon.Kind) bool { return kind == lexicon.Kanji || kind == lexicon.HiraganaPair })
	return terms
}

// toldOfMember puts the member's name in place of an "I" that leads up to the answer. Asked
// 「私の利き手は？」, a small model answers 「私は左利きです」.
func (in *Input) toldOfMember(sentence string) string {
	at := firstPersonSubject.FindStringSubmatchIndex(sentence)
	if at == nil || ofKnowing.MatchString(sentence) {
		return sentence
	}
	before, after := sentence[:at[2]], sentence[at[3]:]
	if in.givesAnswer(before) || !in.givesAnswer(after) {
		return sentence
	}
	return before + mark.Name(in.Newest().Speaker) + "さん" + after
}
