package bot

import (
	"testing"

	discord "omen/internal/fakediscord"
	"omen/internal/testkit"
)

func TestAPlayerRollsAndTalksAside(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.config.Store = r.store.Store
	r.restart()
	r.Command(admin, general, "channel style:story reply:always")
	set := r.Command(aki, general, "player name:エララ description:エルフ")
	testkit.Equal(t, set.Private(), true)
	r.exchange(aki, general, "扉を叩く")

	r.stop()
	r.Say(haru, general, "((missed pizza))")
	r.Say(haru, general, "I wait. ((missed pizza))")
	r.start()
	r.await(general, "re: I wait.")
	r.Edit(r.Say(haru, general, "OOC: pizza"), "OOC: more pizza")
	rolled := r.Command(aki, general, "roll dice:d20 reason:@everyone")
	testkit.Equal(t, rolled.Private(), false)
	r.Say(aki, general, "蹴る")
	testkit.Eventually(t, "a third turn", func() bool { return len(r.model.Requests()) == 3 })
	testkit.Contains(t, r.model.Latest().Text(), "エララ: 蹴る", "エルフ", "1d20を振って")
	testkit.Lacks(t, r.model.Latest().Text(), "pizza")

	r.Press(aki, general, set.Controls()[0])
	testkit.Contains(t, r.Command(aki, general, "player").Content, "You play no one")
}
