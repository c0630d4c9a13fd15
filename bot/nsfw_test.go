package bot

import (
	"testing"

	discord "omen/internal/fakediscord"
	"omen/internal/testkit"
)

func TestAnNSFWPersonaFollowsDiscordsAgeRestriction(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.Upload("luna.json", []byte(`{"name":"ルナ","description":"I am ルナ","tags":["NSFW"]}`))
	testkit.Contains(t, r.Command(admin, general, "persona import file:luna.json").Content, "🔞")
	testkit.Contains(t, r.Command(aki, general, "mode persona:ルナ").Content, "only in age-restricted")

	r.ChangeChannel(general, discord.Object{"nsfw": true})
	testkit.Contains(t, r.Command(aki, general, "mode persona:ルナ").Content, "speaks here now")
	thread := r.NewThread(general, discord.PublicThread, true)
	r.Say(aki, thread, at+"one")
	r.await(thread, "re: one")
	testkit.Contains(t, r.model.Latest().System(), "I am ルナ")

	r.ChangeChannel(general, discord.Object{"nsfw": false})
	r.Say(aki, thread, at+"two")
	testkit.Eventually(t, "a second reply", func() bool { return len(r.Posts(thread)) == 2 })
	testkit.Lacks(t, r.model.Latest().System(), "I am ルナ")
}
