package bot

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	discord "omen/internal/fakediscord"
	"omen/internal/testkit"
)

func previewOf(title string) discord.Object {
	return discord.Object{"embeds": []discord.Object{{"type": "link", "title": title}}}
}

// wantAll fails unless a prompt has each part, and lacks each that starts with "!".
func wantAll(t testing.TB, prompt string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text, isUnwanted := strings.CutPrefix(part, "!"); strings.Contains(prompt, text) == isUnwanted {
			t.Errorf("wanted %q of:\n%s", part, prompt)
		}
	}
}

func TestAMessageIsAnsweredWithItsPreviewAndInOrder(t *testing.T) {
	r := newRig(t, discord.Faults{})
	link := r.Say(aki, general, at+"見て https://example.com/matsuri")
	r.Say(aki, general, at+"second")
	r.Update(link, previewOf("夏祭りのお知らせ"))
	testkit.Eventually(t, "both messages to be read", func() bool {
		return len(r.model.Requests()) > 0 && strings.Contains(r.model.Latest().Text(), "second")
	})
	wantAll(t, r.model.Requests()[0].Text(), "matsuri\n[embed: 夏祭りのお知らせ]</message>")
}

func TestALinkWhosePreviewNeverComesIsAnswered(t *testing.T) {
	r := newRig(t, discord.Faults{})
	wantAll(t, r.prompt(general, "https://example.com/plain"), "example.com/plain", "![embed")
}

func TestAnOverheardLineGainsItsPreview(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.Update(r.Say(haru, general, "https://example.com/a"), previewOf("Lantern festival"))
	wantAll(t, r.prompt(general, "what is that?"), "春: https://example.com/a [embed: Lantern festival]")
}

func TestWhichMessagesLackAPreview(t *testing.T) {
	for content, want := range map[string]bool{
		"https://a.example": true, "これhttp://a.example/x": true, "[it](https://a.example)": true, "<https://a.example> https://b.example": true,
		"hello": false, "<https://a.example>": false, "[it](<https://a.example>)": false, "`https://a.example`": false,
		"```\nhttps://a.example\n```": false, "https:// is a scheme": false,
	} {
		if got := (message{Content: content}).lacksPreview(); got != want {
			t.Errorf("%q: got %v", content, got)
		}
	}
	testkit.Equal(t, message{Content: "https://a.example", Flags: 4}.lacksPreview(), false)
	testkit.Equal(t, message{Content: "https://a.example", Embeds: []embed{{}}}.lacksPreview(), false)
}

func TestTheWaitForPreviewsEndsWithTheUpdateAndDoesNotAddUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p previews
		var messages []message
		for _, id := range []string{"1", "2", "3"} {
			m := message{ID: id, Author: user{ID: "5"}, Content: "https://a.example"}
			m.preview = p.expect(m)
			messages = append(messages, m)
		}
		began := time.Now()
		time.AfterFunc(200*time.Millisecond, func() { p.settle("1", []embed{{Title: "A"}}) })
		messages[0].awaitPreview(t.Context())
		testkit.Equal(t, time.Since(began), 200*time.Millisecond)
		testkit.Equal(t, messages[0].Embeds[0].Title, "A")
		messages[1].awaitPreview(t.Context())
		messages[2].awaitPreview(t.Context())
		testkit.Equal(t, time.Since(began), previewWait)
	})
}
