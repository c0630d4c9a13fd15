package bot

import (
	"strings"
	"testing"

	discord "omen/internal/fakediscord"
	"omen/internal/testkit"
)

func TestAMessageFromBeforeRepliesWereWidenedIsNotAnsweredLate(t *testing.T) {
	for _, c := range []struct{ before, said, after string }{
		{"mention", "秘密の話", "always"},
		{"off", at + "秘密の話", "mention"},
	} {
		t.Run(c.before, func(t *testing.T) {
			r := newRig(t, discord.Faults{})
			r.exchange(aki, general, "before")
			r.Command(admin, general, "channel reply:"+c.before)
			r.Say(haru, general, c.said)
			r.forget(admin, general, "me") // An erasure waits for the messages before it.
			r.Command(admin, general, "channel reply:"+c.after)
			r.restart()
			r.exchange(aki, general, "after")
			testkit.Lacks(t, r.model.Latest().Text(), "秘密")
		})
	}
}

func TestAFailedReadBackIsTriedAgain(t *testing.T) {
	r := newRig(t, discord.Faults{})
	secret := r.exchange(aki, general, "秘密")
	r.stop()
	r.Delete(secret)
	r.Say(aki, general, at+"missed")
	r.SetFaults(discord.Faults{Down: true})
	r.start()
	testkit.Eventually(t, "the read-back to fail", func() bool { return r.log.Has("catching up") })
	r.SetFaults(discord.Faults{})
	r.Say(haru, general, at+"after")
	testkit.Eventually(t, "the next message to be read", func() bool { return strings.Contains(r.model.Latest().Text(), "春: after") })
	testkit.Lacks(t, r.model.Latest().Text(), "秘密")
	testkit.Contains(t, r.model.Latest().Text(), "missed")
}
