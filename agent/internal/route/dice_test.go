package route

import (
	"strings"
	"testing"
)

const gameMaster = "personas: {gm: {name: GM, prompt: P, skills: [roll_dice]}}"

func TestDiceAreRolledOnlyWhenAskedFor(t *testing.T) {
	r := newRig(t, gameMaster)
	for want, messages := range map[string][]string{
		"2d6+3":     {"2d6+3", "!roll 2d6+3", "Roll 2d6+3 for damage", "GM, can you roll 2D6+3?", "２Ｄ６＋３を振って", "ダメージは2d6+3でお願いします"},
		"d20":       {"roll a d20", "*rolls a d20*", "I sneak past\nI roll d20", "I’ll roll a d20.", "d20振ってください"},
		"4d6kh3":    {"please roll 4d6kh3"},
		"1d100<=60": {"1d100<=60", "目星、1d100<=60で判定して"},
		"1d6":       {"Roll a die!", "could you roll the dice for me", "サイコロ振って", "ダイスを振ります", "さいころふってよ"},
		"2d6":       {"roll two dice", "サイコロを2つ振って", "ふたつのサイコロを転がして"},
		"1d20":      {"roll a twenty-sided die", "Roll for initiative!", "I roll a perception check", "20面ダイス振ってくれる？"},
		"": {
			"I rolled 2d6 yesterday", "don't roll a d20", "what does 2d6 mean?", "how do I roll 2d6?", "never roll the dice", "I roll my eyes", "I roll under the table",
			"let's roll the dice on this one", "my d20 is blue", "the sword deals 2d6", "rock and roll", "R2D2", "again",
			"サイコロ振った", "サイコロを振らないで", "昨日2d6振ってた", "2d6って何？", "サイコロステーキお願い", "剣を振る", "ダイスを振るのが好き", "手を振って",
		},
	} {
		for _, text := range messages {
			got := r.decide("gm", Message{Text: text}, "story")
			if got = strings.TrimSuffix(strings.TrimPrefix(got, `roll_dice{"dice":"`), `"}`); got != want {
				t.Errorf("%q gives %q, want %q", text, got, want)
			}
		}
	}
}

func TestNoLessonOfAnotherMoveIsTakenForDice(t *testing.T) {
	for _, l := range append(readLessons("later.en.tsv", "later.ja.tsv"), moveLessons()...) {
		if l.label != plainLabel && diceIn(l.text) != "" {
			t.Errorf("%q is labelled %s", l.text, l.label)
		}
	}
}
