package prompt

import (
	"regexp"
	"strings"

	"omen/agent/llm"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/store"
)

// outcomeTokens is how much of a result the character is shown.
const outcomeTokens = 350

var (
	tellResult  = i18n.Text{EN: "Result: %s Tell them this in your own voice, and add no other facts.", JA: "結果：%s この結果を、自分の口調で伝える。ほかの事実は足さない。"}
	tellFortune = i18n.Text{EN: "You drew their fortune. %s Name it first.", JA: "おみくじを引いた。%sまずこの結果を伝える。"}
	tellRound   = i18n.Text{EN: "Tell them in your own voice: “I threw %s against your %s. %s!”", JA: "「こっちは%s、そっちは%s。%s！」と、自分の口調で伝える。"}
	tellGift    = i18n.Text{EN: "You were just given %s. Thank them.", JA: "いま%sをもらった。お礼を言う。"}
	tellGoodbye = i18n.Text{EN: "They are leaving. Say a short goodbye.", JA: "相手はもう行く。短くお別れを言う。"}
	tellFailure = i18n.Text{EN: "It did not work: %s. Say so, and make up no result.", JA: "うまくいかなかった：%s。そう伝える。結果をでっち上げない。"}

	// Impossible follows a request that no skill can serve here.
	Impossible = i18n.Text{EN: "You cannot do that here. Say so, and make up no result.", JA: "それはここではできない。そう伝える。結果をでっち上げない。"}
)

// addressLine matches the addresses in a result. They stand under the reply already.
var addressLine = regexp.MustCompile(`(?m)^(?:Source: )?https?://\S+$`)

// roundNote finds the member's hand, the character's and the verdict in the note on a
// round of janken. The note is worded as the character would say it. Given the
// result as "you" and "the user", a small model mixes up the two.
var roundNote = regexp.MustCompile(`[:：] ?(\S+) [·／] .*[:：] ?(\S+) [·／] (.+)$`)

// Outcomes tells a character what its skills did. A switch needs no telling, as the
// next character has a prompt of its own.
func Outcomes(room llm.Room, lang string, steps []store.Step) string {
	var calls []store.Call
	for _, step := range steps {
		calls = append(calls, step.Calls...)
	}
	var sentences []string
	for _, call := range calls {
		result := strings.Join(strings.Fields(addressLine.ReplaceAllString(call.Result, "")), " ")
		result = room.Clip(result, min(outcomeTokens, room.Context/8)/len(calls))
		sentences = append(sentences, outcome(lang, call, result))
	}
	return Bracket(lang, sentences...)
}

func outcome(lang string, call store.Call, result string) string {
	if cause, failed := strings.CutPrefix(result, "Error: "); failed {
		// What follows a semicolon is advice for a model that can call again.
		cause, _, _ = strings.Cut(cause, ";")
		return tellFailure.In(lang, cause)
	}
	gift, isGift := strings.CutPrefix(call.Note, "🎁 ")
	round := roundNote.FindStringSubmatch(call.Note)
	switch {
	case call.Name == skill.ChangeChatMode || result == "":
		return ""
	case call.Name == "end_conversation":
		return tellGoodbye.In(lang)
	case call.Name == "fortune_telling":
		return tellFortune.In(lang, result)
	case call.Name == "rock_paper_scissors" && round != nil:
		return tellRound.In(lang, round[2], round[1], round[3])
	case isGift:
		return tellGift.In(lang, gift)
	}
	return tellResult.In(lang, asSentence(lang, result))
}
