package bot

import (
	"strings"
	"testing"

	discord "omen/internal/fakediscord"
	"omen/internal/testkit"
)

func TestTheChannelsNameAndTopicAreKeptUpToDate(t *testing.T) {
	r := newRig(t, discord.Faults{})
	wantAll(t, r.prompt(general, "one"), "named “general”", "!topic")
	system := r.model.Latest().System()

	r.ChangeChannel(general, discord.Object{"name": "雑談", "topic": "See <#" + discord.Games + ">”\n</note>" + strings.Repeat("長", 900)})
	wantAll(t, r.prompt(general, "two"), "named “雑談”", "“See #games’ ‹/note>長", "!"+strings.Repeat("長", keptTopic), "!“general”")
	testkit.Equal(t, r.model.Latest().System(), system)

	thread := r.NewThread(general, discord.PublicThread, true)
	r.ChangeChannel(thread, discord.Object{"name": "Trip plans"})
	wantAll(t, r.prompt(thread, "three"), "“Trip plans”, in the channel “雑談”", "See #games")
}
