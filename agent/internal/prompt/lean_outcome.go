package prompt

import (
	"fmt"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/toolcall"
	"omen/agent/llm"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/store"
)

// outcomeTokens is how much of a result the character is shown.
const outcomeTokens = 350

var (
	tellResult  = i18n.Text{EN: "You looked it up: %s Tell them this answer, in your usual manner.", JA: "調べた結果：%sこの答えを、いつもの口調で伝える。"}
	tellDeed    = i18n.Text{EN: "Result: %s Tell them this, in your usual manner.", JA: "結果：%sこれを、いつもの口調で伝える。"}
	tellEach    = i18n.Text{EN: "These results are in the order of the requests. Tell each person theirs.", JA: "結果は頼まれた順に並んでいる。それぞれの人に、その人の結果を伝える。"}
	tellRoll    = i18n.Text{EN: "You rolled real dice. %s Say the number, and go on from it.", JA: "本物のダイスを振った。%sこの数を言って、結果のとおりに続ける。"}
	tellGift    = i18n.Text{EN: "You were just given %s. Thank them.", JA: "いま%sをもらった。お礼を言う。"}
	tellGoodbye = i18n.Text{EN: "They are leaving. Say a short goodbye.", JA: "相手はもう行く。短くお別れを言う。"}
	tellFailure = i18n.Text{
		EN: "It did not work: %s. Start with the exact words “Sorry, that didn't work”, and make up no result.",
		JA: "うまくいかなかった：%s。返事は必ず「ごめん、うまくいかなかった」から始めてください。結果をでっち上げない。",
	}

	// tellImpossible follows a request that no skill can serve here.
	tellImpossible = i18n.Text{
		EN: "You cannot do that here. Start with the exact words “I can't do that here”, and make up no result.",
		JA: "それはここではできない。返事は必ず「ごめん、それはできない」から始めてください。結果をでっち上げない。",
	}
)

// addressLine matches the addresses in a result. They stand under the reply already.
var addressLine = lazyregexp.New(`(?m)^(?:Source: )?https?://\S+$`)

// outcomes tells a character what its skills did. A switch needs no telling, as the
// next character has a prompt of its own. Nor does a reaction, which the reply shows.
func outcomes(room llm.Room, lang string, steps []store.Step) string {
	calls := slices.DeleteFunc(chat.CallsIn(steps), func(call store.Call) bool {
		return chat.IsReaction(call) || call.Name == skill.ChangeChatMode && !toolcall.IsFailure(call.Result)
	})
	var sentences []string
	for _, call := range calls {
		result := strings.Join(strings.Fields(addressLine.ReplaceAllString(call.Result, "")), " ")
		result = room.Clip(result, outcomeRoom(room, len(calls)))
		if len(calls) == 1 {
			return bracket(lang, outcome(lang, call, result))
		}
		sentences = append(sentences, fmt.Sprintf("%d. %s", len(sentences)+1, result))
	}
	if sentences != nil {
		sentences = append(sentences, tellEach.In(lang))
	}
	return bracket(lang, sentences...)
}

// outcomeRoom returns the tokens for each result of so many calls.
func outcomeRoom(room llm.Room, calls int) int { return min(outcomeTokens, room.Context/8) / calls }

func outcome(lang string, call store.Call, result string) string {
	if told := promiseOutcome(lang, call); told != "" {
		return told
	}
	if told := drawingOutcome(lang, call); told != "" {
		return told
	}
	if cause, failed := strings.CutPrefix(result, toolcall.FailurePrefix); failed {
		// What follows a semicolon is advice for a model that can call again.
		cause, _, _ = strings.Cut(cause, ";")
		return tellFailure.In(lang, cause)
	}
	if told := firstWords(lang, call.Note, result); told != "" {
		return told
	}
	gift, isGift := strings.CutPrefix(call.Note, "🎁 ")
	switch {
	case result == "":
		return ""
	case call.Name == toolcall.EndConversation:
		return tellGoodbye.In(lang)
	case strings.HasPrefix(call.Note, "🎲"):
		return tellRoll.In(lang, result)
	case isGift:
		return tellGift.In(lang, gift)
	case strings.HasPrefix(call.Note, "⚙"): // It is one of the owner's.
		return tellDeed.In(lang, asSentence(lang, result))
	}
	return tellResult.In(lang, asSentence(lang, result))
}
