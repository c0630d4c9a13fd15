package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

const at = fakediscord.Mention

func (in *install) contents(channel string) (all []string) {
	for _, post := range in.discord.Posts(channel) {
		all = append(all, post.Content())
	}
	return all
}

func (in *install) await(channel, content string) fakediscord.Post {
	in.Helper()
	return in.discord.AwaitPost(channel, func(p fakediscord.Post) bool { return strings.HasSuffix(p.Content(), content) })
}

func TestAHalfStreamedReplyIsFinishedInPlace(t *testing.T) {
	for name, signal := range map[string]os.Signal{"kill": os.Kill, "kill with webhooks": os.Kill, "term": syscall.SIGTERM} {
		t.Run(name, func(t *testing.T) {
			in := newInstall(t)
			in.discord.SetFaults(fakediscord.Faults{Webhooks: strings.Contains(name, "webhooks")})
			in.model.Answer(fakemodel.Script(fakemodel.Answer{Text: "途中。", Hold: make(chan struct{})}))
			bot := in.start()
			in.discord.Say(aki, general, at+"one")
			half := in.await(general, "途中。")
			if signal != os.Kill { // a stop parks what waits, however soon it comes
				in.discord.Say(aki, general, at+"two")
				in.discord.Say(aki, fakediscord.Games, at+"this one has been read, so the last has too")
				in.await(fakediscord.Games, "途中。")
			}
			if bot.Process.Signal(signal) != nil {
				t.Skip("this system cannot signal a process")
			}
			err := bot.Wait()
			testkit.Equal(t, err == nil && !bot.log.Has("too long"), signal != os.Kill)

			in.model.Answer(actor)
			bot = in.start()
			want := []string{"Heard: one", "Heard: three"}
			testkit.Equal(t, in.await(general, "Heard: one").ID, half.ID)
			if signal != os.Kill {
				want = slices.Insert(want, 1, in.await(general, "Heard: two").Content())
			}
			in.stop(bot)
			in.start()
			in.discord.Say(aki, general, at+"three")
			in.await(general, "Heard: three")
			testkit.Equal(t, in.contents(general), want)
		})
	}
}

func TestACallThatHadStartedIsNotRunAgain(t *testing.T) {
	in := newInstall(t)
	var calls atomic.Int32
	robot := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	t.Cleanup(robot.Close)
	in.write("personas.yaml", "personas: {a: {name: A, prompt: p, skills: [walk]}}\nskills: {walk: {description: d, http: {url: '"+robot.URL+"'}, allow: [everyone]}}")
	in.model.Answer(fakemodel.Script(fakemodel.Use("walk", "{}"), fakemodel.Use("walk", "{}"), fakemodel.Say("done")))
	bot := in.start()
	in.discord.Say(aki, general, at+"walk")
	testkit.Eventually(t, "the call", func() bool { return calls.Load() == 1 })
	bot.kill()
	in.start()
	in.await(general, "done")
	testkit.Contains(t, in.model.Latest().Last().Content, "cut short")
	testkit.Equal(t, calls.Load(), 1)
}

// storedTexts returns the members' messages that a stopped bot holds for a channel.
func (in *install) storedTexts(channel string) []string {
	return regexp.MustCompile(`"text": "第\d+`).FindAllString(in.expect(0, "", "memory", "export", "--channel", channel).stdout, -1)
}

func TestKillsAtAnyMomentLoseAndDoubleNothing(t *testing.T) {
	for _, webhooks := range []bool{false, true} {
		t.Run(fmt.Sprint("webhooks ", webhooks), func(t *testing.T) {
			in := newInstall(t)
			dice := rand.New(rand.NewPCG(1, 2))
			in.set("OMEN_DISCORD_RATE=off")
			in.discord.SetFaults(fakediscord.Faults{Webhooks: webhooks})
			channels := in.discord.AddServers(60, 1)
			in.model.Answer(fakemodel.Script(fakemodel.Answer{Text: "はい。おしまい", Pause: 3 * time.Millisecond}))
			for round := range slices.Chunk(channels, 6) {
				bot := in.start()
				for i, channel := range round {
					in.discord.Say(aki, channel, at+"第"+channel)
					if i == 0 { // However slow the machine, the kill then finds at least one turn begun.
						testkit.Eventually(t, "the first turn", func() bool {
							return slices.ContainsFunc(in.model.Requests(), func(req fakemodel.Request) bool { return strings.Contains(req.Text(), "第"+channel) })
						})
					}
					// The pause waits for nothing. It makes the kill find each turn at a different stage.
					time.Sleep(time.Duration(dice.IntN(12)) * time.Millisecond)
				}
				bot.kill()
			}
			bot := in.start()
			in.discord.Say(aki, general, at+"last")
			in.await(general, "おしまい")
			in.stop(bot)
			stored := 0
			for _, channel := range channels {
				n := len(in.storedTexts(channel))
				testkit.Equal(t, in.contents(channel), slices.Repeat([]string{"はい。おしまい"}, n))
				stored += n
			}
			testkit.Equal(t, stored > 0, true)
		})
	}
}

var listening = regexp.MustCompile(`/metrics" address=(\S+)`)

func (in *install) get(bot process, path string) string {
	in.Helper()
	testkit.Eventually(in.TB, "the listener", func() bool { return listening.MatchString(bot.log.String()) })
	resp, err := http.Get("http://" + listening.FindStringSubmatch(bot.log.String())[1] + path)
	testkit.Must(in.TB, err)
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	return fmt.Sprint(resp.StatusCode, " ", string(body))
}

func TestTheBotIsNeverOnlineButDeaf(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_LISTEN=127.0.0.1:0")
	in.discord.SetFaults(fakediscord.Faults{Heartbeat: 200 * time.Millisecond})
	bot := in.start()
	health := func(want string) {
		testkit.Eventually(t, "health "+want, func() bool { return strings.HasPrefix(in.get(bot, "/healthz"), want) })
	}
	health("200 ok")
	in.discord.Dispatch("MESSAGE_CREATE", fakediscord.Object{"id": []int{1}, "content": "undecodable"})
	first := in.discord.Say(aki, general, at+"one")
	in.await(general, "Heard: one")

	in.discord.Drop()
	in.discord.Replay(first)
	in.discord.Say(aki, general, at+"two")
	health("503 the gateway is down")
	in.await(general, "Heard: two")

	in.discord.SetFaults(fakediscord.Faults{Silent: true})
	health("503")
	health("200 ok")
	in.ask(aki, general, "three", "Heard: three")
	testkit.Equal(t, in.contents(general), []string{"Heard: one", "Heard: two", "Heard: three"})
	testkit.Contains(t, in.get(bot, "/metrics"), `omen_turns_total{outcome="answered"}`, "omen_model_requests_total 3", "omen_shards_connected 1")
	testkit.Lacks(t, bot.log.String(), "undecodable")
}

func TestAHungReconnectIsReplaced(t *testing.T) {
	in := newInstall(t)
	in.start()
	in.discord.SetFaults(fakediscord.Faults{ReconnectEarly: true})
	in.discord.Drop()
	testkit.Eventually(t, "a new session", func() bool { return in.discord.Identifies() == 2 })
	in.ask(aki, general, "back", "Heard")
}

func TestDiscordsFaultsHarmOnlyTheirTurn(t *testing.T) {
	in := newInstall(t)
	bot := in.start()
	for remedy, faults := range map[string]fakediscord.Faults{"give the bot View Channel": {NoSending: true}, "Discord is failing": {Down: true}} {
		in.discord.SetFaults(faults)
		in.discord.Say(aki, general, at+"lost")
		testkit.Eventually(t, remedy, func() bool { return bot.log.Has(remedy) })
	}
	in.discord.SetFaults(fakediscord.Faults{})

	in.model.Answer(fakemodel.Script(fakemodel.Answer{Text: "Half.\n", Hold: make(chan struct{})}))
	deleted := in.discord.Say(aki, general, at+"soon deleted")
	in.discord.Say(aki, fakediscord.Games, at+"in a channel soon deleted")
	in.await(general, "Half.")
	in.await(fakediscord.Games, "Half.")
	in.model.Answer(actor)
	in.discord.Delete(deleted)
	in.discord.Vanish(fakediscord.Games)
	in.ask(aki, general, "still here?", "Heard")
	testkit.Equal(t, in.contents(general), []string{"Heard: still here?"})
}

// The program is built again with one more skill, which has a bug.
func TestAPanicHarmsOnlyItsTurn(t *testing.T) {
	in := newInstall(t)
	in.write("buggy.go", `package skill; func init() { builtIn["buggy"] = func(Scene) Skill { panic("a bug") } }`)
	in.write("overlay.json", fmt.Sprintf(`{"Replace": {"../../agent/skill/buggy.go": %q}}`, filepath.Join(in.dir, "buggy.go")))
	in.program = filepath.Join(in.dir, "buggy.exe")
	testkit.Must(t, buildProgram(in.program, "-overlay", filepath.Join(in.dir, "overlay.json")))
	in.write("personas.yaml", "personas: {nagi: {name: Nagi, prompt: p}, imp: {name: Imp, prompt: p, skills: [buggy]}}")
	bot := in.start()
	in.ask(aki, general, "Imp、ひみつの話", "お返事できません")
	in.ask(aki, general, "and you?", "Heard: and you?")
	in.stop(bot)
	testkit.Contains(t, bot.log.String(), "please report it", "buggy.go")
	testkit.Lacks(t, bot.log.String(), "ひみつ")

	in.start() // the turn is over, so the bug is not met again
	in.ask(aki, general, "again", "Heard: again")
	testkit.Equal(t, len(in.contents(general)), 3)
}
