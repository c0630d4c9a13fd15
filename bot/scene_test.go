package bot

import (
	"fmt"
	"testing"

	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestEachOfACastHasAWebhookWhileDiscordHasRoom(t *testing.T) {
	for othersWebhooks, want := range map[int]int{0: 8, 12: 3} {
		t.Run(fmt.Sprint(othersWebhooks, " taken"), func(t *testing.T) {
			r := newRig(t, discord.Faults{Webhooks: true, OthersWebhooks: othersWebhooks})
			close(r.store.stall)
			r.Command(admin, general, "channel style:story")
			cast := []string{"Tsunko", "Ayaka", "Masaru", "Nagi", "Sora", "Umi", "Hana", "ユキ"}
			for i, name := range cast {
				if i >= 3 {
					r.createPersona(name)
				}
				testkit.Contains(t, r.Command(aki, general, "scene add persona:"+name).Content, "joins")
			}
			for i, name := range cast {
				r.model.Answer(model.Script(model.Say(fmt.Sprint("speech ", i))))
				r.Command(aki, general, "scene next")
				post := r.await(general, fmt.Sprint("speech ", i))
				testkit.Equal(t, []any{post.Speaker, post.Webhook != ""}, []any{name, true})
			}
			testkit.Equal(t, len(r.Webhooks(general)), want)
		})
	}
}
