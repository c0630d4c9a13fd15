package route

import (
	"slices"
	"strings"

	"omen/agent/internal/toolcall"
	"omen/agent/internal/when"
	"omen/agent/skill"
	"omen/internal/clip"
	"omen/internal/lexicon"
)

// This file reads the message that follows a reminder or a later look-up.

// answeredMove returns the member's last reminder or look-up, with what the message adds to it.
func (r *router) answeredMove() move {
	last := r.lastMove()
	switch {
	case !isLater(last.kind) || r.message.Before.Author != r.message.Author:
		return move{}
	case last.earlier.Topic == noTopic:
		return r.answeredTopic(*last.earlier)
	case isShort(r.text):
		return r.answeredTime(last)
	}
	return move{}
}

// answeredTopic takes the message for the topic that the character has asked for.
func (r *router) answeredTopic(args arguments) move {
	if lexicon.IsSmallTalk(lexicon.Normalize(r.text)) || givesUp.MatchString(lexicon.ToHiragana(r.text)) {
		return move{}
	}
	args.Topic = clip.To(r.text, longestSubject)
	return move{kind: searchLater, later: args}
}

// answeredTime gives the last move a new time, if the message has one.
func (r *router) answeredTime(last move) move {
	wasAsked := toolcall.IsFailure(r.message.Before.lastCall().Result)
	for _, groups := range groupsOf {
		if r.wording.mentions(groups...) && !slices.Contains(groups, "hours") { // "See you tomorrow" is no answer.
			return move{}
		}
	}
	words, rest := when.Cut(r.text)
	if words == "" || !answersTime(rest, wasAsked) {
		return move{}
	}
	args := *last.earlier
	args.When = when.Complete(args.When, words)
	return move{kind: last.kind, later: args}
}

// asksToCancel reports whether the message asks to take back a reminder, which only /reminders can do.
func (r *router) asksToCancel() bool {
	isOfReminder := isLater(r.lastMove().kind) && isShort(r.text) && cancelsLast.MatchString(r.wording.text)
	return r.offers(skill.SetReminder) && (isOfReminder || cancelsReminder.MatchString(r.wording.text))
}

var (
	// aroundAnswer matches the words that people put around a time when they are asked for one.
	aroundAnswer = hiraganaPattern(spaceOrPunctuation + `|\b(?:` + courtesies + `|oh|um+|uh+|hm+|ah|oops|sorry|well|right|yes|yeah|sure|actually|wait|then|instead|maybe|i meant?|i guess|i think|` +
		`(?:make|change|move) (?:it|that)(?: to)?|make|let['’]?s (?:say|do|go with)|say|(?:how|what) about|just|only|once|is|would be|works|fine|good|great|for me|do)\b|` + japanesePlease +
		`|じゃあ?|それじゃ|それなら|では|なら|やっぱり?|えー?っ?と|うーん|んー|ごめん|間違えた|[にへ]?(?:して|変更|変えて)|ください|大丈夫|いい|だけ|かな|です|[あでがよねだっー]`)
	declines = hiraganaPattern(`\b(?:no|not|nah|never|nvm|forget|cancel|don['’]?t|can['’]?t|myself|was|were)\b|[?？]|ない|やめ|いらん|無理|自分で|た$`)
	givesUp  = hiraganaPattern(`^(?:no|nah|nothing)\b|\b(?:never ?mind|nvm|forget it|cancel|don['’]?t (?:bother|worry))\b|やっぱり?いい|もういい|いいや|やめ|いらない|[何な]ん?でもない|キャンセル`)

	cancelsReminder = hiraganaPattern(`\b(?:cancel|delete|remove|scrap|turn off) (?:my|the|that|all)\b.{0,30}\b(?:reminder|alarm|timer)s?\b|(?:リマイン|アラーム|タイマー).{0,8}(?:キャンセル|取り?消して|消して|削除して|解除して)`)
	cancelsLast     = hiraganaPattern(`\b(?:cancel|scrap|scratch|delete) (?:it|that)\b|キャンセル|取り?消して`)
)

// answersTime reports whether a message does nothing but give a time. rest is the message
// without that time. An answer to the character's question may say a little more.
func answersTime(rest string, wasAsked bool) bool {
	rest = lexicon.ToHiragana(rest)
	left := strings.Fields(aroundAnswer.ReplaceAllString(rest, " "))
	if len(left) == 0 {
		return wasAsked || !strings.ContainsAny(rest, "?？") && asksForAnotherTime.MatchString(rest)
	}
	const mostWords, mostBytes = 3, 18
	return wasAsked && len(left) <= mostWords && len(strings.Join(left, "")) <= mostBytes && !declines.MatchString(rest)
}

// asksForAnotherTime matches the words that ask for another time than the one that was set.
var asksForAnotherTime = hiraganaPattern(`\b(?:actually|instead|meant?|make|change|move)\b|やっぱ|変更|変えて|して|間違え`)
