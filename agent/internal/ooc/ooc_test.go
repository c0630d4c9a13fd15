package ooc

import (
	"strings"
	"testing"
	"unicode/utf8"

	"omen/internal/testkit"
)

var wholeAsides = []string{
	"((brb))", "(( brb, dinner ))", "(((one sec)))", "（（ちょっと離席します））", "((ご飯落ち））", "（（笑））", "((k))", "((?))", "((скоро буду))",
	"((sorry :( have to go))", "((see you :) ))", "((see you :)))", "((see (the pins) first))", "((first line\n\nsecond line))",
	"((ごめん ((((；ﾟДﾟ)))) 遅れた))", "(( brb, never closed", "((one)) ((two))", "||((a spoiler))||", "*((in italics))*", "-# ((small print))",
	"((ready?)) @Omen", "@Haru OOC: your turn", "> ((quoted))",
	"OOC: brb", "ooc: brb", "Ooc : brb", "ＯＯＣ：離席します", "ｏｏｃ:離席", "  OOC: indented", "**OOC:** bold", "**OOC**: bold", "||OOC: hidden||", "OOC - brb",
	"(OOC: brb)", "(ooc brb (really) soon)", "(OOC: nice :) thanks)", "（OOC：今日はここまで）", "[OOC: brb]", "【OOC：休憩】", "{ooc: brb}", "((OOC: brb))", "(OOC: never closed",
	"[OOC] brb", "(OOC) brb", "((OOC)) brb", "【OOC】休憩します", "OOC: one\nOOC: two", "OOC:\nfirst\nsecond", "[OOC]one\n\ntwo[/OOC]",
}

var mixed = map[string]string{
	"I draw my sword. ((is it my turn?))":            "I draw my sword.",
	"((sorry, late)) I draw my sword.":               "I draw my sword.",
	"I draw ((or can I?)) my sword.":                 "I draw my sword.",
	"剣を抜く（（遅れてごめん））。":                                "剣を抜く。",
	"「行こう」\nＯＯＣ：次で落ちます\n扉を開ける":                       "「行こう」\n扉を開ける",
	"*waves* OOC: last one for today":                "*waves*",
	"*waves*((brb))":                                 "*waves*",
	"*((brb)) waves*":                                "* waves*",
	"I wait. ||((he is lying))|| I nod.":             "I wait. I nod.",
	"OOC: brb\n*sits down*":                          "*sits down*",
	"OOC:\nbrb\nten minutes\n\nI sit down.":          "I sit down.",
	"OOC:\nbrb\nIC: I sit down.":                     "IC: I sit down.",
	"I run (fast). (OOC: roll?) I hide (badly).":     "I run (fast). I hide (badly).",
	"I run(ooc: roll?)":                              "I run",
	"[OOC] one\ntwo [/OOC] I wake.":                  "I wake.",
	"((brb\nI walk in. ((back))":                     "I walk in.",
	"((((；ﾟДﾟ))))ガクガク ((ホラー苦手です))":                   "((((；ﾟДﾟ))))ガクガク",
	"I type `((x))` in. ((really))":                  "I type `((x))` in.",
	"@春、行こう（（次で最後））":                                 "@春、行こう",
	"... ((she says nothing))":                       "...",
	"@Haru, follow me. ((you there?))":               "@Haru, follow me.",
	"One.\n\n((a thought))\nTwo.\r\nOOC: bye\r\nEnd": "One.\n\nTwo.\r\nEnd",
}

var inCharacter = []string{
	"", "  I wait (quietly).  ", "（小声で）行こう", "((((；ﾟДﾟ))))", "((((；ﾟДﾟ))))ガクガクブルブル", "(((o(*ﾟ▽ﾟ*)o)))", "((o(´∀｀)o))ﾜｸﾜｸ", "((T_T))", "((+_+))", "(( ˘ω˘ ))",
	"((((；ﾟДﾟ) 逃げろ (ﾟДﾟ；))))", "((・∀・) hello there (・∀・))", "((((*ノωノ) 恥ずかしい", "ヾ(≧▽≦)ノ)) またね", "なんでやねん((殴", "(())",
	"((width + 1) * (height + 1))", "print((name, age))", "echo $((count + 1))", "`((code))`", "```lisp\n((lambda (x) x) 1)\nOOC: ((inside))\n```",
	"I took a MOOC: it was dull.", "That was so OOC of him.", "(Oochie waves)", "[Ooclaw] roars",
}

func TestAsidesAreStripped(t *testing.T) {
	check := func(text, want string) {
		if got := Strip(text); got != want {
			t.Errorf("Strip(%q) = %q, want %q", text, got, want)
		}
	}
	for _, text := range wholeAsides {
		check(text, "")
	}
	for text, want := range mixed {
		check(text, want)
	}
	for _, text := range inCharacter {
		check(text, text)
	}
}

func FuzzStrip(f *testing.F) {
	for _, text := range append(wholeAsides, inCharacter...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		stripped := Strip(text)
		if utf8.ValidString(text) {
			testkit.Equal(t, utf8.ValidString(stripped), true)
		}
		// Text is only ever removed.
		rest := text
		for i := range len(stripped) {
			at := strings.IndexByte(rest, stripped[i])
			if at < 0 {
				t.Fatalf("Strip(%q) = %q", text, stripped)
			}
			rest = rest[at+1:]
		}
	})
}

func BenchmarkStripOpenBrackets(b *testing.B) {
	text := strings.Repeat("a ((", 1000) // This is as long as a message on Discord can be.
	for b.Loop() {
		Strip(text)
	}
}
