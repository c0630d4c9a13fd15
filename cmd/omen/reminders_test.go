package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/pgtest"
	"omen/internal/testkit"
)

var reminderKills = flag.Int("reminders.kills", 4, "how often the bot is killed around a due time, on each store with and without webhooks")

var reminderAsk = regexp.MustCompile(`at (\S+) of (errand\d+x)`)

// reminderActor sets the reminder that the newest message asks for.
func reminderActor(req fakemodel.Request) fakemodel.Answer {
	asks := reminderAsk.FindAllStringSubmatch(req.Text(), -1)
	if !req.Offers("set_reminder") || req.Last().Role == "tool" {
		return fakemodel.Say("Very well.")
	}
	newest := asks[len(asks)-1]
	return fakemodel.Use("set_reminder", fmt.Sprintf(`{"when":%q,"text":%q}`, newest[1], newest[2]))
}

func newReminderInstall(t *testing.T) *install {
	in := newInstall(t)
	in.write("personas.yaml", `personas: {a: {name: Nagi, prompt: p, skills: [set_reminder]}}`)
	in.set("OMEN_DISCORD_RATE=off")
	in.model.Answer(reminderActor)
	return in
}

func askAt(due time.Time, number int) string {
	return fmt.Sprintf("remind me at %s of errand%dx", due.Format(time.RFC3339), number)
}

func TestKillsAroundTheDueTimeDeliverEachReminderOnce(t *testing.T) {
	for _, kind := range []string{"bbolt", "postgres"} {
		for n, webhooks := range []bool{true, false} {
			t.Run(fmt.Sprint(kind, "/webhooks ", webhooks), func(t *testing.T) {
				in := newReminderInstall(t)
				if kind == "postgres" {
					in.set("OMEN_STORE=" + pgtest.New(t))
				}
				in.discord.SetFaults(fakediscord.Faults{Webhooks: webhooks})
				killAroundReminders(in, rand.New(rand.NewPCG(*soakSeed, uint64(n))))
			})
		}
	}
}

// killAroundReminders has reminders fall due together in several channels, and kills the
// bot after a random number of their posts, or of their requests to the model.
func killAroundReminders(in *install, dice *rand.Rand) {
	channels := in.discord.AddServers(6, 1)
	bot := in.start()
	hasLeftNone := func() bool {
		return strings.Contains(in.discord.Command(fakediscord.Aki, fakediscord.General, "reminders").Content, "no reminders")
	}
	for round := range *reminderKills {
		due := time.Now().Add(3 * time.Second)
		for _, channel := range channels {
			in.discord.Say(fakediscord.Aki, channel, fakediscord.Mention+askAt(due, round))
		}
		for _, channel := range channels {
			in.discord.AwaitPost(channel, func(p fakediscord.Post) bool { return strings.Contains(p.Content(), fmt.Sprintf(": errand%dx", round)) })
		}
		fatal := round*len(channels) + dice.IntN(len(channels)+1)
		progress := in.pingCount
		if dice.IntN(4) == 0 {
			fatal = len(in.model.Requests()) + dice.IntN(len(channels))
			progress = func() int { return len(in.model.Requests()) }
		}
		for deadline := due.Add(5 * time.Second); progress() < fatal && time.Now().Before(deadline); {
			time.Sleep(100 * time.Microsecond) // A coarser poll would miss the gap between a post and its record.
		}
		bot.kill()
		in.discord.EndSessions()
		bot = in.start()
		testkit.Eventually(in.TB, "the reminders to be delivered", hasLeftNone)
	}
	for _, channel := range channels {
		var want, got []string
		for round := range *reminderKills {
			want = append(want, fmt.Sprintf("errand%dx", round))
		}
		for _, post := range in.discord.Posts(channel) {
			if post.Pinged == fakediscord.Aki.ID {
				got = append(got, regexp.MustCompile(`errand\d+x`).FindString(post.Content()))
			}
		}
		testkit.Equal(in.TB, got, want)
	}
}

func (in *install) pingCount() (count int) {
	for _, posts := range in.discord.AllPosts() {
		for _, post := range posts {
			if post.Pinged != "" {
				count++
			}
		}
	}
	return count
}

func TestTheTerminalListsCancelsAndBringsReminders(t *testing.T) {
	in := newReminderInstall(t)
	set := in.expect(0, askAt(time.Now().Add(time.Hour), 1)+"\n/reminders\n", "chat")
	testkit.Contains(t, set.stdout, "⏰ Reminder for")
	cancel := regexp.MustCompile(`/reminders cancel:\w+`).FindString(set.stderr)
	testkit.Contains(t, in.expect(0, cancel+"\n", "chat").stderr, "Cancelled", "no reminders")

	printed := in.expect(0, askAt(time.Now().Add(3*time.Second), 2)+"\n", "chat").stdout
	testkit.Eventually(t, "a later chat to bring the reminder", func() bool {
		printed += in.expect(0, "", "chat").stdout
		return strings.Contains(printed, "Very well.\n⏰ errand2x\n")
	})
	testkit.Equal(t, in.expect(0, "", "chat").stdout, "")
}
