package memory

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"omen/agent/internal/statement"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file reads a sentence about the room by its wording. The patterns are for normalized text.

const (
	groupEN = `(?:server|channel|discord|guild|clan|club|group|community|realm)s?`
	groupJA = `サーバー?|鯖|チャンネル|ギルド|クラン|サークル|グループ|コミュニティ`
	eventEN = `(?:\w+ nights?|meetings?|meetups?|raids?|events?|sessions?|tournaments?|watch part(?:y|ies)|clubs?|contests?)`
	eventJA = `会|イベント|定例|レイド|ミーティング|ナイト|活動日?`
	daysEN  = `(?:mon|tues|wednes|thurs|fri|satur|sun)day|weekend`
)

// detail is a sort of thing that a fact may state, with the way to ask for it.
type detail struct{ stated, asked *lazyregexp.Regexp }

var (
	dayDetail = detail{
		lazyregexp.New(`\b(?:(?:` + daysEN + `)s?|every (?:other )?(?:day|night|week|month)|daily|weekly|monthly)\b|[月火水木金土日]曜日?|毎[日晩週月]|隔週|週末`),
		lazyregexp.New(`\b(?:when|(?:what|which) day|events?|schedule)\b|いつ[^も]|何曜|イベント|予定`),
	}
	hourDetail = detail{
		lazyregexp.New(`\b\d{1,2}(?::\d\d)? ?[ap]m\b|\b\d{1,2}:\d\d\b|\bat \d{1,2}\b|\d{1,2}時半?`),
		lazyregexp.New(`\bwhen\b|\bwhat time (?:do|does)\b|何時[かに]`),
	}
	addressDetail = detail{
		lazyregexp.New(`(?:https?://)?[a-z0-9-]+(?:\.[a-z0-9-]+)*\.(?:[a-z]{2,}|\d+\.\d+\.\d+)[!-~]*`),
		lazyregexp.New(`\b(?:address|ip|url|link)\b|アドレス|リンク`),
	}
	ruleDetail = detail{
		lazyregexp.New(`^no \w+ (?:in|on|here)\b|\b(?:rules?|allowed?|banned|forbidden|prohibited)\b|ルール|決まり|禁止|厳禁|解禁`),
		lazyregexp.New(`\b(?:rules?|allowed)\b|ルール|決まり|禁止`),
	}
	details = []detail{dayDetail, hourDetail, addressDetail, ruleDetail}
)

var (
	// ofPerson matches a sentence about the speaker's own life, the character or somebody else.
	ofPerson = lazyregexp.New(`\b(?:i|me|my|mine|you|your|he|she|his|her|him|bots?|ai|assistant|characters?|admin|mod|moderator|owner|leader|family|office|school|work|company)\b|@|` +
		`(?:` + lexicon.JapaneseI + `|自分)[はがのも]|あなた|あんた|きみ[はのが]|お前|おまえ|君|彼|ボット|管理人|リーダー|[^な皆く]さん|くん|ちゃん[^と]|会社|職場|学校|大学|バイト|家族|実家`)
	// loneSubject matches "Bob runs this server", as most members' names are not known.
	loneSubject = lazyregexp.New(`^(\w+)(?:'s \w+)? (?:is|was|has|got|always|never|\w+ed|\w+[^s\W]s) (\w+)`)
	// notLasting matches what holds for one day or week, is past, or is only wished for.
	notLasting = lazyregexp.New(`\b(?:today|tonight|tomorrow|yesterday|(?:this|last|next) (?:week|night|` + daysEN + `)|was|were|used to|if|wish|maybe|should)\b|` +
		`(?:今日|今夜|明日|昨日|今週|来週|先週)[^か]|だった|かった|たらいい|ならいい|たい[なで。]|かも`)

	groupWords = lazyregexp.New(`\b(?:` + groupEN + `|` + eventEN + `|everyone|members)\b|#\w|` + groupJA + `|(?:` + eventJA + `)[はをがのっ、]|みんな|メンバー`)
	thisPlace  = lazyregexp.New(`\bhere\b|\b(?:this|our|the) (?:\w+ )?` + groupEN + `\b|#\w|ここ|(?:この|うちの).{0,8}(?:` + groupJA + `)`)
	weWords    = lazyregexp.New(`^(?:we|our)\b|うちら|私たち|みんなで`)
	// placeSubject matches a sentence that opens with the channel or server.
	placeSubject = lazyregexp.New(`^(?:(?:this|our|the) (?:\w+ )?(?:server|channel|discord)\b|(?:この|うちの)(?:サーバ|鯖|チャンネル))`)
	// eventSubject matches a sentence whose subject is a gathering.
	eventSubject = lazyregexp.New(`^(?:[\w'&]+ ){0,3}` + eventEN + ` (?:here |(?:on|in) (?:this|the|our) \w+ )?(?:is|are|starts?|meets?|happens?|runs?|(?:has |have )?(?:moved|changed))\b|^we (?:\w+ ){1,3}` + eventEN + `\b|(?:` + eventJA + `)(?:は|って|を|、|の(?:日|時間)は|があ)`)

	// givesAddress tells a sentence that states an address from one that shares a link. … stands for the address.
	givesAddress = lazyregexp.New(`(?:\b(?:is|at|to|now)|[:=→はで]|アドレス)\W*…`)

	// predicate matches from a sentence's verb or topic particle on.
	predicate = lazyregexp.New(`(?:\b(?:is|are|starts?|meets?|happens?|runs?|has|have|moved|changed)\b|は|って|を|が).*`)
	// filler has the words that do not tell one subject from another.
	filler = lazyregexp.New(`\b(?:` + groupEN + `|address|ip|url|link|new|every|moved|changed|instead|always|usually)\b|(?:ここ|この|うち)で?は?|(?:` + groupJA + `)(?:では)?|アドレス|新しい|変更|変わ|(?:今|来)[週月]から`)
)

// mayBeOfRoom reports whether a sentence tells something lasting, of no person, with some sign of a group.
func mayBeOfRoom(sentence string, names []string) bool {
	if utf8.RuneCountInString(sentence) > MaxFactLength {
		return false
	}
	text := lexicon.Normalize(sentence)
	// An address may have any word in it, and a question mark.
	words := addressDetail.stated.ReplaceAllString(text, "…")
	if statement.IsQuestion(words) || notLasting.MatchString(words) || isOfPerson(words, names) || lexicon.IsSmallTalk(text) {
		return false
	}
	hasDetail := slices.ContainsFunc(details, func(d detail) bool { return d.stated.MatchString(text) })
	return groupWords.MatchString(text) || hasDetail && (thisPlace.MatchString(text) || weWords.MatchString(text) || predicate.MatchString(text))
}

func isOfPerson(text string, names []string) bool {
	if match := loneSubject.FindStringSubmatch(text); match != nil {
		subject, next := match[1], match[2]
		isThing := lexicon.IsStopWord(subject) || groupWords.MatchString(text[:len(match[0])-len(next)]) || strings.HasSuffix(subject, "ing")
		if !isThing && next != "every" && next != "on" {
			return true
		}
	}
	return ofPerson.MatchString(text) || slices.ContainsFunc(names, func(name string) bool {
		start, _ := findName(text, name)
		return start >= 0
	})
}

// isSurelyOfRoom reports whether a sentence that may be about the room states a regular
// event, a rule of the place, or the group's address.
func isSurelyOfRoom(sentence string) bool {
	text := lexicon.Normalize(sentence)
	isHere := thisPlace.MatchString(text)
	switch {
	case dayDetail.stated.MatchString(text) || hourDetail.stated.MatchString(text):
		return eventSubject.MatchString(text) || isHere && groupWords.MatchString(text)
	case addressDetail.stated.MatchString(text):
		return groupWords.MatchString(text) && givesAddress.MatchString(addressDetail.stated.ReplaceAllString(text, "…"))
	}
	return ruleDetail.stated.MatchString(text) && (isHere || groupWords.MatchString(text))
}

// claim is what a fact about the room is about, and the sorts of detail that it gives.
type claim struct {
	subject lexicon.Terms
	details []detail
}

func claimOf(sentence string) (c claim) {
	text := lexicon.Normalize(sentence)
	for _, d := range details {
		if d.stated.MatchString(text) {
			c.details = append(c.details, d)
		}
	}
	text = strings.TrimPrefix(text, "no ")
	for _, d := range c.details {
		text = d.stated.ReplaceAllString(text, " ")
	}
	c.subject = gist(predicate.ReplaceAllString(filler.ReplaceAllStringFunc(text, blankUnlessVerb), ""), "")
	if len(c.subject) == 0 { // The sentence opens with "we" or "this server".
		c.subject = gist(filler.ReplaceAllString(text, " "), "")
	}
	return c
}

// blankUnlessVerb keeps a filler word at which the subject ends.
func blankUnlessVerb(word string) string {
	if word == "moved" || word == "changed" {
		return word
	}
	return " "
}

// competesWith reports whether two claims give the same sort of detail about the same subject.
func (c claim) competesWith(other claim) bool {
	isSameSort := c.details == nil && other.details == nil ||
		slices.ContainsFunc(c.details, func(d detail) bool { return slices.Contains(other.details, d) })
	return isSameSort && len(c.subject) > 0 && maps.Equal(c.subject, other.subject)
}

// mayAnswer reports whether a normalized question, about no person, asks for a sort of detail that the claim gives.
func (c claim) mayAnswer(question string) bool {
	isAsked := slices.ContainsFunc(c.details, func(d detail) bool { return d.asked.MatchString(question) })
	return isAsked && !ofPerson.MatchString(askingOpening.ReplaceAllString(question, ""))
}

var askingOpening = lazyregexp.New(`\b(?:(?:do|can|could) you|(?:tell|remind) me)\b`)
