package bot

import (
	"testing"
	"time"

	"omen/agent"
	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

// awaitEvents returns once the bot has read all that Discord has told it so far.
func (r *rig) awaitEvents() {
	r.Helper()
	text := time.Now().Format("at 150405.000000")
	r.Say(admin, discord.DM, text)
	r.await(discord.DM, "re: "+text)
}

func (r *rig) wasAsked(text string) bool {
	for _, req := range r.model.Requests() {
		if echo(req).Text == "re: "+text {
			return true
		}
	}
	return false
}

func TestOtherWaysToSilenceTheBot(t *testing.T) {
	for name, test := range map[string]struct {
		parent string
		change func(r *rig, thread string)
		speaks bool
	}{
		"a locked thread":     {general, (*rig).LockThread, false},
		"a locked forum post": {discord.Forum, (*rig).LockThread, false},
		"a lock that it may manage": {general, func(r *rig, thread string) {
			r.SetBotPermissions(discord.Invited | discord.ManageThreads)
			r.LockThread(thread)
		}, true},
		"a forum's overwrite": {discord.Forum, func(r *rig, _ string) {
			r.SetOverwrites(discord.Forum, discord.Overwrite{ID: discord.BotID, Deny: discord.SendInThreads})
		}, false},
		"a timeout":              {general, func(r *rig, _ string) { r.TimeOutBot(time.Now().Add(time.Hour)) }, false},
		"a timeout that is over": {general, func(r *rig, _ string) { r.TimeOutBot(time.Now().Add(-time.Second)) }, true},
		"the role that let it in is deleted": {general, func(r *rig, _ string) {
			r.SetRoles(discord.BotID, discord.BotRole, discord.Regulars)
			r.SetOverwrites(general,
				discord.Overwrite{ID: discord.Guild, Deny: discord.SendInThreads},
				discord.Overwrite{ID: discord.Regulars, Allow: discord.SendInThreads})
			r.Dispatch("GUILD_ROLE_DELETE", discord.Object{"guild_id": discord.Guild, "role_id": discord.Regulars})
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, discord.Faults{Webhooks: true})
			thread := r.NewThread(test.parent, discord.PublicThread, true)
			r.exchange(aki, thread, "before")
			test.change(r, thread)
			if test.speaks {
				r.exchange(admin, thread, "あと")
				return
			}
			r.Say(admin, thread, at+"あと")
			testkit.Eventually(t, "the bot to decide", func() bool { return r.log.Has("may not send") || r.wasAsked("あと") })
			testkit.Equal(t, r.wasAsked("あと"), false)
			testkit.Equal(t, r.Command(admin, thread, "bye").Private(), true)
			testkit.Equal(t, r.contents(thread), []string{"re: before"})
		})
	}
}

func TestNoRequestIsMadeOnceSendingIsDenied(t *testing.T) {
	r := newRig(t, discord.Faults{Webhooks: true})
	denied := make(chan struct{})
	r.model.Answer(func(req model.Request) model.Answer {
		if len(r.model.Requests()) > 1 {
			return echo(req)
		}
		<-denied
		return model.Use("roll_dice", `{}`)
	})
	r.Say(aki, general, at+"slow")
	testkit.Eventually(t, "the turn", func() bool { return r.wasAsked("slow") })
	r.Say(haru, general, at+"waiting")
	testkit.Eventually(t, "the message to wait", func() bool {
		parked, _ := r.store.Parked(t.Context(), general)
		return len(parked) == 1
	})
	r.SetOverwrites(general, discord.Overwrite{ID: discord.BotRole, Deny: discord.SendMessages})
	r.awaitEvents()
	close(denied)
	r.awaitAnswered()
	testkit.Equal(t, len(r.model.Requests()), 2) // The second is the DM's.
	testkit.Equal(t, r.contents(general), nil)

	r.SetOverwrites(general)
	r.exchange(aki, general, "again")
	testkit.Equal(t, r.contents(general), []string{"re: again"})
}

// venue returns the running bot as the agent sees it when a character is to speak first.
func (r *rig) venue() agent.Venue { return r.status.bot.Load() }

func TestNobodySpeaksFirstInAnArchivedThreadThatIsClosedToTheBot(t *testing.T) {
	r := newRig(t, discord.Faults{Webhooks: true})
	open := r.NewThread(general, discord.PublicThread, true)
	locked := r.NewThread(general, discord.PublicThread, true)
	denied := r.NewThread(discord.Games, discord.PublicThread, true)
	r.LockThread(locked)
	r.SetOverwrites(discord.Games, discord.Overwrite{ID: discord.Guild, Deny: discord.SendInThreads})
	for _, thread := range []string{open, locked, denied} {
		r.ArchiveThread(thread)
	}
	r.restart()
	r.awaitEvents()
	isReachable := func(thread, parent string) bool {
		_, _, ok := r.venue().Locate(t.Context(), store.Place{Channel: thread, Parent: parent, Server: discord.Guild})
		return ok
	}
	r.SetFaults(discord.Faults{Down: true})
	testkit.Equal(t, isReachable(denied, discord.Games), false)
	r.SetFaults(discord.Faults{})
	testkit.Equal(t, []bool{isReachable(open, general), isReachable(locked, general), isReachable(denied, discord.Games)}, []bool{true, false, false})
}

// Until Discord has described a server, neither its permissions nor its categories are known.
func TestNobodySpeaksFirstInAServerThatIsNotYetDescribed(t *testing.T) {
	r := newRig(t, discord.Faults{Webhooks: true})
	const server = "200000000000000009"
	r.Dispatch("GUILD_CREATE", discord.Object{"id": server, "unavailable": true})
	r.awaitEvents()
	_, _, isReachable := r.venue().Locate(t.Context(), store.Place{Channel: "300000000000000009", Server: server})
	testkit.Equal(t, isReachable, false)
}

func TestAServerWithTheCommandsAloneIsToldToInviteTheBot(t *testing.T) {
	r := newRig(t, discord.Faults{})
	channel := r.InstallWithoutBot()
	answer := r.Command(admin, channel, "channel reply:always")
	testkit.Contains(t, answer.Content, "not in this server")
	testkit.Equal(t, answer.Private(), true)
	testkit.Contains(t, r.Command(haru, channel, "bye").Content, "招待")
	testkit.Equal(t, len(r.Command(aki, channel, "forget scope:everywhere").Controls()) > 0, true)
}
