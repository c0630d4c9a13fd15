package prompt

import (
	"cmp"
	"slices"
	"strings"

	"omen/agent/persona"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
	"omen/internal/spelling"
	"omen/store"
)

// Corrected puts right the slips that a small model is known to make. Left in the
// conversation, a slip would be copied in every later reply.
func (in *Input) Corrected(reply string) string {
	if !in.IsLean {
		return reply
	}
	if in.IsStory() {
		return in.Persona.Respelt(recitedAddressee.ReplaceAllString(closingRemark.ReplaceAllString(reply, ""), ""))
	}
	reply = in.Persona.Respelt(withoutLoop(withoutBriefings(reply)))
	switch {
	case in.HasUsedSkill(): // A skill may well give the same result twice, so refrains stay.
		note := in.onlyNote()
		return withoutOtherTimes(withRightHand(reply, note), note)
	case len(in.Fresh) == 0, in.AsksTheImpossible: // A refusal is given the same first words each time.
		return reply
	case in.Answer != nil:
		return in.correctedAnswer(reply)
	}
	return withoutRefrains(reply, in.Newest().Text, in.earlierLines())
}

// onlyNote returns the note of the turn's call, or "" unless there has been exactly one.
func (in *Input) onlyNote() string {
	if len(in.Rounds) != 1 || len(in.Rounds[0].Step.Calls) != 1 {
		return ""
	}
	return in.Rounds[0].Step.Calls[0].Note
}

// closingRemark matches a long bracketed paragraph after a speech, even while it is being written. There a
// small model recites its cue, or explains what it has written. A deed in brackets is shorter, or has no blank line before it.
var closingRemark = lazyregexp.New(`\n\s*\n[(（](?:[^)）\n]{20}(?s:.*)|[^)）\n]*)$`)

// recitedAddressee matches a line that repeats cueAddressee, which is too short for closingRemark.
var recitedAddressee = lazyregexp.New(`\n\s*[(（][^)）\n]*(?:返[事答]の相手|You are answering)[^\n]*`)

// IsCopy reports whether a small model's reply is one of the persona's samples, or in a scene
// says over what has just been said. Left in, that has the whole cast say it for ever.
func (in *Input) IsCopy(reply string) bool {
	return in.IsLean && (in.isSample(reply) || in.HasScene() && in.echoesSpeech(reply))
}

// echoesSpeech reports whether a recent speech has three quarters of a reply's words.
func (in *Input) echoesSpeech(reply string) bool {
	const lastMessages, leastWords = 6, 4
	words := lexicon.WordingOf(reply).Content()
	if len(words) < leastWords {
		return false
	}
	earlier := slices.Concat(in.Window, in.Spoken)
	recent := earlier[max(len(earlier)-lastMessages, 0):]
	return slices.ContainsFunc(recent, func(m store.Message) bool {
		said := lexicon.WordingOf(m.Said())
		own := slices.DeleteFunc(slices.Clone(words), said.Has)
		return m.IsReply() && 4*len(own) <= len(words)
	})
}

func (in *Input) isSample(reply string) bool {
	said := spelling.Fold(reply)
	return said != "" && slices.ContainsFunc(in.Persona.Dialogues, func(d persona.Dialogue) bool {
		return said == spelling.Fold(d.Reply.In(in.Session.Lang))
	})
}

// earlierLines returns what the model has lately read as its own words: its last
// replies, and the persona's samples.
func (in *Input) earlierLines() []string {
	const lastMessages = 12
	var lines []string
	for _, m := range in.Window[max(len(in.Window)-lastMessages, 0):] {
		if m.IsReply() {
			lines = append(lines, m.Text)
		}
	}
	for _, dialogue := range in.Persona.Dialogues {
		lines = append(lines, dialogue.Reply.EN, dialogue.Reply.JA)
	}
	return lines
}

// ownBriefing matches a line that a model has written in the manner of a briefing, even
// while it is still being written. A face such as (^_^) has too few letters to match.
var ownBriefing = lazyregexp.New(`(?m)^\s*[(（][^)）\n]*\pL{2}[^)）\n]*\pL{3}[^)）\n]*(?:[)）]|$)[ \t]*\n?`)

// withoutBriefings removes any briefings from a reply. Left in the conversation, one would
// be imitated in every later reply. A reply that has nothing else is kept.
func withoutBriefings(reply string) string {
	return cmp.Or(strings.TrimSpace(ownBriefing.ReplaceAllString(reply, "")), reply)
}

// replySentence matches a sentence with its closing marks, and the space after it. A full stop
// that no space follows is part of a number or an address.
var replySentence = lazyregexp.New(`(?s).+?(?:[.!?]+["”’*)]*(?:\s+|$)|[。！？]+[」』）*]*\s*|\n+|$)`)

// asksToRepeat matches a message whose answer may rightly have been given before.
var asksToRepeat = lazyregexp.New(`(?i)\b(?:again|repeat|remind|what was)\b|もう[一1]|もっかい|だっけ|なんて言`)

// withoutRefrains removes the sentences of a reply that the character has said before.
// A small model that says a sentence twice goes on to say it in every reply. A reply
// that has nothing new is kept whole, as the question may have been the same too.
func withoutRefrains(reply, message string, earlier []string) string {
	if strings.Contains(reply, "```") || asksToRepeat.MatchString(message) {
		return reply
	}
	kept := newSentences(replySentence.FindAllString(reply, -1), earlier)
	return cmp.Or(strings.TrimSpace(withoutStockClauses(strings.Join(kept, ""), message, earlier)), reply)
}

// leadingClause matches a Japanese clause that its sentence can do without, as it only gives a reason or a contrast.
var leadingClause = lazyregexp.New(`[^、。！？!?「」\n]{4,}(?:から|ので|のに|けど|ながら)、`)

// withoutStockClauses removes such a clause once two earlier texts have it. In Japanese, a small
// model's refrain is often a clause, which it fits into every sentence.
func withoutStockClauses(reply, message string, earlier []string) string {
	return leadingClause.ReplaceAllStringFunc(reply, func(clause string) string {
		having := slices.DeleteFunc(slices.Clone(earlier), func(text string) bool { return !strings.Contains(text, clause) })
		if len(having) < 2 || strings.Contains(message, clause) {
			return clause
		}
		return ""
	})
}

// newSentences deletes the sentences that stand in an earlier text.
func newSentences(sentences, earlier []string) []string {
	// A shorter sentence, such as "Yes!", is no refrain. These are five Japanese characters.
	const shortestBytes = 15
	said := map[string]bool{}
	for _, text := range earlier {
		for _, s := range replySentence.FindAllString(text, -1) {
			said[spelling.Fold(s)] = true
		}
	}
	return slices.DeleteFunc(sentences, func(s string) bool {
		folded := spelling.Fold(s)
		return len(folded) >= shortestBytes && said[folded]
	})
}

// withoutLoop cuts a reply where a small model began to say one phrase over and over.
func withoutLoop(reply string) string {
	const shortest, longest, repeats = 4, 30, 8
	runes := []rune(reply)
	for length := shortest; length <= longest && length*repeats <= len(runes); length++ {
		// A loop runs to the end of the reply, so it is followed back from there.
		start := len(runes) - length
		for start > 0 && runes[start-1] == runes[start-1+length] {
			start--
		}
		if len(runes)-start >= length*repeats {
			return string(runes[:start+length]) + "…"
		}
	}
	return reply
}
