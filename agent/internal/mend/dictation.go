package mend

import (
	"slices"
	"strings"

	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
	"omen/internal/spelling"
)

// This file mends a Japanese reply whose answer has been dictated. A small model that puts the line in its own
// words may bend the answer or make up a quotation, and it goes on to tell the member's life as its own.

const (
	// tellingWords are those that a sentence needs only to give back what someone has said.
	tellingWords = "確か 以前 言う 話す 教える 聞く 覚える 記憶 君 お前"
	// mostNewWords leaves room for a character's manner of speech, and none for a story.
	mostNewWords = 1
)

var (
	// quoted captures a quotation with any that is within it, even while it is being written.
	quoted = lazyregexp.New(`[「『]((?:[^「」『』]|[「『][^「」『』]*[」』]?)*)`)
	// trimmings matches what may close an answer without changing it: an honorific or a unit, and then marks or emoji.
	trimmings = lazyregexp.New(`^(?:さん|ちゃん|くん|\p{Han})?[」』*\p{So}\x{FE0F}〜~…]*`)
	honorific = lazyregexp.New(`(?:さん|ちゃん|くん)$`)
	// copula matches the "is" that follows a noun, or the end of a sentence that leaves it out.
	copula = lazyregexp.New(`^(?:[でっ]す|でし[たょ]|でござ|であ[るっり]|だ|じゃ(?:[^なあ]|な[。!])|や[っねなろ]|なん[だで]|なの|[よね。!]|$)`)
	// reporting matches what follows a quotation.
	reporting = lazyregexp.New(`^(?:って|と(?:言|い[っう]|おっしゃ|仰|聞|伺|話|教|覚))`)
	// retelling matches a sign that a sentence gives back what someone has said.
	retelling = lazyregexp.New(`[「『]|(?:言[っい]|話し|尋ね|おっしゃっ)(?:て[いたま]|ま[すし]|た[^いく])`)
	// particleAndWord captures the particle after an answer, and the first letter of the word that follows.
	particleAndWord = lazyregexp.New(`^([ぁ-ゖ])[おご]?(.)`)
	// feeling matches what one feels about a thing, which takes が however the member has put it.
	feeling = lazyregexp.New(`^が(?:大|一番)?(?:好き|嫌い|苦手|怖い|得意)`)
)

// mendedDictation puts the plain line in place of an answer that is not faithful to the member's words. Of the
// other sentences, it keeps the character's own remarks.
func (l LookUp) mendedDictation(reply string, earlier []string) string {
	sentences := sentencesWithQuotationsOf(reply)
	i := slices.IndexFunc(sentences, l.givesAnswer)
	if i < 0 {
		return l.plainAnswer(reply)
	}
	answer := l.toldOfMember(sentences[i])
	if !l.isFaithful(answer) { // What goes with such a sentence is no better.
		return l.plainAnswer(reply)
	}
	return joined(l.remarksAmong(sentences[:i]), answer, newSentences(l.remarksAmong(sentences[i+1:]), earlier))
}

// isFaithful reports whether a sentence gives the answer as the member has told it.
func (l LookUp) isFaithful(sentence string) bool {
	switch {
	case l.misquotes(sentence):
		return false
	case l.IsClause: // Outside quotation marks, the member's "I" and "today" would read as the character's.
		return strings.Contains(spelling.Fold(strings.Join(quotationsIn(sentence), "")), spelling.Fold(l.Answer))
	}
	before, after, isWhole := strings.Cut(lexicon.Normalize(sentence), lexicon.Normalize(l.Answer))
	after = trimmings.ReplaceAllString(after, "")
	switch {
	case !isWhole:
		return false
	case reporting.MatchString(after):
		return true
	case copula.MatchString(strings.TrimPrefix(after, lexicon.Normalize(l.Tic))): // 「Akiさんは美容師です」 is no answer to a question on Aki's sister.
		return !l.IsOfRelation || !l.endsInMember(before)
	}
	return l.goesOnAsMemberDid(after) && len(l.newWordsIn(sentence)) <= mostNewWords
}

// misquotes reports whether a sentence has something in quotation marks that the member has not said.
func (l LookUp) misquotes(sentence string) bool {
	said := spelling.Fold(l.Answer + strings.Join(l.Lines, ""))
	return slices.ContainsFunc(quotationsIn(sentence), func(text string) bool {
		return !strings.Contains(said, spelling.Fold(honorific.ReplaceAllString(text, "")))
	})
}

// endsInMember reports whether a normalized text ends with the member as its subject.
func (l LookUp) endsInMember(text string) bool {
	text = strings.TrimSuffix(strings.ReplaceAll(text, "、", ""), "確かに")
	return strings.HasSuffix(text, lexicon.Normalize(l.Member)+"さんは") || strings.HasSuffix(text, "あなたは")
}

// goesOnAsMemberDid reports whether what follows the answer has the particle that the member gave it, and then a word
// of theirs. A small model's own are often wrong, as in 「伊勢で行きました」.
func (l LookUp) goesOnAsMemberDid(after string) bool {
	match := particleAndWord.FindStringSubmatch(after)
	if match == nil {
		return false
	}
	particle, nextWord := match[1], match[2]
	said := lexicon.Normalize(strings.Join(l.Lines, " ") + " " + l.Question)
	hasTheirParticle := strings.Contains(said, lexicon.Normalize(l.Answer)+particle) || feeling.MatchString(after)
	return hasTheirParticle && strings.Contains(said, nextWord)
}

// newWordsIn returns the words of a sentence that come from neither the question nor the member's lines.
func (l LookUp) newWordsIn(sentence string) []string {
	return wordsBeyond(sentence, append([]string{l.Member, l.Question, l.Answer, l.Tic, tellingWords}, l.Lines...)...)
}

func (l LookUp) remarksAmong(sentences []string) []string {
	return slices.DeleteFunc(slices.Clone(sentences), func(sentence string) bool { return !l.isRemark(sentence) })
}

// isRemark reports whether a sentence beside the answer is the character's own, and tells no more of the member.
func (l LookUp) isRemark(sentence string) bool {
	if retelling.MatchString(sentence) || ofNotKnowing.MatchString(sentence) || l.asksQuestionBack(sentence) {
		return false
	}
	beyondQuestion := wordsBeyond(sentence, l.Member, l.Question, l.Answer, l.Tic, tellingWords)
	repeatsQuestion := len(beyondQuestion) == 0 && len(wordsBeyond(sentence, l.Member, l.Tic, tellingWords)) > 0
	recitesMember := len(l.newWordsIn(sentence)) < len(beyondQuestion)
	asks := strings.ContainsAny(sentence, "？?")
	exclaims := strings.ContainsAny(sentence, "！!")
	return asks || !recitesMember && (exclaims || !repeatsQuestion)
}

// asksQuestionBack reports whether a sentence is the member's own question over again.
func (l LookUp) asksQuestionBack(sentence string) bool {
	question := firstPersonSubject.ReplaceAllString(l.Question, "")
	hasAllItsWords := len(wordsBeyond(question, sentence)) == 0 && len(wordsBeyond(question)) > 0
	return strings.ContainsAny(sentence, "？?") && hasAllItsWords && len(l.newWordsIn(sentence)) == 0 && !l.givesAnswer(sentence)
}

// wordsBeyond returns the words of content in a sentence that none of the known texts has.
func wordsBeyond(sentence string, known ...string) []string {
	all := lexicon.Normalize(strings.Join(known, " "))
	return slices.DeleteFunc(lexicon.WordingOf(sentence).Content(), func(word string) bool { return strings.Contains(all, word) })
}

func quotationsIn(sentence string) (quotations []string) {
	for _, match := range quoted.FindAllStringSubmatch(sentence, -1) {
		quotations = append(quotations, match[1])
	}
	return quotations
}

// sentencesWithQuotationsOf cuts a Japanese text into sentences, and leaves each quotation whole within its own.
func sentencesWithQuotationsOf(text string) (whole []string) {
	for _, sentence := range sentencesOf(text) {
		last := len(whole) - 1
		if last >= 0 && continuesQuotation(sentence, whole[last]) {
			whole[last] += sentence
		} else {
			whole = append(whole, sentence)
		}
	}
	return whole
}

func continuesQuotation(sentence, before string) bool {
	opened := strings.Count(before, "「") + strings.Count(before, "『")
	closed := strings.Count(before, "」") + strings.Count(before, "』")
	endsInQuotation := strings.HasSuffix(before, "」") || strings.HasSuffix(before, "』")
	return opened > closed || endsInQuotation && reporting.MatchString(sentence)
}
