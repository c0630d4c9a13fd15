package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"omen/internal/fakediscord"
	"omen/internal/fakellama"
	"omen/internal/fakemodel"
	"omen/internal/fakeweb"
	"omen/internal/testkit"
)

// binary is the built program, which these tests drive as an owner would.
var binary string

func TestMain(m *testing.M) {
	fakellama.RunIfAsked()
	dir, err := os.MkdirTemp("", "omen-test")
	if err == nil {
		binary = filepath.Join(dir, "omen.exe") // Windows needs the suffix, and others do not mind
		err = buildProgram(binary)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	flag.Set("test.parallel", "6") // most of these tests only wait
	m.Run()
}

// install is a folder from which the program runs, with its stand-ins.
type install struct {
	testing.TB
	dir     string
	program string // if not the usual one
	env     []string
	model   *fakemodel.Server
	discord *fakediscord.Server
	web     *fakeweb.Server
}

func newInstall(t *testing.T) *install {
	t.Parallel()
	return installFor(t)
}

func installFor(t testing.TB) *install {
	in := &install{TB: t, dir: t.TempDir(), model: fakemodel.New(t, actor), discord: fakediscord.New(t)}
	in.env = []string{"OPENAI_BASE_URL=" + in.model.URL, "DISCORD_API_URL=" + in.discord.URL, "DISCORD_TOKEN=" + fakediscord.Token, "OMEN_USER_RATE=off"}
	in.withWeb()
	return in
}

func (in *install) set(settings ...string) { in.env = append(in.env, settings...) }

func (in *install) write(name, text string) {
	testkit.Must(in.TB, os.WriteFile(filepath.Join(in.dir, name), []byte(text), 0o600))
}

func (in *install) command(args ...string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(in.program, binary), args...)
	cmd.Dir = in.dir
	cmd.Env = slices.Clone(in.env)
	failOnRace(in.TB, cmd)
	return cmd
}

type outcome struct {
	stdout, stderr string
	status         int
}

func (in *install) run(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	cmd := in.command(args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.Run()
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// expect runs the program and checks its exit status.
func (in *install) expect(status int, stdin string, args ...string) outcome {
	in.Helper()
	got := in.run(stdin, args...)
	if got.status != status {
		in.Fatalf("omen %v exited %d, want %d\n%s%s", args, got.status, status, got.stdout, got.stderr)
	}
	return got
}

// process is the bot as a process.
type process struct {
	*exec.Cmd
	log *testkit.Log
}

func (in *install) start() process {
	in.Helper()
	bot := in.launch()
	testkit.Eventually(in.TB, "the invite link", func() bool { return bot.log.Has("oauth2/authorize?client_id=" + fakediscord.BotID) })
	in.discord.AwaitReady()
	return bot
}

func (bot process) kill() {
	bot.Process.Kill()
	bot.Wait()
}

// launch does not wait for it to connect.
func (in *install) launch(args ...string) process {
	bot := process{in.command(args...), &testkit.Log{}}
	bot.Stderr = bot.log
	testkit.Must(in.TB, bot.Start())
	in.Cleanup(func() {
		bot.kill()
		if in.Failed() {
			in.Log(bot.log)
		}
	})
	return bot
}

func (in *install) stop(bot process) {
	in.Helper()
	if bot.Process.Signal(os.Interrupt) != nil {
		in.Skip("this system cannot interrupt a process")
	}
	testkit.Must(in.TB, bot.Wait())
}

// ask mentions the bot and waits for a reply to that message which has the text.
func (in *install) ask(from fakediscord.Person, channel, text, want string) string {
	in.Helper()
	id := in.discord.Say(from, channel, fakediscord.Mention+text)
	return in.discord.AwaitPost(channel, func(p fakediscord.Post) bool { return p.ReplyTo == id && strings.Contains(p.Content(), want) }).Content()
}

const gist = "Aki played janken and drew two fortunes."

var newestWords = regexp.MustCompile(`(?s)</note>\n.*: (.*)$`)

func isSummary(req fakemodel.Request) bool {
	return len(req.Tools) == 0 && req.Temperature != nil && *req.Temperature == 0
}

// actor plays a model that can use only the tools that it is offered.
func actor(req fakemodel.Request) fakemodel.Answer {
	if isSummary(req) {
		return fakemodel.Say(gist)
	}
	var words string
	for _, m := range req.Messages {
		if match := newestWords.FindStringSubmatch(m.Content); match != nil {
			words = match[1]
		}
	}
	if last := req.Last(); last.Role == "tool" && !strings.HasPrefix(last.Content, "You are now") {
		return fakemodel.Say("So: " + last.Content)
	}
	lucky := strings.Contains(words, "fortune") || strings.Contains(words, "占")
	switch {
	case lucky && req.Offers("fortune_telling"):
		return fakemodel.Use("fortune_telling", "")
	case lucky:
		return fakemodel.Use("change_chat_mode", `{"mode":"fortune_teller"}`)
	case strings.Contains(words, "janken") && !req.Offers("rock_paper_scissors"):
		return fakemodel.Use("change_chat_mode", `{"mode":"rock_paper_scissors_boy"}`)
	case words == "グー":
		return fakemodel.Use("rock_paper_scissors", `{"user_hand":"グー"}`)
	}
	return fakemodel.Say("Heard: " + words)
}

func (in *install) awaitSummary() {
	in.Helper()
	testkit.Eventually(in.TB, "the summary in a prompt", func() bool {
		in.ask(fakediscord.Aki, fakediscord.General, "anything new?", "Heard")
		return strings.Contains(in.model.Latest().System(), gist)
	})
}
