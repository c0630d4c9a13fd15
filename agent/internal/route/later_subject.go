package route

import (
	"slices"
	"strings"

	"omen/agent/internal/classify"
	"omen/agent/internal/when"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file finds what a request for later is about, in the member's own words.

// These are the texts of reminders that have no subject.
var (
	wakeUp   = i18n.Text{EN: "Time to wake up", JA: "起きる時間"}
	timeIsUp = i18n.Text{EN: "Time is up", JA: "約束の時間"}
)

const (
	spaceOrPunctuation = `[\s,.!?:;~、。！？：〜…-]`
	courtesies         = `please|pls|plz|(?:thanks|thank you)(?: a lot| so much| in advance)?|thx|ty|cheers|ok|okay|lol|(?:can|could|will|would) (?:you|u|ya)(?: mind| be so kind as to| be able to| kindly)?|do me a favou?r and`
)

// These match the words around a subject that are no part of it.
var (
	opening = hiraganaPattern(`^(?:` + spaceOrPunctuation + `|(?:` + courtesies + `|hey|hi|yo|oi|oh|um|so|and|also|btw|actually|just|good ?night|gn)\b|` +
		`(?:内容は|ねえ|ねぇ|ねー|あのさ|あのね|ごめん|すみません|すまん|悪いけど|悪いんだけど|じゃあ|そうだ|おやすみ(?:なさい)?|ちょっと|` + lexicon.JapaneseI + `[をに])|(?:あと|あ|ね|さん|ちゃん|くん|w+)(?:` + spaceOrPunctuation + `|$))+`)
	closing = hiraganaPattern(`(?:` + spaceOrPunctuation + `|\b(?:` + courtesies + `|for me|if you can|(?:or|before) i(?:['’]?ll)? forget)|` + japanesePlease + `|ありがとう?)+$`)
	// beforeVerb stands just before an English request, and afterVerb just after it.
	beforeVerb = hiraganaPattern(`(?:` + spaceOrPunctuation + `|\b(?:` + courtesies + `|so|and|then|just|(?:can|could|may) i|i(?:['’]?d| would)?|(?:i need|i want|i['’]?d like) (?:you|u) to|(?:be sure|remember|don['’]?t forget) to|set an?|an?))+$`)
	afterVerb  = hiraganaPattern(`^(?:(?:and )?(?:tell|remind)(?:ing)? me |saying |so (?:that )?i(?: can| don['’]?t forget| remember)? |(?:again|that day)\b ?)?(?:(?:to|that|about|abt|of|for|re)\b ?)?`)
	// particle ties a Japanese subject to its verb.
	particle = hiraganaPattern(`(?:(?:のを?|ことを?|を)?忘れないように?|ように?|って|ことを?|のことを?|のを|について|[だな]?(?:から|ので|んで)|んだけど|の、|[をとはの])$`)
	findings = hiraganaPattern(`^(?:その|結果は?|まとめて)$`)

	refersBack = hiraganaPattern(`^(?:(?:do )?(?:it|this|that)(?: one)?|[こそあ]れ|[こそ]の(?:件|こと|話)?|さっきの(?:件|こと|話)?)$`)
)

// subject returns the message without the request, its time, and the courtesies around them.
func (q request) subject(speaker *persona.Persona) string {
	cuts := append([]when.Span{q.verb, q.report, {Start: len(q.text), End: len(q.text)}}, q.time.Spans...)
	slices.SortFunc(cuts, func(a, b when.Span) int { return a.Start - b.Start })
	var before, after []string
	done := 0
	for _, cut := range cuts {
		part := q.text[done:max(cut.Start, done)]
		isAfterVerb := done >= q.verb.End
		done = max(cut.End, done)
		if isAfterVerb {
			part = withoutOpeningCall(part, speaker)
		} else {
			part = withoutOpeningCall(without(particle, strings.TrimSpace(part)), speaker)
		}
		if !isAfterVerb || cut == q.report {
			part = without(beforeVerb, part)
		}
		if isAfterVerb && after == nil {
			part = without(afterVerb, part)
		}
		part = without(findings, withoutClosingCall(without(opening, part), speaker))
		switch {
		case part == "":
		case isAfterVerb:
			after = append(after, part)
		default:
			before = append(before, part)
		}
	}
	if i18n.IsJapanese(q.text) {
		return unquoted(strings.Join(append(before, after...), "、"))
	}
	return unquoted(strings.Trim(strings.Join(before, " ")+", "+strings.Join(after, " "), ", "))
}

// without returns a text without the first match of a pattern.
func without(pattern *lazyregexp.Regexp, text string) string {
	found := pattern.FindStringIndex(lexicon.ToHiragana(text))
	if found == nil {
		return text
	}
	return text[:found[0]] + text[found[1]:]
}

// withoutOpeningCall takes off the courtesies at the start of a text, and the speaker's name among them.
func withoutOpeningCall(text string, speaker *persona.Persona) string {
	text = without(opening, text)
	bare := strings.TrimPrefix(text, "@")
	for _, name := range speaker.AllNames() {
		cut := min(len(name), len(bare))
		if rest := bare[cut:]; isName(bare[:cut], name) && (rest == "" || opening.MatchString(lexicon.ToHiragana(rest))) {
			return without(opening, rest)
		}
	}
	return text
}

// withoutClosingCall does the same at the end, where only a comma or a courtesy tells a call from the subject.
func withoutClosingCall(text string, speaker *persona.Persona) string {
	text = without(closing, text)
	for _, name := range speaker.AllNames() {
		cut := max(len(text)-len(name), 0)
		if rest := text[:cut]; isName(text[cut:], name) && closing.MatchString(strings.TrimSpace(rest)) {
			return without(closing, rest)
		}
	}
	return text
}

func unquoted(text string) string {
	if classify.IsQuotation(text) {
		return strings.Trim(text, `「」『』"“”'`)
	}
	return text
}
