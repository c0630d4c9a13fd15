package statement

import (
	"strings"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file tells a clause about its author from a request, a mood and small talk.

const (
	// moodWords is the most words of content in a clause that is only a mood. A longer one on a known topic tells more besides.
	moodWords = 3
	// tellingWords is the fewest words of content in a message that counts as telling with no other sign.
	tellingWords = 4
)

var (
	// specific matches a name, a number or a day, in text as it was written.
	specific = lazyregexp.New(`[\pL,] \p{Lu}\pL|\d|[ァ-ヺ][ァ-ヺー]{2}|曜|先生|さん`)
	// ofNamedPerson matches a written clause that opens with what someone does.
	ofNamedPerson = lazyregexp.New(`^\p{Lu}\pL+ (?:\w+s|\w+ed|got|had)\b|^[^、]{1,6}(?:さん|くん|ちゃん)[はが]`)
	// givesTheirJob matches "he is an architect", which goes on about someone of whom the member has told.
	givesTheirJob = lazyregexp.New(`^s?he (?:is|works as) an? `)
	firstPerson   = lazyregexp.New(`\b(?:i|im|ive|my|mine|we|our)\b|\bme (?:on|and|to|a|an)\b|^for me\b|` + lexicon.JapaneseI + `|自分|うち[のは、]|^うち\p{Han}|[我わ]が家`)
	// droppedSubject matches the way that people open an English sentence about themselves without "I".
	droppedSubject = lazyregexp.New(`^(?:(?:just|finally|recently|still|currently|officially|also|never|always|really|absolutely) )*` +
		`(?:been|being an?|got|bought|sold|took|grew|born|went|quit|broke|won|met|made|had|ran|gave|left|used to|allergic|originally|favou?rite|fav|new|can't stand|live|work|[a-z]{3,}ed|[a-z]{3,}ing (?:to|at|for|up|a|an|in))\b`)
	// tellingEnding matches the way that people end a Japanese sentence about themselves.
	tellingEnding = lazyregexp.New(`(?:[てで]い?(?:る|ます|た)|ました|始めた|はじめた|買った|もらった|取った|行った|行く|なった|ことがある|好き|嫌い|苦手|得意|予定|つもり|夢|目標|日課|習慣|は.+ばっ?かり)` +
		`(?:ん(?:だ|です)|の|です|だ|なんだ|なの)?[よねー〜っ]*\PL*$|毎[日朝晩週月年]|昔|頃は|の頃|時から|^今の[^、]{1,8}は|\p{Han}{2}(?:出身|育ち|生まれ|在住|住み)|[痛症病炎息]持ち|で[\d一二三四五六七八九十]{2,3}歳?になります|^(?:老後|将来|定年後)は.+たい`)

	// ownDeed matches a Japanese clause in the past tense that has no subject, and so tells what the member has done.
	ownDeed = lazyregexp.New(`^[^はが]+(?:[^か]った|[しきれえけめ]た|んだ)[わでよ]?\PL*$`)

	// telling matches a statement that is worded like a mood or a request.
	telling = lazyregexp.New(`\b(?:good|bad) at \w|\b(?:call|every(?:one|body) calls) me \w|^forget (?:the \w+, .* instead\b|what i said\b.*, .*\b(?:i|im|my|we)\b)|\boff to (?:practi[sc]e )?my \w|^as you know\b|^i see an? \w+ (?:on|every)\b|(?:って|と)呼んで|(?:から|に)は[^、]+(?:って|と)呼ばれて|(?:んです|なの|んだ)、.*ちゃって[。!]*$|」(?:だ|や)?って|(?:でして|[いきしちりえ]まして)ね?[。!]*$`)
	// trailingOff matches a Japanese statement that ends in a reason or a mishap, and so in the way that a request or a doubt does.
	trailingOff = lazyregexp.New(`(?:が[^、]*[^ぁ-ゖ]なんで|が.+(?:せい|おかげ)かも|[のに][\p{Han}ァ-ヺー]+が[^、]+(?:ちゃって|てしまって))[。!]*$`)
	// ofListener matches a request, or a remark on the character.
	ofListener = lazyregexp.New(`^(?:\S+ ){0,3}(?:you|your)\b|\b(?:please|let's|lets|(?:can|could|will|would) you)\b|^(?:give|show|help|wake|wish|draw|roll|find|search|look|switch|forget|write|make|set|tell|explain|describe|translate|list|recommend|suggest|create|generate|ignore|speak|say|sing|act|summari[sz]e|send)\b|あなた|あんた|きみ[はのが]|君(?:[はが]|の[^み])|お前|おまえ|` +
		`(?:ください|ちょうだい|お願い|おねがい|しよう|しようよ|作れ|[描書]け|答えろ|しろ|なさい|(?:[しせえ]|[^さゃ]ん|[^い]い)[てで][よね]?|[^だたるいんすで]って[よね]?)[。!]*$`)
	// passing matches a mood or a turn of the talk.
	passing = lazyregexp.New(`^(?:i|im|i'm|i am|ive|i've)(?: (?:so|just|really|kinda|pretty|very|still|also|a bit|super|feeling|totally))* ` +
		`(?:think|guess|mean|see|know|knew|agree|bet|swear|feel|felt|don'?t (?:know|think|care|get|mind|remember)|dunno|forgot|should|gotta|need to go|have to go|was (?:just|wondering|thinking)|` +
		`tired|sleepy|bored|hungry|exhausted|back|here|home|fine|good|ok|okay|sorry|sad|happy|glad|excited|stressed|done|off|sure|not sure|heading|gonna (?:go|head|sleep))\b|` +
		`^(?:今日|きょう|今夜)は?.{0,4}(?:天気|雨|晴れ|雪)|(?:疲れ|(?:^|[^つい])つかれ|眠い|ねむい|暇|ひま|おなかす|お腹す|お腹空|だるい|寒い|暑い|ただいま|おやすみ|ごめん|ありがと|理解した|納得した).{0,6}$|かも[。!]*$`)
	// imagined matches what is not so.
	imagined = lazyregexp.New(`^(?:if|imagine|pretend|maybe|i (?:wish|hope|wonder))\b|\b(?:i'd|i would|kidding|joking)\b|^もし|たらいい|(?:する|なる|[くぐすつぬぶむ])かも[。!]*$`)
)

// isTelling reports whether a message is about its author, and so is likely to be throughout.
// People seldom say much to a character on anything else, though they may never write "I".
func isTelling(clauses []clause) bool {
	content := 0
	for _, c := range clauses {
		if c.isOfSelf {
			return true
		}
		if text := normalize(c.text); mayTell(text) && (!ofNamedPerson.MatchString(c.text) || givesTheirJob.MatchString(text)) {
			content += contentOf(text)
		}
	}
	return content >= tellingWords
}

// HasSubstance reports whether a clause says enough to be worth keeping.
func HasSubstance(written string) bool {
	text := normalize(written)
	leastContent := 3
	if groupsIn(text) != 0 || i18n.IsJapanese(text) {
		leastContent = 2
	}
	return mayTell(text) && contentOf(text) >= leastContent
}

// contentOf counts the words of a text that carry its content.
func contentOf(text string) int { return len(lexicon.WordingOf(text).Content()) }

// mayTell reports whether a clause is none of a question, a request, a mood and small talk.
func mayTell(text string) bool {
	isChat := ofListener.MatchString(text) || imagined.MatchString(text) || isOnlyMood(text) || lexicon.IsSmallTalk(text)
	return !IsQuestion(text) && (!isChat || telling.MatchString(text) || trailingOff.MatchString(text) || ownAge.MatchString(text))
}

func isOnlyMood(text string) bool {
	if !passing.MatchString(text) {
		return false
	}
	tellsMore := contentOf(text) > moodWords && (i18n.IsJapanese(text) || groupsIn(text) != 0)
	return !tellsMore
}

func tellsOfSelf(written string) bool {
	text := normalize(written)
	content := contentOf(text)
	if !mayTell(text) || len(lexicon.TermsOf(text)) == 0 {
		return false
	}
	if telling.MatchString(text) || firstPerson.MatchString(text) || relationsIn(text) != 0 && content > 1 || isChange(text) {
		return true
	}
	if i18n.IsJapanese(text) { // Japanese seldom names the speaker.
		isParticular := groupsIn(text) != 0 || specific.MatchString(written) || ownDeed.MatchString(text)
		return tellingEnding.MatchString(text) || content > 1 && isParticular
	}
	opening, _, hasVerb := strings.Cut(strings.Replace(text, "'s ", " is ", 1), " is ")
	isOfOwnMatter := hasVerb && strings.Count(opening, " ") < 3 && groupsIn(opening) != 0
	return content > 1 && (droppedSubject.MatchString(text) || isOfOwnMatter || groupsIn(text) != 0 && specific.MatchString(written))
}
