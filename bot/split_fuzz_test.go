package bot

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"omen/internal/clip"
)

// letter is a letter or digit as a reader meets it.
type letter struct {
	rune
	isHidden bool
}

var (
	// markdownToken matches a code block, a fence without a partner, an escape, a spoiler's marker,
	// a run of backticks, or any one character. Its group is the code in a block.
	markdownToken = regexp.MustCompile("(?s)^(?:```(?:[\\w+#-]{0,20}\n)?(.*?)```|```+|\\\\.|\\|\\||`+|.)")
	backticks     = regexp.MustCompile("`+")
)

// lettersOf is a plain and slow reading of a message, to check the splitter against.
func lettersOf(message string) (letters []letter) {
	spoilerFrom := -1
	for message != "" {
		match := markdownToken.FindStringSubmatch(message)
		token, shown := match[0], match[0]
		message = message[len(token):]
		switch {
		case strings.HasPrefix(token, fence):
			shown = match[1]
		case token[0] == '`':
			beforeFence, _, _ := strings.Cut(message, fence)
			for _, run := range backticks.FindAllStringIndex(beforeFence, -1) {
				if run[1]-run[0] == len(token) {
					shown = message[:run[0]]
					message = message[run[1]:]
					break
				}
			}
		case token == "||" && spoilerFrom < 0:
			spoilerFrom = len(letters)
		case token == "||":
			for i := spoilerFrom; i < len(letters); i++ {
				letters[i].isHidden = true
			}
			spoilerFrom = -1
		}
		for _, r := range shown {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				letters = append(letters, letter{rune: r})
			}
		}
	}
	return letters
}

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{
		"ネタバレ：||犯人は**ヤス**。本当に、*あの*ヤスです。||おしまい。",
		"> a ||quoted `co||de` and\n# more ~~words~~|| \\|| __x__ ",
		"||```go\nif a || b {\n\treturn\n}\n```|| [a link](https://example.com) 👨‍👩‍👧‍👦",
		">>> ``a ` b`` ***c*** |||d||| \\\\",
	} {
		f.Add(seed, uint8(5), uint8(0))
	}
	f.Fuzz(func(t *testing.T, unit string, times, slack uint8) {
		text := strings.Repeat(strings.ToValidUTF8(head(unit, 100), "?"), 1+int(times%8))
		checkSplit(t, text, 80+int(slack))
	})
}

func TestSplitKeepsAnyMixOfMarkdown(t *testing.T) {
	tokens := []string{
		"||", "||", "|", "*", "**", "_", "__", "~~", "`", "``", "```", "```go\n", `\`, "\n", "\n> ", "\n>>> ", "\n# ",
		" ", "word", "秘密です。", "[a b](c)", strings.Repeat("あ", 30), strings.Repeat(" ", 30),
	}
	rapid.Check(t, func(t *rapid.T) {
		checkSplit(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(tokens), 20, 120).Draw(t, "tokens"), ""), 80)
	})
}

func checkSplit(t rapid.TB, text string, limit int) {
	parts := splitAt(text, limit)
	var got []letter
	for _, part := range parts {
		if clip.UTF16Length(part) > limit || strings.TrimSpace(part) == "" || strings.ToValidUTF8(part, "") != part {
			t.Fatalf("a bad part of %d: %q", clip.UTF16Length(part), part)
		}
		got = append(got, lettersOf(part)...)
	}
	want := lettersOf(text)
	if len(got) != len(want) {
		t.Fatalf("%d letters became %d\n%q\n%q", len(want), len(got), text, parts)
	}
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("letter %d, %q, is changed, hidden or exposed\n%q\n%q", i, want[i].rune, text, parts)
		}
	}
	// Each part costs a bounded amount of work, so few parts mean linear time.
	if most := 2 + len(text)/4; len(parts) > most {
		t.Fatalf("%d parts for %d bytes", len(parts), len(text))
	}
}
