package prompt

import (
	"regexp"
	"strings"
	"sync"

	"omen/agent/internal/toolcall"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/store"
)

// This file gives the first words of a reply that confirms a reminder, or asks for its time.
// Left to itself, a small model gets the time wrong, or promises what was not set.

// promisedTime captures the time in the result of a reminder, as when.Say has written it.
var promisedTime = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`((?:today|tomorrow|on [A-Z])[^:]* \d\d:\d\d): |^([^:]+:\d\d)に`)
})

var (
	startWithPromise = i18n.Text{EN: "Start with “%s”, and add a few words in your usual manner.", JA: "返事は必ず「%s」から始めて、いつもの口調で一言そえてください。"}
	willRemind       = i18n.Text{EN: "I'll remind you %s", JA: "%sに知らせる"}
	willReport       = i18n.Text{EN: "I'll look into it and tell you %s", JA: "%sまでに調べておく"}
	askForTime       = i18n.Text{
		EN: "You do not know when they want it. Promise nothing. Start with “When exactly”, and only ask for the day and time.",
		JA: "いつなのか、まだわからない。約束はしない。返事は必ず「いつの何時がいい」から始めて、日時だけを聞いてください。",
	}
	askForLaterTime = i18n.Text{
		EN: "Promise nothing. Start with “That time has already passed”, and ask when they want it.",
		JA: "約束はしない。返事は必ず「その時間はもう過ぎて」から始めて、いつがいいか聞いてください。",
	}
)

// promiseOutcome returns "" for a call that neither set a reminder nor failed for its time.
// The result and the note are in the member's language, which may not be the prompt's.
func promiseOutcome(lang string, call store.Call) string {
	if !strings.HasPrefix(call.Note, "⏰") {
		return ""
	}
	if strings.HasPrefix(call.Result, toolcall.FailurePrefix) {
		switch {
		case strings.HasSuffix(call.Note, "the time is unclear"), strings.HasSuffix(call.Note, "日時がはっきりしません"):
			return askForTime.In(lang)
		case strings.HasSuffix(call.Note, "has passed"), strings.HasSuffix(call.Note, "過ぎています"):
			return askForLaterTime.In(lang)
		}
		return ""
	}
	found := promisedTime().FindStringSubmatch(call.Result)
	if found == nil {
		return ""
	}
	promise := willRemind
	if call.Name == skill.ResearchLater {
		promise = willReport
	}
	if found[1] != "" {
		return startWithPromise.In(lang, promise.In(i18n.English, found[1]))
	}
	return startWithPromise.In(lang, promise.In(i18n.Japanese, found[2]))
}
