package bot

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// reminderRig has a clock that tests move on, and runs the agent's jobs when they do.
type reminderRig struct {
	*rig
	characters *agent.Agent
	ahead      atomic.Int64
}

// newReminderRig has a character who sets a reminder for every message, and brings it with the given words.
func newReminderRig(t *testing.T, faults discord.Faults, words string) *reminderRig {
	r := &reminderRig{rig: newRig(t, faults)}
	r.model.Answer(func(req model.Request) model.Answer {
		switch {
		case len(req.Tools) == 0:
			return model.Say(words)
		case req.Last().Role == "tool":
			return model.Say("I will.")
		}
		return model.Use("set_reminder", fmt.Sprintf(`{"when":"in 20 minutes","text":"薬 @everyone <@%s>"}`, haru.ID))
	})
	r.config.Store = r.store.Store
	r.config.Now = func() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) }
	r.stop()
	r.boot()
	return r
}

func (r *reminderRig) boot() {
	r.characters = agent.New(r.config)
	ctx, cancel := context.WithCancel(context.Background())
	log := &testkit.Log{}
	stopped := make(chan error)
	go func() {
		stopped <- Run(ctx, Config{Token: discord.Token, APIURL: r.URL, Lang: "en", Log: log.Logger()}, r.characters)
	}()
	r.stop = sync.OnceFunc(func() {
		cancel()
		testkit.Must(r, <-stopped)
		r.characters.Close(ctx)
		r.EndSessions()
	})
	testkit.Eventually(r, "the bot to connect", func() bool { return log.Has("invite the bot") })
	r.Command(aki, general, "reminders") // By its answer, Discord has described the server.
}

func (r *reminderRig) askIn(channel string) (id string) {
	id = r.Say(aki, channel, at+"remind me in 20 minutes: 薬")
	r.AwaitPost(channel, func(p discord.Post) bool { return strings.Contains(p.Content(), "⏰ Reminder for") })
	r.characters.Wait(r.Context())
	return id
}

// pingsAfter moves the clock on, and returns all the posts in a channel that have pinged.
func (r *reminderRig) pingsAfter(d time.Duration, channel string) (pings []discord.Post) {
	r.ahead.Add(int64(d))
	r.characters.Settle(r.Context())
	for _, post := range r.Posts(channel) {
		if post.Pinged != "" {
			pings = append(pings, post)
		}
	}
	return pings
}

func TestAReminderPingsItsAskerAloneInOneNewPost(t *testing.T) {
	r := newReminderRig(t, discord.Faults{Webhooks: true}, "Time! @here ||```"+strings.Repeat("😀", 1000))
	thread := r.NewThread(general, int(discordgo.ChannelTypeGuildPublicThread), true)
	channels := []string{general, thread, discord.DM}
	for _, channel := range channels {
		r.askIn(channel)
	}
	r.stop()
	r.boot()
	r.pingsAfter(20*time.Minute, general)
	for _, channel := range channels {
		pings := r.pingsAfter(time.Minute, channel)
		testkit.Equal(t, len(pings), 1)
		post := pings[0]
		testkit.Equal(t, []any{post.Pinged, post.Speaker, len(post.Versions), post.Webhook != ""}, []any{aki.ID, "Fortune Teller", 1, channel != discord.DM})
		testkit.Contains(t, post.Content(), "<@"+aki.ID+"> Time!", "\n⏰ 薬")
	}
}

func TestAReminderIsNotPostedAgainWhenDiscordsAnswerIsLost(t *testing.T) {
	for _, webhooks := range []bool{true, false} {
		t.Run(fmt.Sprint("webhooks ", webhooks), func(t *testing.T) {
			r := newReminderRig(t, discord.Faults{Webhooks: webhooks}, "Time!")
			r.askIn(general)
			r.SetFaults(discord.Faults{Webhooks: webhooks, LoseAnswers: 1})
			testkit.Equal(t, len(r.pingsAfter(20*time.Minute, general)), 1)
			testkit.Equal(t, len(r.pingsAfter(time.Minute, general)), 1)
			testkit.Contains(t, r.Command(aki, general, "reminders").Content, "You have no reminders")
		})
	}
}

func TestALostAnswerIsFoundBehindMuchLaterTalk(t *testing.T) {
	r := newReminderRig(t, discord.Faults{Webhooks: true}, "Time!")
	r.ahead.Store(int64(-20 * time.Minute)) // The reminder falls due at Discord's present time.
	r.askIn(general)
	chatter := func() {
		for range pageSize + 20 {
			r.Say(haru, general, "chatter")
		}
	}
	chatter()
	r.SetFaults(discord.Faults{Webhooks: true, LoseAnswers: 1})
	r.pingsAfter(20*time.Minute, general)
	chatter()
	testkit.Equal(t, len(r.pingsAfter(time.Minute, general)), 1)
	testkit.Contains(t, r.Command(aki, general, "reminders").Content, "You have no reminders")
}

func TestAMessageWithdrawnWhileTheBotWasAwayBringsNoReminder(t *testing.T) {
	r := newReminderRig(t, discord.Faults{}, "Time!")
	deleted := r.askIn(general)
	edited := r.askIn(discord.Games)
	r.Command(admin, general, "bye")
	r.Command(admin, discord.Games, "bye")
	r.stop()
	r.Delete(deleted)
	r.Edit(edited, "never mind")
	r.boot()
	r.ahead.Add(int64(time.Hour))
	testkit.Eventually(t, "the reminders to go", func() bool {
		r.pingsAfter(time.Second, general)
		return strings.Contains(r.Command(aki, general, "reminders").Content, "You have no reminders")
	})
	testkit.Equal(t, len(r.pingsAfter(0, general))+len(r.pingsAfter(0, discord.Games)), 0)
}

func TestAReminderComesOnceTheBotMayPostAgain(t *testing.T) {
	r := newReminderRig(t, discord.Faults{}, "Time!")
	r.askIn(general)
	r.SetFaults(discord.Faults{NoSending: true})
	testkit.Equal(t, len(r.pingsAfter(20*time.Minute, general)), 0)
	r.SetFaults(discord.Faults{})
	testkit.Contains(t, r.pingsAfter(time.Hour, general)[0].Content(), "⏰ 薬", "late")
}

func TestTheMenuOfRemindersCancelsOne(t *testing.T) {
	r := newReminderRig(t, discord.Faults{}, "Time!")
	r.askIn(general)
	menu := r.Command(aki, general, "reminders").Components[0].Components[0]
	testkit.Contains(t, r.Press(aki, general, menu, menu.Options[0].Value).Content, "Cancelled")
	testkit.Equal(t, len(r.pingsAfter(time.Hour, general)), 0)
}
