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
	// retelling matches a sign that a Japanese sentence gives back what the listener has said.
	retelling = lazyregexp.New(`言[っいわ]|話し|おっしゃ|教え|聞い|覚え|でした|だった|(?:あなた|君|きみ|お前|おまえ)[はのが]`)
	// politeEnding matches the です and ます of polite speech.
	politeEnding = lazyregexp.New(`です|ます|ません|ました|でした`)
	// ofNotKnowing matches an admission in any character's manner of speech.
	ofNotKnowing = lazyregexp.New(`(?:知[らり]|しら|[わ分]か[らりん]|(?:聞い|きい|伺っ|覚え|もらっ|いただい)[てと](?:い|お[らり]|ら)?|存じ(?:上げ)?|(?:記憶|情報)[にはが](?:あり|ござい)?)(?:な[いくか]|ね[えぇー]|ませ|へん|ん|ぬ|ず)|情報を持っていません|初耳|` +
		`(?:not|n['’]t) (?:\w+ )?(?:sure|certain|know|recall|remember)`)
)

// brokenAdmissions puts right two slips of a small model: the polite form for others, and a verb form that does not exist.
var brokenAdmissions = strings.NewReplacer("まだ聞いておられません", "まだ聞いていません", "わからません", "わかりません")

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
}

// Mended mends the sentence of a reply that gives the answer, and removes those after it that stand in
// an earlier text. That sentence may itself have been said before, as a member may ask twice.
func (l LookUp) Mended(reply string, earlier []string) string {
	reply = brokenAdmissions.Replace(reply)
	if l.IsHint {
		return l.mendedHint(reply)
	}
	reply = l.withoutRecitedLine(reply)
	if l.recitesUnmarked(reply) || l.givesMemberWhatIsAnothers(reply) {
		return l.withOutcome(reply)
	}
	sentences := sentencesOf(reply)
	i := slices.IndexFunc(sentences, l.givesAnswer)
	if i < 0 || l.straysFromAnswer(reply) {
		return l.withOutcome(reply)
	}
	sentences[i] = l.toldOfMember(sentences[i])
	if l.isOtherStory(sentences[i]) {
		return l.withOutcome(reply)
	}
	end := i + 1
	for end < len(sentences) && l.isQuotedIn(sentences[end]) {
		end++
	}
	afterwards := newSentences(sentences[end:], earlier)
	before := sentences[:i]
	if l.Answer != "" { // A small model copies the "I'm not sure" with which its last reply opened.
		before = slices.DeleteFunc(slices.Clone(before), ofNotKnowing.MatchString)
	}
	return strings.TrimSpace(strings.Join(slices.Concat(before, sentences[i:end], afterwards), ""))
}

// withoutRecitedLine ends a reply before the Japanese line that a small model is given to say, if its own
// words have already given the answer. Left in, that line is copied into every later reply.
func (l LookUp) withoutRecitedLine(reply string) string {
	for _, quotationMark := range []string{"「", "『", ""} {
		own, line, isThere := strings.Cut(reply, "。"+quotationMark+l.Member+"さん")
		isRecited := isThere && (quotationMark != "" || strings.Contains(line, "って言ってたね"))
		if isRecited && l.givesAnswer(own) {
			return own + "。"
		}
	}
	return reply
}

// givesMemberWhatIsAnothers recognises 「Akiさんは美容師です」 as the reply to a question on Aki's sister.
func (l LookUp) givesMemberWhatIsAnothers(reply string) bool {
	_, rest, isThere := strings.Cut(strings.ReplaceAll(reply, "、", ""), l.Member+"さんは"+l.Answer)
	return l.IsOfRelation && isThere && copula.MatchString(rest)
}

var copula = lazyregexp.New(`^(?:です|でした|だ[よねっ。]|なん[だで])`)

// recitesUnmarked reports whether a Japanese reply has the member's own sentence with no quotation marks. Its
// "I" and "today" then read as the character's.
func (l LookUp) recitesUnmarked(reply string) bool {
	firstSentence, _, _ := strings.Cut(l.Answer, "。")
	before, _, isRecited := strings.Cut(reply, firstSentence)
	return l.IsClause && i18n.IsJapanese(l.Answer) && isRecited && !strings.ContainsAny(before, "「『“\"")
}

// straysFromAnswer reports whether a Japanese reply has less than half of the answer. Given a whole
// message to quote, a small model may make up a story around a few of its words.
func (l LookUp) straysFromAnswer(reply string) bool {
	terms := lexicon.TermsOf(l.Answer)
	return i18n.IsJapanese(l.Answer) && i18n.IsJapanese(reply) && 2*terms.Shared(lexicon.TermsOf(reply)) < len(terms)
}

// isOtherStory reports whether a Japanese sentence uses the answer in a story of its own, and not of the
// member. Asked which fruit they must avoid, a small model may recommend that very fruit.
func (l LookUp) isOtherStory(sentence string) bool {
	// One new word may be no more than the character's manner of speech.
	const leastNewWords = 2
	isOfMember := strings.Contains(sentence, l.Member+"さんは") || strings.Contains(sentence, l.Member+"さんの")
	if l.Answer == "" || !i18n.IsJapanese(sentence) || isOfMember || retelling.MatchString(sentence) {
		return false
	}
	known := lexicon.Normalize(strings.Join(append([]string{l.Member, l.Question, l.Answer}, l.Lines...), " "))
	newWords := slices.DeleteFunc(lexicon.WordingOf(lexicon.Normalize(sentence)).Content(), func(word string) bool {
		return strings.Contains(known, word)
	})
	return len(newWords) >= leastNewWords
}

// isQuotedIn reports whether a sentence goes on with an answer of several sentences.
func (l LookUp) isQuotedIn(sentence string) bool {
	parts := strings.Split(l.Answer, "。")
	return slices.ContainsFunc(parts[1:], func(part string) bool { return part != "" && strings.Contains(sentence, part) })
}

// withOutcome replaces a Japanese reply that leaves out the answer, or fails to say that there is
// none. A small model may copy the form of its last replies, whatever it is told.
func (l LookUp) withOutcome(reply string) string {
	told, neverTold := "って言ってたね。", "それはまだ聞いてないな。教えてくれる？"
	if politeEnding.MatchString(reply) {
		told, neverTold = "と言っていましたね。", "それはまだ聞いていません。教えてくれますか？"
	}
	switch {
	case !i18n.IsJapanese(reply):
		return reply
	case l.Answer != "":
		return l.Member + "さんは「" + l.Answer + "」" + told
	case len(l.Lines) == 0 && !ofNotKnowing.MatchString(reply):
		return neverTold
	}
	return reply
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
