package bot

import (
	"testing"

	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestTheBotIsSilentWhereItMayNotSend(t *testing.T) {
	const send = discord.SendMessages
	overwrites := func(all ...discord.Overwrite) func(*rig) {
		return func(r *rig) { r.SetOverwrites(general, all...) }
	}
	for name, test := range map[string]struct {
		change                    func(*rig)
		speaks, speaksInItsThread bool
	}{
		"everyone":   {overwrites(discord.Overwrite{ID: discord.Guild, Deny: send}), false, true},
		"its role":   {overwrites(discord.Overwrite{ID: discord.BotRole, Deny: send}), false, true},
		"in threads": {overwrites(discord.Overwrite{ID: discord.BotRole, Deny: discord.SendInThreads}), true, false},
		"the bot, over its role": {
			overwrites(discord.Overwrite{ID: discord.BotRole, Allow: send}, discord.Overwrite{ID: discord.BotID, Deny: send}), false, true,
		},
		"everyone but its role": {
			overwrites(discord.Overwrite{ID: discord.Guild, Deny: send}, discord.Overwrite{ID: discord.BotRole, Allow: send}), true, true,
		},
		"a role that it lacks": {overwrites(discord.Overwrite{ID: discord.Regulars, Deny: send}), true, true},
		"a role that it is given": {func(r *rig) {
			r.SetOverwrites(general, discord.Overwrite{ID: discord.Regulars, Deny: send})
			r.SetRoles(discord.BotID, discord.BotRole, discord.Regulars)
		}, false, true},
		"the whole server": {func(r *rig) { r.SetBotPermissions(discord.Invited &^ send) }, false, true},
		"an administrator": {func(r *rig) {
			r.SetOverwrites(general, discord.Overwrite{ID: discord.Guild, Deny: send})
			r.SetBotPermissions(discord.Administrator)
		}, true, true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, discord.Faults{Webhooks: true})
			thread := r.NewThread(general, discord.PublicThread, true)
			test.change(r)
			requests := 0
			for channel, speaks := range map[string]bool{general: test.speaks, thread: test.speaksInItsThread} {
				if speaks {
					r.exchange(aki, channel, "こんにちは")
					requests++
					continue
				}
				r.Say(aki, channel, at+"こんにちは")
				testkit.Eventually(t, "the reason in the log", func() bool { return r.log.Has("may not send") })
				testkit.Equal(t, r.contents(channel), nil)
			}
			testkit.Equal(t, len(r.model.Requests()), requests)
		})
	}
}

func TestNoCommandMakesASilencedCharacterSpeak(t *testing.T) {
	r := newRig(t, discord.Faults{Webhooks: true})
	r.Submit(admin, general, r.Command(admin, general, "persona create"), "Nagi", "", "You are Nagi", "Hello there")
	r.exchange(aki, general, "one")
	r.SetOverwrites(general, discord.Overwrite{ID: discord.BotRole, Deny: discord.SendMessages})
	r.exchange(aki, discord.Games, "the change has been read")

	testkit.Contains(t, r.Command(aki, general, "retry").Content, "Send Messages")
	testkit.Equal(t, r.Command(aki, general, "mode persona:nagi").Private(), true)
	r.Command(aki, general, "bye")
	testkit.Equal(t, r.contents(general), []string{"re: one"})
}

func TestAReplyUnderWayIsNotPostedOnceSendingIsDenied(t *testing.T) {
	r := newRig(t, discord.Faults{Webhooks: true})
	denied := make(chan struct{})
	r.model.Answer(func(req model.Request) model.Answer {
		if echo(req).Text == "re: slow" {
			<-denied
		}
		return echo(req)
	})
	r.Say(aki, general, at+"slow")
	testkit.Eventually(t, "the turn", func() bool { return len(r.model.Requests()) == 1 })
	r.SetOverwrites(general, discord.Overwrite{ID: discord.Guild, Deny: discord.SendMessages})
	r.Say(aki, discord.Games, at+"the change has been read")
	r.await(discord.Games, "re: the change has been read")
	close(denied)
	r.awaitAnswered()
	testkit.Equal(t, r.contents(general), nil)
}
