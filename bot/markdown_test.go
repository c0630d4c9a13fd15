package bot

import (
	"strings"
	"testing"

	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestASpanAcrossACutIsClosedAndReopened(t *testing.T) {
	for _, words := range []string{strings.Repeat("犯人はヤス。", 500), strings.Repeat("the butler ", 250) + "did it"} {
		for _, marks := range [][2]string{
			{"||", "||"}, {"*", "*"}, {"_", "_"}, {"**", "**"}, {"***", "***"}, {"__", "__"}, {"~~", "~~"}, {"`", "`"}, {"``", "``"},
			{"||**", "**||"}, {"||```go\n", "\n```||"}, {"> ", ""}, {">>> ", ""}, {"## ", ""}, {"-# ", ""}, {"> ||", "||"},
		} {
			parts := split(marks[0] + words + marks[1])
			testkit.Equal(t, len(parts), 2)
			for _, part := range parts {
				inner, opens := strings.CutPrefix(part, marks[0])
				inner, closes := strings.CutSuffix(inner, marks[1])
				if !opens || !closes || inner != strings.TrimSpace(inner) || !strings.Contains(words, inner) {
					t.Errorf("%q: got %.20q … %q", marks, part, part[len(part)-12:])
				}
			}
		}
	}
}

func TestWhatIsNoSpanIsLeftAlone(t *testing.T) {
	words := strings.Repeat("word ", 500)
	for _, opening := range []string{"* item ", "2 * 3 ", "snake_case ", `\|| `, "`a || b` ", "https://example.com/_a ", "*never closed "} {
		text := opening + words + "x * y_z"
		testkit.Equal(t, strings.Join(split(text), " "), text)
	}
}

func TestALinkIsNotCut(t *testing.T) {
	const link = "[the long way round](https://example.com/a)"
	testkit.Equal(t, split(strings.Repeat("x ", 982) + link)[1], link)
}

func TestSplittingTakesLinearMemory(t *testing.T) {
	allocated := func(text string) int { return testkit.Allocated(t, func() { split(text) }) }
	for _, unit := range []string{"\u0301", "`", "||a", "*a ", "> a\n", "あ", "` `` "} {
		small := allocated(strings.Repeat(unit, 10_000))
		if large := allocated(strings.Repeat(unit, 100_000)); large > 20*small {
			t.Errorf("%q: %d bytes for ten times the text that took %d", unit, large, small)
		}
	}
}

func TestASpoilerIsHiddenWhileItStreams(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.model.Answer(model.Script(model.Answer{Text: "教えます。||犯人はヤス。", Hold: make(chan struct{})}))
	r.Say(aki, general, at+"hi")
	post := r.AwaitPost(general, func(p discord.Post) bool { return strings.Contains(p.Content(), "ヤス。") })
	testkit.Equal(t, post.Content(), "教えます。||犯人はヤス。||")
}

func TestATableBecomesAList(t *testing.T) {
	const code = "```\n| a | b |\n|---|---|\n```"
	for text, want := range map[string]string{
		"天気：\n| 都市 | **天気** |\n|:--|--:|\n| 東京 | 晴れ |\n| 大阪 | |\n以上": "天気：\n**都市 · 天気**\n- 東京 · 晴れ\n- 大阪 · –\n以上",
		"Who | What\n--- | ---\n||Yasu|| | `a|b` \\| c<br>d":         "**Who · What**\n- ||Yasu|| · `a|b` \\| c d",
		"||朝|夜|\n|-|-|-|\n|月||雨|\n|火|晴||\n|水|||":                     "**– · 朝 · 夜**\n- 月 · – · 雨\n- 火 · 晴 · –\n- 水 · – · –",
		"|a|b|c|d|e|\n|-|-|-|-|-|\n|1||3||5|":                        "**a · b · c · d · e**\n- 1 · – · 3 · – · 5",
		"| a | b |\n|---|---|\n| 1 | 2 |\n|---|---|\n| 3 | 4 |":      "**a · b**\n- 1 · 2\n- 3 · 4",
		"> | a | b |\n> |---|---|\n> | 1 | 2 |":                      "> **a · b**\n> - 1 · 2",
		"| a | b |\n|---|---|\n| 1 | 2 |\nThe culprit is ||Yasu||":   "**a · b**\n- 1 · 2\nThe culprit is ||Yasu||",
		"| a | b |\n|---|---|\n| ||x|| | ||y|| |":                    "**a · b**\n- ||x|| · ||y||",
		"|a|b|c|\n|-|-|-|\n|||x|||y|z|":                              "**a · b · c**\n- ||x|| · y · z",
		"| a | b | c | d |\n|-|-|-|-|\n| x ||secret|| | y |":         "**a · b · c · d**\n- x ||secret|| · y",
		"| a | b | c | d |\n|-|-|-|-|\n| ||secret||":                 "**a · b · c · d**\n- ||secret||",
		"a | b\n---\nc": "a | b\n---\nc",
		code:            code,
	} {
		testkit.Equal(t, compose(text, nil), want)
	}
}
