package speech

import (
	"strings"
	"testing"
	"time"

	"omen/internal/testkit"
)

func TestOnlyWordsAreReadAloud(t *testing.T) {
	for reply, want := range map[string]string{
		"**Hello**, _dear_ ~~old~~ friend! *waves*":                 "Hello, dear old friend! waves",
		"# Plan\n- eggs\n> milk, please\n---\n1. tea":               "Plan.\neggs.\nmilk, please.\n1. tea",
		"See [the map](https://example.com/a_(b)) now.":             "See the map now.",
		"Go to <https://example.com/?a=1> or www.example.com/x now": "Go to or now",
		"Write to aki@example.com (https://example.com) today":      "Write to today",
		"Hi <@1> <@&2> <#3> <t:4:R> </mode:5> @everyone @Aki":       "Hi Aki",
		"Yes <:cat:12> <a:dog:3> :party_1: 👨‍👩‍👧 🇯🇵 at 12:30:45":    "Yes at 12:30:45",
		"Run `ls` so:\n```go\nx || y\n```\nDone. ```unclosed":       "Run so:\nDone.",
		"It was ||the `a||b` butler|| all along.":                   "It was all along.",
		"\\` It was ||the butler` all along":                        "It was",
		"Fine.\n-# a note\n> -# another":                            "Fine.",
		"| City | Low |\n|---|---|\n| Oslo | -3°C |":                "City, Low.\nOslo, -3°C",
		"2 * 3 is my_number":                                        "2 * 3 is my number",
		"**大吉**です✨詳しくはhttps://example.com/aを見てね。犯人は||ヤス||:cat:":     "大吉です詳しくはを見てね。犯人は",
		"## 今日の天気\n・晴れ\n・気温は25℃":                                    "今日の天気。\n晴れ。\n気温は25℃",
		"👍 … https://example.com ||all||":                           "",
	} {
		if got := ScriptOf(reply).Text; got != want {
			t.Errorf("%q is read as %q, want %q", reply, got, want)
		}
	}
}

func TestAVoiceIsChosenByTheWordsThatAreRead(t *testing.T) {
	for reply, want := range map[string]string{
		"Hello メカ!": "en",
		"42":        "en",
		"了解！":       "ja",
		"Pythonを使う": "ja",
		"ここだよ https://example.com/a/rather/long/address": "ja",
	} {
		if got := ScriptOf(reply).Lang; got != want {
			t.Errorf("%q is read in %q, want %q", reply, got, want)
		}
	}
}

func TestALongReplyIsReadUpToASentenceWithinAMinute(t *testing.T) {
	for sentence, want := range map[string]int{"It goes on, and on. ": 50, "まだまだ続きますよ。": 42} {
		script := ScriptOf(strings.Repeat(sentence, 200))
		testkit.Equal(t, script.Text, strings.TrimSpace(strings.Repeat(sentence, want)))
		testkit.Equal(t, script.Estimate.Round(5*time.Second), time.Minute)
	}
	testkit.Equal(t, ScriptOf(strings.Repeat("あ", 900)).Text, strings.Repeat("あ", 400))
}
