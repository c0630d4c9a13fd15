package prompt

import (
	"strings"

	"omen/agent/internal/toolcall"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/store"
)

// This file gives the first words of a reply that confirms a reminder, or asks for its time.
// Left to itself, a small model gets the time wrong, or promises what was not set.

// promisedTime captures the time in the result of a reminder, as when.Say has written it.
var promisedTime = lazyregexp.New(`((?:today|tomorrow|on [A-Z])[^:]* \d\d:\d\d): |^([^:]+:\d\d)に`)

var (
	startWithPromise = i18n.Text{EN: "You agreed. Start with the exact words “%s”, and go on in your usual manner.", JA: "返事は必ず「%s」から始めて、いつもの口調で一言そえてください。"}
	willRemind       = i18n.Text{EN: "%s, I'll remind you", JA: "%s、了解"}
	willReport       = i18n.Text{EN: "%s, I'll tell you what I find", JA: "%sまでに調べておく"}
	askForTime       = i18n.Text{
		EN: "You can do that, but need the time first. Start with the exact words “What day and time?”",
		JA: "引き受ける前に、日時を聞く。返事は必ず「いつの何時がいい？」から始めてください。",
	}
	askForLaterTime = i18n.Text{
		EN: "Start with the exact words “That time has already passed.”, and ask for another time.",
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
	found := promisedTime.FindStringSubmatch(call.Result)
	if found == nil {
		return ""
	}
	promise := willRemind
	if call.Name == skill.ResearchLater {
		promise = willReport
	}
	// The time comes first, as a small model copies only the first few words faithfully.
	if english := found[1]; english != "" {
		return startWithPromise.In(lang, promise.In(i18n.English, strings.ToUpper(english[:1])+withoutDate(english[1:])))
	}
	return startWithPromise.In(lang, promise.In(i18n.Japanese, withoutDate(found[2])))
}

var bracketed = lazyregexp.New(` \(.*\)|（.*）`)

// withoutDate leaves the date of "tomorrow" to the note under the reply.
func withoutDate(said string) string {
	return bracketed.ReplaceAllString(said, "")
}
