package prompt

import (
	"cmp"
	"slices"

	"omen/agent/internal/dice"
	"omen/agent/internal/mark"
	"omen/internal/i18n"
	"omen/store"
)

// This file words the dice that members have rolled. A roll stands in brackets with no name in
// front, so that a member who types a result cannot pass it off as one.

const (
	// maxUrgedRolls is how many rolls the cue repeats.
	maxUrgedRolls = 5
	// reasonLength is in characters.
	reasonLength = 100
)

var (
	// rolled takes a name, the dice, a reason and the total.
	rolled    = i18n.Text{EN: "%s rolled %s%s and got %s.", JA: "%[1]sが%[3]s%[2]sを振って、結果は%[4]s。"}
	rolledFor = i18n.Text{EN: " for %s", JA: "%sの判定で"}
	obeyDice  = i18n.Text{
		EN: "These dice are real and final, and what happens next must follow from them. Unless the story has other rules, a low roll fails and a high roll succeeds.",
		JA: "このダイスの結果は本物で、変えられない。続きは必ずこの結果のとおりにする。ほかに決まりがなければ、低い出目は失敗、高い出目は成功。",
	}
)

func (b *builder) rollSentence(m store.Message, names *mark.Cast) string {
	reason := ""
	if m.Roll.Reason != "" {
		reason = rolledFor.In(b.lang, quote(b.lang, m.Roll.Reason, reasonLength))
	}
	notation, err := dice.Parse(m.Roll.Dice)
	if err != nil { // Only a record that Omen did not write can be unreadable.
		return ""
	}
	return rolled.In(b.lang, names.Of(m), notation, reason, notation.Tell(b.lang, m.Roll.Total))
}

// rollCue repeats the rolls that no reply has yet been shown, as the last thing that the model reads.
func (b *builder) rollCue(names *mark.Cast) string {
	// A reply was shown the rolls from before its question. Later ones came as it was being written.
	var shownUpTo int64
	for _, m := range b.Window {
		if m.IsReply() {
			shownUpTo = cmp.Or(m.Answers, m.Seq)
		}
	}
	var sentences []string
	for _, m := range slices.Backward(b.Window) {
		if m.IsRoll() && m.Seq > shownUpTo && len(sentences) < maxUrgedRolls {
			sentences = append(sentences, b.rollSentence(m, names))
		}
	}
	sentences = fitting(b.room, sentences, b.room.Context/8)
	if len(sentences) == 0 {
		return ""
	}
	slices.Reverse(sentences)
	return bracket(b.lang, append(sentences, obeyDice.In(b.lang))...)
}
