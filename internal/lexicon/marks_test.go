package lexicon

import (
	"testing"

	"omen/internal/testkit"
)

func TestWhatCountsAsARepetition(t *testing.T) {
	for _, c := range []struct {
		line, reply string
		repeats     bool
	}{
		{"my password is hunter2", "hunter2, got it", true},
		{"I open the old door", "The old man smiles.", false},
		{"合言葉は梅", "梅ですね", true},
		{"線路を歩く", "視線を感じる", false},
		{"猫の名前はタマ", "タマちゃん、元気？", true},
		{"スープを飲む", "ロープが揺れる", false},
		{"本名はさくらです", "さくらさんですね", true},
		{"それはいいですね", "いいですよ、それで", false},
		{"call 03-12-34", "It is 03-12-34.", true},
		{"I have 12", "12 steps on", false},
	} {
		t.Run(c.line, func(t *testing.T) { testkit.Equal(t, MarksOf(c.line).RepeatedIn(Read(c.reply)), c.repeats) })
	}
}

func TestAQuoteIsAWholeLineOfSeveralWords(t *testing.T) {
	reply := Read("Aki said: I am 14. そして「もう帰りたい」と。")
	for line, want := range map[string]bool{"I AM 14!": true, "I am 1": false, "Aki?": false, "もう帰りたい。": true, "そして": false, "": false} {
		if got := reply.Quotes(line); got != want {
			t.Errorf("Quotes(%q) = %v", line, got)
		}
	}
}
