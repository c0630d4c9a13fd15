package bot

import (
	"fmt"
	"strings"
	"testing"

	discord "omen/internal/fakediscord"
	"omen/internal/testkit"
)

func TestAStoryTooLongForDiscordIsExportedUpToItsEnd(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.config.Store = r.store.Store // The slow store lacks store.Stories.
	r.stop()
	r.start()
	var log strings.Builder
	for i := range 75 {
		fmt.Fprintf(&log, `{"name":"@everyone","mes":"page %d %s"}`+"\n", i, strings.Repeat("長", 49_000))
	}
	r.Upload("chat.jsonl", []byte(log.String()))
	r.Command(admin, general, "channel style:story")
	testkit.Contains(t, r.Command(admin, general, "scene import file:chat.jsonl").Content, "added: 75")

	exported := r.Command(admin, general, "scene export")
	testkit.Contains(t, exported.Content, "Messages: 71", "first 4 messages did not fit")
	testkit.Equal(t, exported.Private(), true)
	testkit.Equal(t, len(exported.Files), 1)
	for _, story := range exported.Files {
		testkit.Equal(t, strings.Contains(string(story), "page 74 "), true)
	}
}
