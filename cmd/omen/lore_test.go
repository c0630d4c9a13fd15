package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omen/internal/testkit"
)

func TestLorePlayersAndNotesAreSealedBackedUpCopiedAndForgotten(t *testing.T) {
	in := newInstall(t)
	in.write("霧の 島.json", `{"entries": {"0": {"key": ["lighthouse"], "content": "灯台守はマレン。"}}}`)
	script := "/channel style:story\n/lore import \"霧の 島.json\"\n/lore add The king is a fake.\n" +
		"/player name:Elara description:A tall elf.\n/scene note It is about to snow.\n"
	in.expect(0, script, "chat")
	in.set("OMEN_KEY=" + strings.Repeat("k", 43)) // The store is encrypted when it is next opened.
	in.expect(0, "", "store", "backup", "backup.db")
	in.expect(0, "", "store", "copy", "--to", "copy.db")

	texts := []string{"灯台守はマレン。", "The king is a fake.", "A tall elf.", "It is about to snow."}
	for _, file := range []string{"omen.db", "backup.db", "copy.db"} {
		sealed, err := os.ReadFile(filepath.Join(in.dir, file))
		testkit.Must(t, err)
		testkit.Lacks(t, string(sealed), texts...)

		in.set("OMEN_STORE=" + file)
		before := len(in.model.Requests())
		in.expect(0, "I walk to the lighthouse.\n", "chat")
		testkit.Contains(t, in.model.Requests()[before].Text(), texts...)
		testkit.Contains(t, in.expect(0, "", "memory", "export", "--channel", "terminal").stdout, texts...)
		in.expect(0, "/forget everywhere\n", "chat")
		testkit.Lacks(t, in.expect(0, "", "memory", "export", "--channel", "terminal").stdout, texts...)
	}
}
