package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omen/internal/testkit"
)

func (in *install) writeChatLog(name string) string {
	data, err := os.ReadFile("../../internal/chatlog/testdata/" + name)
	testkit.Must(in, err)
	in.write(name, "\ufeff"+strings.ReplaceAll(string(data), "\n", "\r\n"))
	return string(data)
}

func TestAChatLogIsImportedRecalledExportedAndForgotten(t *testing.T) {
	in := newInstall(t)
	log := in.writeChatLog("group.jsonl")
	in.write("cut.jsonl", log[:len(log)-20])
	testkit.Contains(t, in.expect(1, "", "memory", "import", "--channel", "c", "cut.jsonl").stderr, "cut.jsonl: line 8: ", "nothing was imported")

	importing := []string{"memory", "import", "--channel", "c", "--user", "Owner", "group.jsonl"}
	testkit.Contains(t, in.expect(0, "", importing...).stdout, "imported 5 messages", "no model is shown: 1", "left out: 2", "no persona: ルナ\n")
	testkit.Contains(t, in.expect(0, "", importing...).stdout, "imported 0", "5 were there")
	testkit.Contains(t, in.expect(0, "", "memory", "search", "--channel", "c", "真鍮の鍵").stdout, "2026-01-10  アキ: 真鍮の鍵")
	testkit.Lacks(t, in.expect(0, "", "memory", "search", "--channel", "c", "合言葉").stdout, "かもめ")

	exporting := []string{"memory", "export", "--channel", "c", "--format", "markdown"}
	testkit.Contains(t, in.expect(0, "", exporting...).stdout, "## Scene 1\n\n### マサル\n\n灯台へ", "かもめ", "### ナレーター\n\n嵐", "### ルナ\n\n*窓を閉める*")
	testkit.Contains(t, in.expect(2, "", "memory", "export", "--channel", "c", "--format", "pdf").stderr, "json or markdown")
	in.expect(0, "/forget me\n", "chat", "--channel", "c", "--user", "Owner")
	testkit.Equal(t, in.expect(0, "", exporting...).stdout, "")
}

func TestAChatLogImportedIntoAStoryChannelGoesOn(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_RETENTION=30d")
	in.writeChatLog("single.jsonl")
	in.expect(0, "/channel style:story\n", "chat", "--persona", "masaru")
	in.expect(0, "", "memory", "import", "--channel", "terminal", "single.jsonl")
	in.expect(0, "I climb the stairs.\n", "chat")
	testkit.Contains(t, in.model.Requests()[0].Transcript(), "brass key", "He unlocks the lamp room")
}

func TestAnNSFWPersonaSpeaksInTheTerminal(t *testing.T) {
	in := newInstall(t)
	in.write("luna.json", `{"name":"Luna","description":"I am ルナ","tags":["18+"]}`)
	testkit.Contains(t, in.expect(0, "", "personas", "import", "luna.json").stdout, "only in age-restricted channels")
	testkit.Contains(t, in.expect(0, "", "personas").stdout, "luna: Luna (NSFW)")
	in.expect(0, "hello\n", "chat", "--persona", "luna")
	testkit.Contains(t, in.model.Requests()[0].System(), "I am ルナ")
}

func TestAStoryMovesInAndOutOfTheTerminal(t *testing.T) {
	in := newInstall(t)
	in.write("灯台 2024.jsonl", in.writeChatLog("single.jsonl"))
	script := "/channel style:story\n/scene import nowhere.jsonl\n/scene import \"灯台 2024.jsonl\"\nI climb.\n/scene export\n/scene export\n"
	out := in.expect(0, script, "chat")
	testkit.Contains(t, out.stdout+out.stderr, "nowhere.jsonl", "Messages added: 3", "-2.md")
	saved, err := filepath.Glob(filepath.Join(in.dir, "story-*.md"))
	testkit.Must(t, err)
	testkit.Equal(t, len(saved), 2)
	story, err := os.ReadFile(saved[0])
	testkit.Must(t, err)
	testkit.Contains(t, string(story), "### Sam\n\nI have brought the brass key.", "I climb.")
}
