package bot

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omen/internal/clip"
	"omen/internal/testkit"
)

func TestSplitPrefersParagraphsAndThenSentences(t *testing.T) {
	paragraph := strings.Repeat("文です。", 300)
	sentence := strings.Repeat("あ", 1500) + "。」"
	testkit.Equal(t, split(paragraph+"\n\n"+paragraph), []string{paragraph, paragraph})
	testkit.Equal(t, split(sentence+sentence), []string{sentence, sentence})
	testkit.Equal(t, len(split(strings.Repeat("あ", messageLimit))), 1)
}

func TestSplitReopensACodeBlockWithItsLanguageAndIndent(t *testing.T) {
	parts := split("```python\n" + strings.Repeat("    print('こんにちは')\n", 150) + "```")
	testkit.Equal(t, len(parts), 2)
	for _, part := range parts {
		if !strings.HasPrefix(part, "```python\n    print") || !strings.HasSuffix(part, ")\n```") {
			t.Errorf("%q", part)
		}
	}
}

func TestSplitLosesNothingAndBreaksNoGrapheme(t *testing.T) {
	const (
		family = "👨‍👩‍👧‍👦"
		flag   = "🇯🇵"
		voiced = "か\u3099"
	)
	units := []string{"word ", "文。", "あ", "\n", "\n\n", family, flag, voiced, "\n```go\n", "\n```\n", "`x` "}
	bare := strings.NewReplacer("go", "", "`", "", " ", "", "\n", "")
	rapid.Check(t, func(t *rapid.T) {
		var b strings.Builder
		for range rapid.IntRange(1, 12).Draw(t, "runs") {
			unit := rapid.SampledFrom(units).Draw(t, "unit")
			most := 900
			if strings.Contains(unit, fence) {
				most = 1
			}
			b.WriteString(strings.Repeat(unit, rapid.IntRange(1, most).Draw(t, "times")))
		}
		text := compose(b.String(), nil)
		parts := split(text)
		whole := strings.Join(parts, "\n")
		if bare.Replace(whole) != bare.Replace(text) {
			t.Fatalf("the text changed: %q", parts)
		}
		for _, grapheme := range []string{family, flag, voiced} {
			if strings.Count(whole, grapheme) != strings.Count(text, grapheme) {
				t.Fatalf("%s was cut", grapheme)
			}
		}
		for _, part := range parts {
			if clip.UTF16Length(part) > messageLimit || strings.TrimSpace(part) == "" || strings.Count(part, fence)%2 != 0 {
				t.Fatalf("bad part of %d: %q", clip.UTF16Length(part), part)
			}
		}
	})
}

func TestSplitEndsEvenInOneEndlessGrapheme(t *testing.T) {
	text := "Z" + strings.Repeat("\u0301", 5000)
	testkit.Equal(t, strings.Join(split(text), ""), text)
}
