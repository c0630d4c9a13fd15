package eval

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/when"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/spelling"
)

// mainArgument names the parameter that follows the colon in a case.
var mainArgument = map[string]string{
	skill.ChangeChatMode:  "mode",
	"rock_paper_scissors": "user_hand",
	"receive_gift":        "gift",
	"get_weather":         "city",
	"get_current_time":    "city",
	"research":            "city",
	skill.SetReminder:     "when",
	skill.ResearchLater:   "when",
}

var japaneseHands = map[string]string{"グー": "rock", "チョキ": "scissors", "パー": "paper"}

// Made returns the calls as the skills would have received them.
func (e Exchange) Made() []llm.Call {
	var calls []llm.Call
	for i, written := range e.Calls {
		name, argument, _ := strings.Cut(written, ":")
		arguments := map[string]string{}
		if parameter := mainArgument[name]; parameter != "" && argument != "" {
			arguments[parameter] = argument
		}
		encoded, _ := json.Marshal(arguments) // A map of strings always encodes.
		result := "Done."
		if _, err := when.Parse(argument, time.Now()); err != nil && mainArgument[name] == "when" {
			result = skill.Failure(err).Text
		}
		calls = append(calls, llm.Call{ID: "earlier0" + string(rune('a'+i%26)), Name: name, Arguments: string(encoded), Result: result})
	}
	return calls
}

// notation writes calls as a case does. Looking up the place on the way to
// something else does not count, and neither does a reaction.
func notation(calls []llm.Call, cast *persona.Set) []string {
	calls = slices.DeleteFunc(slices.Clone(calls), func(call llm.Call) bool { return call.Name == "react" })
	written := []string{}
	for i, call := range calls {
		if call.Name == "get_location" && i < len(calls)-1 {
			continue
		}
		var arguments map[string]string
		json.Unmarshal([]byte(call.Arguments), &arguments) // Arguments that are no strings are left out.
		argument := arguments[mainArgument[call.Name]]
		if p := cast.Find(argument); p != nil && call.Name == skill.ChangeChatMode {
			argument = p.ID
		}
		if hand, isJapanese := japaneseHands[argument]; isJapanese {
			argument = hand
		}
		written = append(written, strings.TrimSuffix(call.Name+":"+argument, ":"))
	}
	return written
}

// agree compares an argument only where the case gives one.
func agree(want, got []string) bool {
	return slices.EqualFunc(want, got, func(want, got string) bool {
		wantName, wantArgument, _ := strings.Cut(want, ":")
		gotName, gotArgument, _ := strings.Cut(got, ":")
		if wantName != gotName || wantArgument == "" {
			return wantName == gotName
		}
		if mainArgument[wantName] == "when" {
			return isSameTime(wantArgument, gotArgument)
		}
		return spelling.Fold(wantArgument) == spelling.Fold(gotArgument)
	})
}

// isSameTime reports whether two wordings name one time, or both call for a question.
func isSameTime(a, b string) bool {
	now := time.Now()
	first, _ := when.Parse(a, now) // An error comes with the zero time.
	second, _ := when.Parse(b, now)
	return first.Equal(second)
}
