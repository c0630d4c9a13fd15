package main

import (
	"fmt"
	"strings"
	"testing"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestWhyThisReplyIsPrivateAndTurnsItsPages(t *testing.T) {
	tb := &table{install: newInstall(t)}
	tb.bot = tb.startScene(t, fakediscord.Faults{Webhooks: true})
	var entries []string
	for i := range 16 {
		entries = append(entries, fmt.Sprintf(`"%d": {"key": ["島"], "content": "@everyone 伝承%[1]d%s"}`, i, strings.Repeat("*", 80)))
	}
	tb.discord.Upload("isle.json", []byte(`{"entries": {`+strings.Join(entries, ",")+`}}`))
	tb.command(fakediscord.Admin, "lore import file:isle.json")
	tb.model.Answer(fakemodel.Script(fakemodel.Say("見えるにゃ。")))
	post := tb.play(fakediscord.Haru, "ミオ、島は見える？")[0]

	answer := tb.discord.UseOnMessage(fakediscord.Haru, post.ID, "この返事の理由")
	testkit.Equal(t, answer.Private(), true)
	testkit.Contains(t, answer.Content, "名前を呼ばれたため", "島は見える？", "非表示")
	testkit.Lacks(t, answer.Content, "伝承")

	first := tb.discord.UseOnMessage(fakediscord.Admin, post.ID, "Why this reply")
	testkit.Contains(t, first.Content, "It was called by name", "伝承0")
	second := tb.discord.Press(fakediscord.Admin, fakediscord.General, first.Controls()[0])
	testkit.Contains(t, second.Content, "伝承")
	testkit.Lacks(t, second.Content, "It was called by name")
}

func TestWhyExplainsTheLastReplyInTheTerminal(t *testing.T) {
	got := newInstall(t).expect(0, "雪_だるま\n/why\n", "chat")
	testkit.Contains(t, got.stderr, "It is the channel's character", "雪_だるま")
}
