package bot

import (
	"testing"

	discord "omen/internal/fakediscord"
	"omen/internal/testkit"
)

func TestLoreIsImportedUnderTheNameOfItsFile(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.config.Store = r.store.Store // The slow store lacks store.Lorebooks.
	r.restart()
	// Discord gives these two files the same filename.
	r.Upload("霧の島v1.2.json", []byte(`{"entries": {"0": {"key": ["灯台"], "content": "灯台守はマレン。"}}}`))
	r.Upload("王国v1.2.json", []byte(`{"entries": {"0": {"key": ["king"], "content": "The king is a fake."}}}`))
	imported := r.Command(admin, general, "lore import file:霧の島v1.2.json")
	testkit.Equal(t, imported.Private(), true)
	testkit.Contains(t, imported.Content, "**霧の島v1.2** is imported")
	testkit.Lacks(t, r.Command(admin, general, "lore import file:王国v1.2.json").Content, "replaces")
	testkit.Contains(t, r.prompt(general, "Is the king at the 灯台?"), "灯台守はマレン。", "The king is a fake.")

	question := r.Command(admin, general, "lore delete name:王国v1.2")
	testkit.Contains(t, r.Press(admin, general, question.Controls()[0]).Content, "is deleted")
	testkit.Lacks(t, r.prompt(general, "And the king?"), "a fake")
}
