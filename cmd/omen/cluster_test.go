package main

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/pgtest"
	"omen/internal/testkit"
)

func (in *install) awaitShards(n int) {
	in.Helper()
	testkit.Eventually(in.TB, fmt.Sprint(n, " connected shards"), func() bool { return in.discord.Connected() == n })
}

func (in *install) awaitStandby(bot process) {
	in.Helper()
	testkit.Eventually(in.TB, "the standby", func() bool { return in.get(bot, "/healthz") == "200 standby\n" })
}

// awaitAll waits until each channel's newest post ends with the text.
func (in *install) awaitAll(channels []string, text string) {
	in.Helper()
	testkit.Eventually(in.TB, text+" in every channel", func() bool {
		all := in.discord.AllPosts()
		for _, channel := range channels {
			posts := all[channel]
			if len(posts) == 0 || !strings.HasSuffix(posts[len(posts)-1].Content(), text) {
				return false
			}
		}
		return true
	})
}

func (in *install) sayInAll(from fakediscord.Person, channels []string, text string) {
	for _, channel := range channels {
		in.discord.Say(from, channel, text)
	}
}

func TestOneProcessRunsTheRecommendedShardsAndPacesThem(t *testing.T) {
	in := newInstall(t)
	in.discord.SetFaults(fakediscord.Faults{Shards: 3, IdentifiesAtOnce: 2})
	channels := append(in.discord.AddServers(6, 1), fakediscord.DM)
	in.start()
	in.awaitShards(3)
	in.sayInAll(aki, channels, at+"hello")
	in.awaitAll(channels, "Heard: hello")
}

func TestAStandbyTakesOverFromAKilledOwner(t *testing.T) {
	in := newInstall(t)
	address := pgtest.New(t)
	in.discord.SetFaults(fakediscord.Faults{IdentifiesAtOnce: 4, Webhooks: true})
	channels := in.discord.AddServers(200, 1)
	in.set("OMEN_STORE="+address, "OMEN_KEY="+strings.Repeat("k", 43), "OMEN_DISCORD_RATE=off", "OMEN_CONCURRENCY=200", "OMEN_LISTEN=127.0.0.1:0")
	launch := func(shards string) process {
		in.set("OMEN_SHARDS=" + shards)
		return in.launch()
	}
	doomed := launch("0-1/4")
	launch("2-3/4")
	in.awaitShards(4)
	in.awaitStandby(launch("0-1/4"))
	in.sayInAll(fakediscord.Haru, channels, at+"合言葉は梅")
	in.awaitAll(channels, "Heard: 合言葉は梅")

	cut := make(chan struct{})
	in.model.Answer(fakemodel.Script(fakemodel.Answer{Text: "Heard: two", Hold: cut}))
	in.sayInAll(aki, channels, at+"two")
	testkit.Eventually(t, "every turn to be under way", func() bool { return len(in.model.Requests()) == 400 })
	killed := time.Now()
	doomed.kill()
	in.model.Answer(actor)
	close(cut)
	testkit.Eventually(t, "the standby to take up its half", func() bool { return len(in.model.Requests()) == 500 })
	in.awaitAll(channels, "Heard: two")
	t.Logf("all were answered %v after the kill", time.Since(killed))

	in.sayInAll(fakediscord.Haru, channels, "overheard 梅")
	in.sayInAll(aki, channels, at+"three")
	in.awaitAll(channels, "Heard: three")
	testkit.Contains(t, in.model.Latest().Text(), "合言葉は梅", "overheard 梅")
	confirm := in.discord.Command(fakediscord.Haru, fakediscord.DM, "forget scope:everywhere")
	testkit.Contains(t, in.discord.Press(fakediscord.Haru, fakediscord.DM, confirm.Controls()[0]).Content, "忘れました")
	asked := len(in.model.Requests())
	in.sayInAll(aki, channels, at+"four")
	in.awaitAll(channels, "Heard: four")
	for _, req := range in.model.Requests()[asked:] {
		testkit.Lacks(t, req.Text(), "梅")
	}
	for _, posts := range in.discord.AllPosts() {
		testkit.Equal(t, len(posts), 4)
	}
}

func TestADatabaseRestartIsRiddenOut(t *testing.T) {
	in := newInstall(t)
	address, restart := pgtest.NewRestartable(t)
	in.set("OMEN_STORE="+address, "OMEN_LISTEN=127.0.0.1:0")
	owner := in.start()
	in.awaitStandby(in.launch())
	in.model.Answer(fakemodel.Script(fakemodel.Answer{Text: "途中。", Hold: make(chan struct{})}))
	in.discord.Say(aki, general, at+"one")
	in.await(general, "途中。")
	in.model.Answer(actor)

	testkit.Must(t, exec.Command("sh", "-c", restart).Run())
	in.launch() // it has not seen the database go, and must wait for the owner all the same
	in.discord.Say(aki, general, at+"two")
	in.await(general, "Heard: two")
	testkit.Equal(t, in.contents(general), []string{"Heard: one", "Heard: two"})
	testkit.Contains(t, owner.log.String(), "lost a shard")
	testkit.Equal(t, in.discord.Identifies(), 1)
}

func TestCopyingBetweenAFileAndPostgres(t *testing.T) {
	address := strings.Replace(pgtest.New(t), "@", ":hidden@", 1)
	in := newInstall(t)
	in.set("OMEN_KEY=" + strings.Repeat("k", 43))
	in.expect(0, "第1\n/mode masaru\n第2\n", "chat")
	export := func() string { return in.expect(0, "", "memory", "export", "--channel", "terminal").stdout }
	before := export()
	got := in.expect(0, "", "store", "copy", "--to", address)
	testkit.Contains(t, got.stdout+got.stderr, "verified", "of messages")
	refused := in.expect(1, "", "store", "copy", "--to", address)
	testkit.Contains(t, refused.stderr, "not empty")

	in.set("OMEN_STORE=" + address)
	testkit.Equal(t, export(), before)
	testkit.Lacks(t, got.stdout+refused.stderr+in.expect(0, "", "check").stdout, "hidden")
	in.expect(0, "第3\n", "chat")
	before = export()
	in.expect(0, "", "store", "copy", "--to", "back.db")
	in.set("OMEN_STORE=back.db")
	testkit.Equal(t, export(), before)
}
