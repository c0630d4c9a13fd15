package mend

import (
	"cmp"
	"strings"

	"omen/internal/lazyregexp"
)

// This file removes what a small model writes in the manner of its instructions. Those stand in
// round brackets, and so may a character's deeds in a story, where less can therefore be removed.

// ownBriefing matches a line that a model has written in the manner of a briefing, even
// while it is still being written. A face such as (^_^) has too few letters to match.
var ownBriefing = lazyregexp.New(`(?m)^\s*[(（][^)）\n]*\pL{2}[^)）\n]*\pL{3}[^)）\n]*(?:[)）]|$)[ \t]*\n?`)

// WithoutBriefings removes any briefings from a reply. Left in the conversation, one would
// be imitated in every later reply. A reply that has nothing else is kept.
func WithoutBriefings(reply string) string {
	return cmp.Or(strings.TrimSpace(ownBriefing.ReplaceAllString(reply, "")), reply)
}

// closingRemark matches a long bracketed paragraph after a speech, even while it is being written. There a
// small model recites its cue, or explains what it has written. A deed in brackets is shorter, or has no blank line before it.
var closingRemark = lazyregexp.New(`\n\s*\n[(（](?:[^)）\n]{20}(?s:.*)|[^)）\n]*)$`)

// recitedAddressee matches a remark on whom a speech answers, which is too short for closingRemark and may stand anywhere.
var recitedAddressee = lazyregexp.New(`[(（][^)）\n]*(?:返[事答]の相手|You are answering)[^)）\n]*[)）]? *\n?`)

// WithoutRemarks removes what a model has said about its speech in a story. A speech that has nothing else is kept.
func WithoutRemarks(speech string) string {
	kept := closingRemark.ReplaceAllString(speech, "")
	kept = recitedAddressee.ReplaceAllString(kept, "")
	return cmp.Or(strings.TrimSpace(kept), speech)
}
