package statement

import (
	"slices"
	"strings"
	"unicode/utf8"

	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
	"omen/store"
)

// This file reads a message such as "Mochi", which tells something only after its question.

// longestAnswer and longestQuestion are in characters.
const longestAnswer, longestQuestion = 40, 80

var (
	// ofListenersLife matches a character's question on a lasting thing about the member.
	ofListenersLife = lazyregexp.New(`\b(?:what|where|when|which|who|how old)\b.*\b(?:your|do you|are you from)\b|(?:何|なに|なん|どこ|いつ|どんな|誰).*[?か]|名前は\?`)
	// noAnswer matches a way of not answering.
	noAnswer = lazyregexp.New(`^(?:no|nope|yes|yeah|idk|dunno|nothing|none|secret|guess|never ?mind|not)\b|秘密|ひみつ|内緒|ないしょ|わからな|分からな|知らな|別に|特にな|そうか|そっか`)
)

// ShortAnswer takes a talk that ends in a member's message. If that is a few words in answer to
// the member's own last question or to the character's, it returns the two as one text, and the
// Seq of the message that asked. Otherwise it returns "".
func ShortAnswer(talk []store.Message) (text string, askedIn int64) {
	if len(talk) < 2 || !talk[len(talk)-2].IsReply() || !isShortAnswer(talk[len(talk)-1]) {
		return "", 0
	}
	reply, answer := talk[len(talk)-2], talk[len(talk)-1]
	if !strings.ContainsAny(reply.Text, "?？") && !strings.Contains(reply.Text, "教えて") {
		return "", 0
	}
	if len(talk) > 2 {
		own := talk[len(talk)-3]
		if own.Author != answer.Author { // The character was asking someone else.
			return "", 0
		}
		if utf8.RuneCountInString(own.Text) <= longestQuestion && AsksOfSelf(own.Text) {
			return oneLine(own.Text, answer.Text), own.Seq
		}
	}
	for _, question := range slices.Backward(Sentences(reply.Text, nil)) {
		if asksOfListener(question) {
			return oneLine(question, answer.Text), reply.Seq
		}
	}
	return "", 0
}

func isShortAnswer(m store.Message) bool {
	if m.IsReply() || utf8.RuneCountInString(m.Text) > longestAnswer {
		return false
	}
	text := normalize(m.Text)
	return lexicon.HasWords(text) && mayTell(text) && !noAnswer.MatchString(text) && All(m.Text, nil) == nil
}

func asksOfListener(question string) bool {
	text := normalize(question)
	return utf8.RuneCountInString(text) <= longestQuestion && ofListenersLife.MatchString(text) && groupsIn(text) != 0
}

func oneLine(question, answer string) string {
	return strings.Join(strings.Fields(question+" → "+answer), " ")
}
