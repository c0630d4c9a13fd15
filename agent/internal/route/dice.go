package route

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"omen/agent/internal/report"
	"omen/agent/internal/toolcall"
	"omen/agent/skill"
	"omen/internal/lexicon"
)

// This file decides whether a message asks for dice. Such a request names the dice and the
// throwing, so rules can tell it with no lessons and no request to the model.

const (
	diceTerm = `\d*d(?:\d+|%)(?:[kd][hl]?\d*)?`
	notation = diceTerm + `(?: ?[-+*x×] ?(?:` + diceTerm + `|\d+))*(?: ?(?:[<>]=?|[≦≧]) ?\d+)?`
	// rollVerb matches "roll" where it asks for a roll or acts one out, as against telling of one.
	rollVerb = `(?:(?:^|[.!?,:;*] ?|@\S+ )!?(?:(?:hey|ok|okay|now|just|go|then|so|i|i'?ll|we) )*|` +
		`\b(?:please|pls|let'?s|let me|and|(?:can|could|will|would) (?:you|u|i)|(?:want|need|like)(?: you)? to) )rolls? (?:me |us )?`
	// throwVerb matches the Japanese for the same. 振った and 振ってた tell of a roll.
	throwVerb = `(?:(?:振|ふ)(?:って(?:みて|みる|みよう|おいて)?|る|ります|ろう|れ)|(?:転|ころ)が(?:して|す)|(?:ロール|判定)(?:して|する|します)?|お願い(?:します)?)` +
		`(?:くれ(?:る|ない|ますか)?|ください|下さい|ちょうだい|[ほ欲]しい|もらえる|もらえますか|いい)?[よねぞわかー〜]*(?:$|[ 。、.,!?*)」])`
	japaneseDie   = `(?:サイコロ|ダイス|賽)`
	japaneseCount = `(?:([\d一二三四五六]+|ふた|ひと)[個つこ回])?`
)

var (
	onlyNotation = hiraganaPattern(`^(?:[!.]r(?:oll)? )?(` + notation + `)[ !.。]*$`)
	// rollsNotation captures the notation in either language.
	rollsNotation = hiraganaPattern(rollVerb + `(?:an? |the |my |another )?(` + notation + `)(?:$|\W)|(?:^|[^a-z\d])(` + notation + `) ?[をで]? ?(?:` + japaneseDie + `を?)?` + throwVerb)
	// rollsInWords captures the number of dice and of their sides.
	rollsInWords = hiraganaPattern(rollVerb + `(?:(\d+|two|three|four|five|six|a pair of) |an? |one |the |some )?(?:(\d+|four|six|eight|ten|twelve|twenty)[- ]sided )?(?:die|dice)(?:$|[.!?,*]| (?:for|please|pls|to|again|and)\b)`)
	// throwsInWords captures the number of dice, which may stand on either side, and of their sides.
	throwsInWords = hiraganaPattern(japaneseCount + `の?(?:(\d+|六|十|二十|百)面体?の?)?` + japaneseDie + `を? ?` + japaneseCount + throwVerb)
	rollsCheck    = hiraganaPattern(rollVerb + `(?:for )?(?:an? |my )?(?:initiative|perception|stealth|insight|persuasion|(?:\w+ )?(?:check|save|saving throw))\b`)
	rollsAgain    = hiraganaPattern(`^(?:(?:please )?(?:roll )?(?:it )?again|re-?roll|one more(?: time)?|もう[一1][回度](?:振って)?|もっかい(?:振って)?|振り直して)(?: please)?[ !?.。]*$`)
)

// mayBeTalk matches what is a roll only to a speaker with dice. To any other it is as likely a
// chess move, a remark on the member's own doings, or the idiom for taking a chance.
var mayBeTalk = hiraganaPattern(`(?i)^d[1-578]\W*$|\b(?:i|i['’]?ll|we|let['’]?s) roll the dice\b|\broll the dice on\b|\bi roll\b[^?]*$`)

var numberWords = map[string]string{
	"two": "2", "a pair of": "2", "three": "3", "four": "4", "five": "5", "six": "6", "eight": "8", "ten": "10", "twelve": "12", "twenty": "20",
	"一": "1", "ひと": "1", "二": "2", "ふた": "2", "三": "3", "四": "4", "五": "5", "六": "6", "十": "10", "二十": "20", "百": "100",
}

// isOwnDice reports whether a skill is the built-in roll_dice, and not an owner's skill of that name.
func (r *router) isOwnDice(s skill.Skill) bool {
	_, isOwners := r.Cast.Skills[s.Name]
	return s.Name == toolcall.RollDice && !isOwners
}

// hasOnlyDice reports whether the speaker has no other skill, as an imported card in a story has not.
func (r *router) hasOnlyDice() bool { return len(r.offered) == 1 && r.isOwnDice(r.offered[0]) }

// dicePlan returns the roll that the message asks for. A speaker who has no dice is told so, or it
// would make a result up.
func (r *router) dicePlan() (_ Plan, isDecided bool) {
	dice := r.diceAskedFor()
	switch {
	case dice == "":
		return Plan{}, false
	case slices.ContainsFunc(r.offered, r.isOwnDice):
		return planOf(call(toolcall.RollDice, arguments{Dice: dice})).decided(rollDice, report.ByRules), true
	case len(r.custom) > 0: // One of the owner's skills may roll, and the model must choose that.
		return Plan{}, false
	case mayBeTalk.MatchString(r.text):
		return Plan{}, false
	}
	return Plan{Impossible: true}.decided(talk, report.ByRules), true
}

// diceAskedFor returns the notation of the dice that the message asks for, or "".
func (r *router) diceAskedFor() string {
	// A line break ends a sentence.
	text := clippedLine(strings.ReplaceAll(r.message.Text, "\n", ". "))
	text = lexicon.ToHiragana(strings.ToLower(norm.NFKC.String(strings.ReplaceAll(text, "’", "'"))))
	dice := diceIn(text)
	if dice == "" && rollsAgain.MatchString(text) {
		dice = r.message.Before.lastArgumentsOf(toolcall.RollDice).Dice
	}
	return dice
}

// diceIn returns the notation of the dice that a folded text asks for, or "".
func diceIn(text string) string {
	if match := onlyNotation.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	if match := rollsNotation.FindStringSubmatch(text); match != nil {
		return match[1] + match[2]
	}
	if match := rollsInWords.FindStringSubmatch(text); match != nil {
		return notationOf(match[1], match[2])
	}
	if match := throwsInWords.FindStringSubmatch(text); match != nil {
		return notationOf(cmp.Or(match[1], match[3]), match[2])
	}
	if rollsCheck.MatchString(text) {
		return "1d20"
	}
	return ""
}

// notationOf takes numbers in digits or in words. Either may be missing.
func notationOf(count, sides string) string {
	return cmp.Or(numberWords[count], count, "1") + "d" + cmp.Or(numberWords[sides], sides, "6")
}
