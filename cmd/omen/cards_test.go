package main

import (
	"os"
	"path/filepath"
	"testing"

	"omen/internal/disk"
	"omen/internal/fakediscord"
	"omen/internal/testkit"
)

func TestImportingCards(t *testing.T) {
	in := newInstall(t)
	testkit.Must(t, os.Mkdir(filepath.Join(in.dir, "cards"), 0o700))
	for _, name := range []string{"Seraphina.png", "Skynet_v2.png", "puro.png"} {
		in.write("cards/"+name, string(testkit.Shared(t, "cards/"+name)))
	}
	testkit.Contains(t, in.expect(1, "", "personas", "import", "cards/puro.png").stderr, "not a character card")
	testkit.Equal(t, disk.Exists(filepath.Join(in.dir, "personas.yaml")), false)
	testkit.Contains(t, in.expect(1, "", "personas", "import", "cards").stdout, "added seraphina", "4 pieces of lore", "added skynet")
	testkit.Contains(t, in.expect(0, "", "personas", "import", "cards/Seraphina.png").stdout, "updated seraphina")

	got := in.expect(0, "Tell me of Eldoria.\n", "chat", "--persona", "seraphina", "--user", "Aki")
	testkit.Contains(t, got.stdout, "You wake with a start", "Heard")
	testkit.Equal(t, got.stderr, "")
	testkit.Contains(t, in.model.Requests()[0].Last().Content, "Eldoria is here")
	testkit.Lacks(t, in.model.Requests()[0].Text(), "{{")
}

func TestAnAvatarOnTheWebGoesWithEachPost(t *testing.T) {
	in := newInstall(t)
	in.discord.SetFaults(fakediscord.Faults{Webhooks: true})
	in.write("personas.yaml", "personas: {nagi: {name: ナギ, prompt: p, avatar: 'https://example.com/nagi.png'}}")
	in.start()
	in.discord.Say(aki, general, at+"one")
	post := in.await(general, "Heard: one")
	testkit.Equal(t, []string{post.Speaker, post.AvatarURL, in.discord.Webhooks(general)[0].Avatar}, []string{"ナギ", "https://example.com/nagi.png", ""})
}
