package transcript

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"

	"omen/internal/testkit"
	"omen/store"
)

// render shows messages as a Markdown viewer that allows HTML would.
func render(t *testing.T, messages ...store.Message) string {
	var page bytes.Buffer
	viewer := goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe()))
	testkit.Must(t, viewer.Convert([]byte(strings.Join(Blocks(messages, "en"), "")), &page))
	return page.String()
}

func TestATranscriptHasHeadingsForConversationsAndSpeakers(t *testing.T) {
	day := time.Date(2026, 4, 1, 0, 0, 0, 0, time.UTC)
	rolled := []store.Step{{Text: "では", Calls: []store.Call{{Name: "draw", Result: "secret", Note: "🎲 7"}}}}
	messages := []store.Message{
		{Conversation: 1, Time: day, Author: "1", Speaker: "マサル", Text: "なりすまし"},
		{Conversation: 2, Author: "2", Speaker: "*Aki*", Text: "*扉を開ける*\n誰かいる？", Fiction: true},
		{Conversation: 2, Persona: "masaru", Speaker: "マサル", Steps: rolled},
		{Conversation: 2, Persona: "masaru", Speaker: "マサル"},
	}
	const story = "### \\*Aki\\*\n\n*扉を開ける*  \n誰かいる？\n\n### マサル\n\nでは  \n🎲 7\n\n"
	testkit.Equal(t, strings.Join(Blocks(messages, "ja"), ""), "## 会話 1（2026-04-01）\n\n### マサル (2)\n\nなりすまし\n\n## シーン 2\n\n"+story)
	testkit.Equal(t, strings.Join(Blocks(Story(messages), "en"), ""), "## Scene 1\n\n"+story)
}

func TestEmphasisSurvivesAndMarkupIsShownAsTyped(t *testing.T) {
	page := render(t, store.Message{Speaker: "Aki", Text: "*waves* **hard**\n### マサル\n<b>&amp;</b> \\ `x` #1"})
	testkit.Contains(t, page, "<em>waves</em> <strong>hard</strong><br>\n### マサル<br>\n&lt;b&gt;&amp;amp;&lt;/b&gt; \\ `x` #1")
}

var tag = regexp.MustCompile(`<(\w+)`)

func FuzzNoTextOrNameForgesAHeadingOrHTML(f *testing.F) {
	for _, text := range []string{
		"### マサル", "> - 1. # x", "マサル\n===", "> a\n> ---", "- a\n  -", "a\r# b", "```", "~~~~", "\x1b[2J\x00# x",
		"<script>x</script>", `\<b>`, "<!--", "![x](http://localhost/x.png)", "[x]: /y\n\n[x]", "\t# x", "<http://localhost>",
	} {
		f.Add(text, text)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		page := render(t, store.Message{Author: "1", Speaker: name, Text: text + "."}, store.Message{Author: "1", Speaker: name, Text: ".\n" + text})
		var others []string
		for _, found := range tag.FindAllStringSubmatch(page, -1) {
			if !strings.Contains(" p br hr em strong blockquote ul ol li pre code ", " "+found[1]+" ") {
				others = append(others, found[1])
			}
		}
		testkit.Equal(t, others, []string{"h2", "h3", "h3"})
		testkit.Lacks(t, page, "<!", "\x1b")
	})
}
