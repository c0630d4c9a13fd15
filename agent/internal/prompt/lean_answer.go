package prompt

import (
	"cmp"
	"fmt"
	"strings"

	"omen/agent/internal/mark"
	"omen/agent/memory"
	"omen/internal/i18n"
)

// This file tells a small model the outcome of looking up a member's question about themselves.

// Outcome says how far a look-up has come.
type Outcome int

const (
	// Untold means that the member has not told the answer.
	Untold Outcome = iota
	// Found means that one line has the answer.
	Found
	// Guessed means that the words of one line are no more than the likeliest answer.
	Guessed
	// Hinted means that one line is on the matter, and may not have the answer at all.
	Hinted
	// Unread means that any of a few lines may have the answer, as no model could read them first.
	Unread
	// Overview means that the question is for whatever is remembered, so that each line answers it.
	Overview
)

// Answer is what a look-up has found.
type Answer struct {
	Outcome Outcome
	Lines   []memory.Line
	// Words are the part of the one line that is the answer, if that is known.
	Words string
	// Clause is the part of that line that has the answer, where its very words are not known.
	Clause string
	// IsOfRelation is set if the question is on a relation or a pet.
	IsOfRelation bool
}

// Quoted returns as much of the line as is known to be the answer, or "".
func (a *Answer) Quoted() string { return cmp.Or(a.Words, a.Clause) }

// quotedLines returns all the lines, each in quotation marks.
func (a *Answer) quotedLines(lang string) string {
	var quoted []string
	for _, line := range a.Lines {
		quoted = append(quoted, quote(lang, line.Text, recalledLength))
	}
	return strings.Join(quoted, i18n.Text{EN: ", ", JA: "、"}.In(lang))
}

var (
	// answerIs spells out the Japanese reply. A small model tends to take the question's 私 for
	// itself, and to tell the member's life as its own.
	answerIs = i18n.Text{
		EN: "The answer to the question is “%[1]s”. Tell %[2]s that, in your usual manner.",
		JA: "質問の「私」は%[2]sのこと。答えは「%[1]s」。次のせりふを、いつもの口調で言う：「%[2]sさんは%[1]sって言ってたね」",
	}
	// japaneseClauseIs sets the member's own sentence apart, as it may have an "I" or a "today" of theirs.
	japaneseClauseIs = "質問の「私」は%[2]sのこと。答えは「%[1]s」。次のせりふを、いつもの口調で言う：「%[2]sさんは『%[1]s』って言ってたね」"
	answerMayBe      = i18n.Text{
		EN: "The answer to the question may be “%[1]s”. Start with the exact words “If I remember rightly”, and tell %[2]s that.",
		JA: "質問の「私」は%[2]sのこと。答えは「%[1]s」かもしれない。次のせりふを、いつもの口調で言う：「たしか、%[2]sさんは%[1]sって言ってたね」",
	}
	hintIs = i18n.Text{
		EN: "You do not know the answer, so make no guess. Start with the exact words “I'm not sure. I only remember you saying”, and then quote this from %[2]s, word for word: “%[1]s”",
		JA: "答えはわからないので、推測しない。次のせりふを、そのまま言う：「ちょっとわからないな。%[2]sさんが『%[1]s』って言ってたのは覚えてるよ」",
	}
	answerFromThat = i18n.Text{
		EN: "Answer %s from what they once said. If that does not say, say that you do not know.",
		JA: "%sが前に言ったことをもとに答える。そこにないことは「知らない」と答える。",
	}
	overviewIs = i18n.Text{
		EN: "%[1]s has told you this of their own life: %[2]s. Start with the exact words “You told me”, tell %[1]s each of those things, and add no other.",
		JA: "返事は必ず「%[1]sさんは、%[2]sって言ってたね。」から始めてください。ほかのことは足さない。",
	}
	neverTold = i18n.Text{
		EN: "%s has not told you that, so make no guess. Start with the exact words “I don't think you've told me”, and ask.",
		JA: "それは%sから聞いていない。返事は必ず「まだ聞いてない」から始めて、教えてほしいと頼んでください。",
	}
)

// answerItems repeats even a line that the prompt has further up, as a small model overlooks it there.
func (b *builder) answerItems(names *mark.Cast) (items []Item) {
	name := names.Of(b.Fresh[0])
	for _, line := range b.Answer.Lines {
		item := rememberedItem(b.lang, line, recalledPart(line), name, "")
		item.Topic += " " + line.Text
		item.State = b.Now.String()
		items = append(items, item)
	}
	return items
}

// answerCue follows the question, and stays in no later prompt. Before the question, a small model
// overlooks it and invents an answer, or copies its last one.
func (b *builder) answerCue(names *mark.Cast) string {
	name := names.Of(b.Fresh[0])
	words := b.Answer.Words
	// A hint and any Japanese reply are dictated, if need be with the whole clause.
	if b.Answer.Outcome == Hinted || b.lang == i18n.Japanese {
		words = b.Answer.Quoted()
	}
	words = mark.InQuotes(mark.Line(words))
	var cue string
	switch outcome := b.Answer.Outcome; {
	case outcome == Untold:
		cue = neverTold.In(b.lang, name)
	case outcome == Overview:
		cue = overviewIs.In(b.lang, name, b.Answer.quotedLines(b.lang))
	case outcome == Hinted:
		cue = hintIs.In(b.lang, words, name)
	case outcome == Guessed:
		cue = answerMayBe.In(b.lang, words, name)
	case words != "" && b.Answer.Words == "":
		cue = fmt.Sprintf(japaneseClauseIs, words, name)
	case words != "":
		cue = answerIs.In(b.lang, words, name)
	default:
		cue = answerFromThat.In(b.lang, name)
	}
	return bracket(b.lang, cue)
}
