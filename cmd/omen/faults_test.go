package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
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
			bot, want := in.start(), []string{"Heard: one", "Heard: three"}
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
			in, dice := newInstall(t), rand.New(rand.NewPCG(1, 2))
			in.set("OMEN_DISCORD_RATE=off")
			in.discord.SetFaults(fakediscord.Faults{Webhooks: webhooks})
			channels := in.discord.AddServers(60, 1)
			in.model.Answer(fakemodel.Script(fakemodel.Answer{Text: "はい。おしまい", Pause: 3 * time.Millisecond}))
			for round := range slices.Chunk(channels, 6) {
				bot := in.start()
				for i, channel := range round {
					in.discord.Say(aki, channel, fmt.Sprint(at, "第", i))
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
	if output, err := exec.Command("go", "build", "-overlay", filepath.Join(in.dir, "overlay.json"), "-o", in.program, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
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

func TestAccess(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_ALLOW="+fakediscord.Guild+",<@"+aki.ID+">", "OMEN_DENY="+fakediscord.Games+"、42", "OMEN_DMS=off", "OMEN_USER_RATE=2/h")
	in.start()
	haru := fakediscord.Haru
	testkit.Contains(t, in.discord.Command(aki, general, "block user:"+haru.ID).Content, "Manage Messages")
	in.discord.Command(admin, general, "block user:"+haru.ID)
	in.discord.Say(haru, general, at+"blocked")
	in.discord.Say(aki, fakediscord.DM, "no DMs")
	in.discord.Say(aki, in.discord.NewThread(fakediscord.Games, fakediscord.PublicThread, true), at+"denied channel")
	in.discord.Say(aki, general, at+"denied role", fakediscord.Object{"member": fakediscord.Object{"roles": []string{"42"}}})
	in.ask(aki, general, "one", "Heard")
	in.ask(aki, general, "two", "Heard")
	in.ask(aki, general, "three", "too fast")
	testkit.Equal(t, len(in.model.Requests()), 2)
	testkit.Lacks(t, in.model.Latest().Text(), "blocked", "denied")

	testkit.Contains(t, in.discord.Command(haru, general, "mode").Content, "利用できません")
	testkit.Contains(t, in.discord.Command(haru, general, "memory").Content+in.discord.Command(aki, fakediscord.DM, "forget").Content, "まだ", "What should I forget?")
	in.discord.Command(admin, general, "unblock user:"+haru.ID)
	in.ask(haru, general, "もどった", "Heard")
}

func TestBudgetsCountBackgroundWorkAndSurviveARestart(t *testing.T) {
	in := newInstall(t)
	elsewhere := in.discord.AddServers(2, 1)
	testkit.Contains(t, in.expect(0, "", "check").stdout, "neither an allow list nor a budget")
	in.set("OMEN_SERVER_DAILY_TOKENS=5k", "OMEN_DAILY_TOKENS=10,000")
	testkit.Lacks(t, in.expect(0, "", "check").stdout, "neither")
	costly := fakemodel.Answer{Body: `{"choices":[{"message":{"content":"Costly."}}],"usage":{"prompt_tokens":4990,"completion_tokens":10,"cost":0.25}}`}
	in.model.Answer(fakemodel.Script(fakemodel.Say("cheap"), costly))
	bot := in.start()
	in.ask(aki, general, "one", "cheap")
	in.discord.Command(aki, general, "bye")
	testkit.Eventually(t, "the summary's cost", func() bool { return strings.Contains(in.discord.Command(aki, general, "usage").Content, "$0.2500") })
	testkit.Contains(t, in.discord.Command(aki, general, "usage").Content, "of 5,000", "of 10,000", "are estimated")
	bot.kill()

	in.start()
	in.ask(aki, general, "two", "budget")
	in.ask(aki, elsewhere[0], "three", "Costly")
	in.ask(fakediscord.Haru, elsewhere[1], "よっつめ", "トークンを使い切りました")
	testkit.Contains(t, in.discord.Press(aki, general, in.discord.Command(aki, general, "forget scope:me").Controls()[0]).Content, "forgotten")
}

func TestBackupsRestore(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_KEY=" + strings.Repeat("k", 43))
	in.expect(0, "第1\n", "chat")
	in.expect(0, "", "store", "backup", "copy.db")
	testkit.Contains(t, in.expect(1, "", "store", "backup", "copy.db").stderr, "there already")
	in.expect(0, "第2\n", "chat")

	folder := filepath.Join(in.dir, "backups")
	testkit.Must(t, os.Mkdir(folder, 0o700))
	for _, name := range strings.Fields("1 2 3 4 5 6 7 mine") {
		in.write("backups/omen-2001-01-0"+name+".db", "old")
	}
	in.set("OMEN_BACKUP_DIR=backups")
	bot := in.start()
	testkit.Eventually(t, "the oldest backup to go", func() bool { return !exists(filepath.Join(folder, "omen-2001-01-01.db")) })
	testkit.Contains(t, in.expect(1, "", "store", "backup", "other.db").stderr, "in use", "OMEN_BACKUP_DIR")
	in.stop(bot)
	kept, _ := filepath.Glob(filepath.Join(folder, "*"))
	testkit.Equal(t, len(kept), 8)
	for file, messages := range map[string]int{filepath.Join(in.dir, "copy.db"): 1, kept[7]: 2} {
		testkit.Must(t, os.Rename(file, filepath.Join(in.dir, "omen.db")))
		testkit.Equal(t, len(in.storedTexts("terminal")), messages)
	}
}

func TestVersion(t *testing.T) {
	if got := newInstall(t).expect(0, "", "--version").stdout; !regexp.MustCompile(`^omen \S+ \w+/\w+\n$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
}

func TestImportingCards(t *testing.T) {
	in := newInstall(t)
	testkit.Must(t, os.Mkdir(filepath.Join(in.dir, "cards"), 0o700))
	for _, name := range []string{"Seraphina.png", "Skynet_v2.png", "puro.png"} {
		in.write("cards/"+name, string(testkit.Shared(t, "cards/"+name)))
	}
	testkit.Contains(t, in.expect(1, "", "personas", "import", "cards/puro.png").stderr, "not a character card")
	testkit.Equal(t, exists(filepath.Join(in.dir, "personas.yaml")), false)
	testkit.Contains(t, in.expect(1, "", "personas", "import", "cards").stdout, "added seraphina", "4 pieces of lore", "added skynet")
	testkit.Contains(t, in.expect(0, "", "personas", "import", "cards/Seraphina.png").stdout, "updated seraphina")

	got := in.expect(0, "Tell me of Eldoria.\n", "chat", "--persona", "seraphina", "--user", "Aki")
	testkit.Contains(t, got.stdout, "You wake with a start", "Heard")
	testkit.Equal(t, got.stderr, "")
	testkit.Contains(t, in.model.Requests()[0].Last().Content, "Eldoria is here")
	testkit.Lacks(t, in.model.Requests()[0].Text(), "{{")
}
