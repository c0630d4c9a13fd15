package prompt

import (
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// A small model states a result rightly if it is given the first words of its reply.
// They are taken from the note that members see under the reply, so that the two
// cannot differ. The note is in the member's language, which may not be the prompt's.
var (
	// jankenNote captures the character's hand, and the verdict as the member reads it.
	jankenNote = lazyregexp.New(`^[✊✋✌] .*?([✊✋✌]).*(?:·|／) (.+)$`)
	// fortuneNote captures the fortune.
	fortuneNote = lazyregexp.New(`^🔮 (.+)$`)
	// forecastNote captures the state of the sky on one day.
	forecastNote = lazyregexp.New(`^🌤 .*\d{4}-\d\d-\d\d[^:]*: ([^,、·]+)[,、]`)
)

var handNames = map[string]i18n.Text{
	"✊": {EN: "rock", JA: "グー"},
	"✋": {EN: "paper", JA: "パー"},
	"✌": {EN: "scissors", JA: "チョキ"},
}

// Told both hands, or of "you" and "the user", a small model mixes up who won.
var jankenOutcomes = []struct{ verdict, firstWords i18n.Text }{
	{
		verdict:    i18n.Text{EN: "Draw", JA: "あいこ"},
		firstWords: i18n.Text{EN: "The round was a draw. Start with “A draw, I threw %s too!”", JA: "返事は必ず「%sであいこ！」から始めて、次の勝負に誘ってください。"},
	},
	{
		verdict:    i18n.Text{EN: "You win", JA: "あなたの勝ち"},
		firstWords: i18n.Text{EN: "You lost this round. Start with “I lost with %s!”", JA: "返事は必ず「%sで負けた！」から始めて、くやしがってください。"},
	},
	{
		verdict:    i18n.Text{EN: "You lose", JA: "あなたの負け"},
		firstWords: i18n.Text{EN: "You won this round. Start with “I won with %s!”", JA: "返事は必ず「%sで勝った！」から始めて、喜んでください。"},
	},
}

var (
	startWithFortune = i18n.Text{EN: "You drew their fortune. Start with “%s”, then say what it means for them.", JA: "おみくじを引いた。返事は必ず「%sが出ました。」から始めて、その意味を伝えてください。"}
	startWithSky     = i18n.Text{EN: "You looked it up: %s Start with “%s”, and go on in your usual manner.", JA: "調べた結果：%s返事は必ず「%s」から始めて、いつもの口調で伝えてください。"}
)

// firstWords tells the character how to begin its reply, if the note is that of a round
// of janken, a fortune or one day's forecast. For any other note it returns "".
func firstWords(lang, note, result string) string {
	if match := fortuneNote.FindStringSubmatch(note); match != nil {
		return startWithFortune.In(lang, match[1])
	}
	if match := forecastNote.FindStringSubmatch(note); match != nil {
		return startWithSky.In(lang, asSentence(lang, result), match[1])
	}
	if match := jankenNote.FindStringSubmatch(note); match != nil {
		hand, verdict := handNames[match[1]], match[2]
		for _, round := range jankenOutcomes {
			if verdict == round.verdict.EN || verdict == round.verdict.JA {
				return round.firstWords.In(lang, hand.In(lang))
			}
		}
	}
	return ""
}
