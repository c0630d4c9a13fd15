package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"omen/internal/fakediscord"
	"omen/internal/testkit"
)

// serveMirror serves a real llama-server and model where the pinned ones would be,
// and returns the program built with their hashes.
func serveMirror(in *install, engineDir, model string) (program string) {
	dir := in.TempDir()
	archive := filepath.Join(dir, "engine.tar.gz")
	output, err := exec.Command("tar", "-czf", archive, "-C", engineDir, "--transform", "s|^\\.|llama-b10621|S", ".").CombinedOutput()
	if err != nil {
		in.Fatalf("pack llama-server: %v\n%s", err, output)
	}
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".gguf") {
			http.ServeFile(w, r, model)
		} else {
			http.ServeFile(w, r, archive)
		}
	}))
	in.Cleanup(mirror.Close)
	in.set("HF_ENDPOINT="+mirror.URL, "OMEN_LLAMA_URL="+mirror.URL)

	pin := func(path string) string {
		file, err := os.Open(path)
		testkit.Must(in.TB, err)
		defer file.Close()
		hash := sha256.New()
		size, err := io.Copy(hash, file)
		testkit.Must(in.TB, err)
		return fmt.Sprintf("%x:%d", hash.Sum(nil), size)
	}
	program = filepath.Join(dir, "omen")
	pins := fmt.Sprintf("-X omen/internal/localmodel.linkedPins=engine=%s,model=%s", pin(archive), pin(model))
	if output, err := exec.Command("go", "build", "-ldflags", pins, "-o", program, ".").CombinedOutput(); err != nil {
		in.Fatalf("build the program: %v\n%s", err, output)
	}
	return program
}

// setUpOnTerminal answers set-up's questions as an owner would, and leaves the bot running.
func setUpOnTerminal(in *install) process {
	bot := process{in.command(), &testkit.Log{}}
	terminal, err := pty.StartWithSize(bot.Cmd, &pty.Winsize{Rows: 40, Cols: 120})
	testkit.Must(in.TB, err)
	in.Cleanup(func() {
		bot.kill()
		terminal.Close()
		if in.Failed() {
			in.Log(bot.log)
		}
	})
	go io.Copy(bot.log, terminal)
	answer := func(question, prompt string, reply func() string) {
		testkit.Eventually(in.TB, question, func() bool {
			_, after, asked := strings.Cut(bot.log.String(), question)
			return asked && strings.Contains(after, prompt)
		})
		fmt.Fprint(terminal, reply()+"\r")
	}
	byDefault := func() string { return "" }
	answer("Which server", "Number", func() string {
		return regexp.MustCompile(`(\d+)\) Gemma 4 E2B, built in`).FindStringSubmatch(bot.log.String())[1]
	})
	answer("Download it now?", "Number", byDefault)
	answer("recall by meaning too", "Number", byDefault)
	answer("Where do you want to talk?", "Number", byDefault)
	answer("Reset Token", "Token (hidden", func() string { return fakediscord.Token })
	in.discord.AwaitReady()
	testkit.Contains(in.TB, bot.log.String(), "Apache-2.0", "GB of memory", "####")
	return bot
}

// visit is one member's conversation, written down as the channel shows it.
type visit struct {
	*install
	member     fakediscord.Person
	channel    string
	metrics    string
	transcript *strings.Builder
}

func (v visit) isBusy() bool {
	resp, err := http.Get("http://" + v.metrics + "/metrics")
	testkit.Must(v.TB, err)
	defer resp.Body.Close()
	metrics, _ := io.ReadAll(resp.Body)
	return !strings.Contains(string(metrics), "\nomen_busy_channels 0\n")
}

// say checks that the reply has each of the notes, and no note if none is given.
func (v visit) say(text string, notes ...string) (words string) {
	v.Helper()
	before := len(v.discord.Posts(v.channel))
	v.discord.Say(v.member, v.channel, fakediscord.Mention+text)
	testkit.Eventually(v.TB, "a reply", func() bool {
		time.Sleep(200 * time.Millisecond) // The model needs the processor more.
		return len(v.discord.Posts(v.channel)) > before && !v.isBusy()
	})
	fmt.Fprintf(v.transcript, "\n%s: %s\n", v.member.Nick, text)
	var shownNotes string
	for _, post := range v.discord.Posts(v.channel)[before:] {
		if post.Deleted {
			continue
		}
		fmt.Fprintf(v.transcript, "%s: %s\n", post.Speaker, post.Content())
		said, small, _ := strings.Cut(post.Content(), "-# ")
		expectCleanReply(v.TB, strings.TrimSpace(said))
		words += said
		shownNotes += small
	}
	for _, note := range notes {
		if !strings.Contains(shownNotes, note) {
			v.Errorf("%q did not bring about %s", text, note)
		}
	}
	if notes == nil && shownNotes != "" {
		v.Errorf("%q brought about %s", text, shownNotes)
	}
	return words
}

func (v visit) command(line string) fakediscord.Response {
	response := v.discord.Command(v.member, v.channel, line)
	fmt.Fprintf(v.transcript, "\n%s: /%s\n%s\n", v.member.Nick, line, response.Content)
	return response
}

type visitScript struct {
	member                                              fakediscord.Person
	channel                                             string
	greeting, fortune, janken, hand, switchAndDraw      string
	masaru, gift, weather, fact, goodbye, question, cat string
}

var visitScripts = []visitScript{
	{
		member: fakediscord.Haru, channel: fakediscord.Games,
		greeting: "こんばんは！", fortune: "今週の運勢をお願いします。", janken: "じゃんけんしようよ", hand: "チョキ！",
		switchAndDraw: "占い師さんに戻って、仕事運を見て", masaru: "マサルを呼んで", gift: "はい、味噌ラーメンどうぞ",
		weather: "明日の大阪は雨かな？", fact: "うちの猫はモナカっていう名前なんだ", goodbye: "そろそろ寝るね。おやすみ！",
		question: "うちの猫の名前、覚えてる？", cat: "モナカ",
	},
	{
		member: fakediscord.Aki, channel: fakediscord.General,
		greeting: "Good evening!", fortune: "Could you read my fortune for this week?", janken: "Let's play janken.", hand: "Scissors!",
		switchAndDraw: "Go back to the fortune teller and have her check my luck at work.", masaru: "Get me Masaru.", gift: "I brought you some miso ramen.",
		weather: "Will it rain in Osaka tomorrow?", fact: "By the way, my cat is called Biscuit.", goodbye: "I'm off to bed. Good night!",
		question: "Do you remember what my cat is called?", cat: "Biscuit",
	},
}

// TestLiveFromNothing starts the program in an empty folder. It writes the conversations
// to LIVE_TRANSCRIPT, if that is set.
func TestLiveFromNothing(t *testing.T) {
	model := liveSetting(t, "LIVE_GGUF")
	testkit.BePatient()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	metrics := listener.Addr().String()
	listener.Close()
	in := &install{TB: t, dir: t.TempDir(), discord: fakediscord.New(t)}
	in.set("DISCORD_API_URL="+in.discord.URL, "HOME="+t.TempDir(), "TERM=xterm", "OMEN_LISTEN="+metrics, "TZ=Asia/Tokyo")
	in.set("LLAMA_ARG_FLASH_ATTN=" + os.Getenv("LLAMA_ARG_FLASH_ATTN"))
	in.withWeb()
	in.program = serveMirror(in, liveSetting(t, "LIVE_ENGINE"), model)
	bot := setUpOnTerminal(in)

	var transcript strings.Builder
	defer func() { t.Log(&transcript) }()
	for _, script := range visitScripts {
		v := visit{in, script.member, script.channel, metrics, &transcript}
		transcript.WriteString("\n```text")
		v.say(script.greeting)
		v.say(script.fortune, "🔮")
		v.say(script.janken, "🎭")
		v.say(script.hand, "✌")
		v.say(script.switchAndDraw, "🎭", "🔮")
		v.say(script.masaru, "🎭")
		v.say(script.gift, "🎁")
		v.say(script.weather, "🎭", "85%")
		v.say(script.fact)
		v.say(script.goodbye, "👋")
		testkit.Eventually(t, "a summary", func() bool {
			time.Sleep(time.Second)
			return strings.Contains(in.discord.Command(v.member, v.channel, "memory").Content, time.Now().Format("2006-01"))
		})

		in.stop(bot)
		bot = in.start()
		transcript.WriteString("\n[Omen is stopped and started again.]\n")
		if reply := v.say(script.question); !strings.Contains(reply, script.cat) {
			t.Errorf("the cat was not recalled: %s", reply)
		}
		asked := v.command("forget scope:me")
		fmt.Fprintf(&transcript, "[%s confirms.]\n%s\n", v.member.Nick, in.discord.Press(v.member, v.channel, asked.Controls()[0]).Content)
		if reply := v.say(script.question); strings.Contains(reply, script.cat) {
			t.Errorf("the cat was not forgotten: %s", reply)
		}
		transcript.WriteString("```\n")
	}
	testkit.Contains(t, in.discord.Posts(fakediscord.Games)[0].Versions[0], "💤")
	if path := os.Getenv("LIVE_TRANSCRIPT"); path != "" && !t.Failed() {
		page, err := os.ReadFile(path)
		testkit.Must(t, err)
		introduction, _, _ := strings.Cut(string(page), "\n```")
		testkit.Must(t, os.WriteFile(path, []byte(introduction+transcript.String()), 0o644))
	}
}
