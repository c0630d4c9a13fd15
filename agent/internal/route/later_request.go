package route

import (
	"slices"
	"strings"

	"omen/agent/internal/when"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file takes a request for later apart, into its verb, its time and its subject.

const (
	meOrUs = ` (?:me|us)\b`
	// askingEnd is the rest of a Japanese verb that asks for something.
	askingEnd = `(?:[てで](?:おいて|おくれ)?|[とど]いて)(?:(?:ください|下さい)(?:ません|ませ|ます)?|くださる|くれ(?:る|ない|ません|ます|へん|ん)?|くんない|ちょうだい|[ほ欲]しい(?:です|んだけど|んですが)?|` +
		`(?:もら|貰|いただ|頂)(?:える|えない|えます|えません|ける|けます|けません|っていい|ってもいい|いたい|きたい))?(?:と(?:助か|たすか)(?:る|ります)|と[嬉うれ]+しい)?(?:です|でしょう)?[かなねよやー〜]*`
	japanesePlease = `(?:お願い|おねがい|頼む|たのむ|頼める|よろしく|よろ)(?:します|できる|できますか|ね)?`
)

// These are the verbs of a request. The first two ask for a reminder even with no time.
var (
	remindVerb = hiraganaPattern(`\b(?:remind(?:ing)?|remnid|remid|remaind|rmind|remine)(?:` + meOrUs + `|me\b)|^!?remind\b|\b(?:(?:want|need|like) to )?be reminded\b|` +
		`\b(?:(?:set(?: up)?|make|add|create|put|start|schedule|need|want|get|have|like|give|send)(?: me)? (?:an? |my |the |another )?)?(?:reminder|alarm|timer)\b|` +
		`\b(?:don['’]?t|do not) let` + meOrUs + ` forget\b|\bhelp` + meOrUs + ` remember\b|` +
		`(?:リマインド|リマインダー?|リマイン|アラーム|タイマー)[をも]?(?:(?:し|かけ|掛け|セットし|設定し|入れ|いれ|登録し|鳴らし|送っ|つけ)` + askingEnd + `|セット|設定|` + japanesePlease + `)?|` +
		`(?:思い出させ|忘れないようにし)` + askingEnd)
	wakeVerb = hiraganaPattern(`\bwak(?:e|ing)` + meOrUs + `(?: up\b)?|\bget` + meOrUs + ` (?:up|out of bed)\b|\b(?:give me |need |want |get )?(?:a )?wake[ -]?up call\b|\bmake sure i(?:['’]?m| am| get| wake) (?:up|awake)\b|` +
		`(?:叩き|たたき)?(?:(?:起こし|おこし|起し)` + askingEnd + `|起こせよ?)|(?:モーニングコール|目覚まし)を?(?:(?:し|かけ|セットし)` + askingEnd + `|` + japanesePlease + `)?`)
	tellVerb = hiraganaPattern(`\b(?:tell me|let me know) (?:what you (?:find|found|learn)(?: out)?|the (?:results?|findings))\b|\b(?:ping|nudge|poke|buzz|tell|message|msg|text|dm|alert|notify|call|tag|mention|bug|nag|pester|warn|ask|update|brief|(?:yell|shout|holler) at|check (?:in )?(?:on|with)|get back to)` + meOrUs +
		`|\blet` + meOrUs + ` know\b|\blmk\b|\bhit` + meOrUs + ` up\b|\breport back\b|\bmake sure (?:i|we)\b|` +
		`\b(?:(?:give|send|shoot|drop)` + meOrUs + `|gimme|need|want) an? (?:shout|nudge|ping|poke|buzz|heads[ -]up|message|holler|yell)\b|` +
		`(?:結果[をは]?)?(?:教え|おしえ|知らせ|しらせ|お知らせし|声を?[か掛]け|ひと声かけ|一声かけ|言っ|呼ん|通知し|連絡し|メンションし|メンション飛ばし|つつい|伝え|報告し|聞かせ|催促し|注意し|促し|合図し|叱っ|聞い|[測計]っ)` + askingEnd +
		`|(?:通知|声かけ|お知らせ|連絡|報告)を?(?:` + japanesePlease + `|ちょうだい|ください)`)
	researchVerb = hiraganaPattern(`\b(?:(?:look|dig)(?:ing)? (?:into|up)|look (?:it|this|that) up|(?:do (?:some |a bit of )?)?(?:research|digging)(?: on| into| about)?|find out(?: about)?|` +
		`investigate|read up on|search(?: for)?|google|check out)\b|` +
		`(?:調べ|しらべ|リサーチし|調査し|検索し|ググっ|探し)` + askingEnd + `|(?:リサーチ|調査)を?` + japanesePlease)
)

const firstVerbMark = '\uE310'

func withVerbMarks(text string) string {
	for i, verb := range []*lazyregexp.Regexp{remindVerb, wakeVerb, tellVerb, researchVerb} {
		text = verb.ReplaceAllString(text, " "+string(firstVerbMark+rune(i))+" ")
	}
	return text
}

// request is a message that is read as asking for one kind of move.
type request struct {
	kind kind
	text string
	// verb asks for the move, and report asks for the findings of a look-up. Each is empty if it is missing.
	verb, report when.Span
	time         when.Found
}

func readRequest(text string, k kind) request {
	q := request{kind: k, text: strings.ToValidUTF8(text, "")}
	if k == searchLater {
		q.verb = q.find(researchVerb)
	} else {
		q.verb = q.find(remindVerb, wakeVerb, tellVerb)
	}
	if q.verb == (when.Span{}) {
		return q
	}
	if k == searchLater {
		q.report = q.find(tellVerb)
	}
	if q.report.Start >= q.verb.End {
		q.time = when.Find(q.text, q.report)
	}
	if !q.time.IsByRequest {
		q.time = when.Find(q.text, q.verb)
	}
	if then := q.find(atThatTime); q.isBesideVerb(then) {
		whole := when.Span{Start: min(then.Start, q.verb.Start), End: max(then.End, q.verb.End)}
		if event := when.Find(q.text, whole); event.HasHour {
			q.time = event
			q.time.IsByRequest = true
			q.time.Spans = append(event.Spans, then)
		}
	}
	return q
}

// atThatTime hands the time of an event on to the request: "The show is at 9, so ping me then".
var atThatTime = hiraganaPattern(`\b(?:then|at that time|when it (?:starts|begins|opens))\b(?:[\s,.!?]|please|pls)*$|(?:その(?:時間|時刻|とき|時|頃|ころ)|時間)(?:になったら|が来たら|がきたら|に)|そのとき`)

func (q request) isBesideVerb(words when.Span) bool {
	gap := q.text[min(words.End, q.verb.End):max(words.Start, q.verb.Start, min(words.End, q.verb.End))]
	return words != when.Span{} && strings.Trim(gap, " 、") == ""
}

// find returns where the first of the verbs that the message has stands. The verb that
// asks comes first in English and last in Japanese: "remind me to wake Sam", 起こしてって言って.
func (q request) find(verbs ...*lazyregexp.Regexp) when.Span {
	for _, verb := range verbs {
		found := verb.FindAllStringIndex(lexicon.ToHiragana(q.text), -1)
		if found == nil {
			continue
		}
		if i18n.IsJapanese(q.text) {
			slices.Reverse(found)
		}
		return when.Span{Start: found[0][0], End: found[0][1]}
	}
	return when.Span{}
}

func (q request) verbIs(verb *lazyregexp.Regexp) bool { return q.find(verb) == q.verb }

func (q request) isWaking() bool { return q.verbIs(wakeVerb) }

// deadline matches a time that can only be when findings are wanted, and not what they are about.
var deadline = hiraganaPattern(`^(?:by|in \d|in an?)\b|over ?night|while i|later|まで|[一と]晩|寝て|夜の|あとで|後`)

// isPossible reports whether the message has all the words that such a request must have.
func (q request) isPossible() bool {
	switch {
	case q.verb == when.Span{}:
		return false
	case q.kind == searchLater:
		// Any other time may be what the search is about: "look up the last bus tonight".
		subject := q.subject(&persona.Persona{})
		hasNoOtherTopic := q.time.Words != "" && (subject == "" || refersBack.MatchString(subject))
		return q.time.IsByRequest || deadline.MatchString(q.time.Words) || hasNoOtherTopic
	case q.verbIs(tellVerb):
		return q.time.IsByRequest || q.time.HasHour
	}
	return true
}
