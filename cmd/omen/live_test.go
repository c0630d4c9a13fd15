package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"omen"
	"omen/agent"
	"omen/internal/fakediscord"
	"omen/internal/testkit"
	"omen/store"
)

// The tests in the live_ files need a real model, which .ci/live starts. Each fails
// below its target.

// liveInstall returns an install whose model is a real one.
func liveInstall(t *testing.T) *install {
	address, model := testkit.Live(t)
	in := &install{TB: t, dir: t.TempDir(), discord: fakediscord.New(t)}
	in.set("OPENAI_BASE_URL="+address, "OMEN_MODEL="+model, "OMEN_USER_RATE=off")
	in.set("DISCORD_API_URL="+in.discord.URL, "DISCORD_TOKEN="+fakediscord.Token)
	in.withWeb()
	return in
}

// liveTalk holds a talk in the terminal, and returns the replies and the trace.
func (in *install) liveTalk(lang, persona string, lines []string) (replies []store.Message, trace string) {
	in.Helper()
	in.set("OMEN_LANG=" + lang)
	chat := in.command("chat", "--persona", persona, "--channel", persona+lang, "--user", "Aki", "--trace")
	var output testkit.Log
	chat.Stdout, chat.Stderr = &output, &output
	input, err := chat.StdinPipe()
	testkit.Must(in.TB, err)
	testkit.Must(in.TB, chat.Start())
	// The program is killed after the last reply, which spares the model a summary.
	fmt.Fprintln(input, strings.Join(lines, "\n")+"\n/help")
	testkit.Eventually(in.TB, "the talk to end", func() bool { return output.Has("/exit") })
	chat.Process.Kill()
	chat.Wait()

	var archive agent.Archive
	testkit.Must(in.TB, json.Unmarshal([]byte(in.expect(0, "", "memory", "export", "--channel", persona+lang).stdout), &archive))
	var talk strings.Builder
	for _, m := range archive.Messages {
		fmt.Fprintf(&talk, "%s: %s\n", m.Speaker, m.Shown())
		if m.IsReply() && m.Text != "" {
			replies = append(replies, m)
			expectCleanReply(in.TB, m.Text)
		}
	}
	in.Log("\n" + talk.String())
	return replies, output.String()
}

var markup = regexp.MustCompile(`⚠️|</?[a-z_|]+|"arguments"|(?m)^(?:Masaru|マサル|Tsunko|ツン子|Fortune Teller|占い師|Janken Boy|じゃんけん少年|Ayaka|綾香)[:：]`)

// expectCleanReply fails on tags, a name label or a sample line copied whole.
func expectCleanReply(t testing.TB, text string) {
	t.Helper()
	if found := markup.FindString(text); found != "" {
		t.Errorf("%q is in the reply: %s", found, text)
	}
	const shortestSample = 30
	if len(text) >= shortestSample && (strings.Contains(omen.Personas, `"`+text+`"`) || strings.Contains(omen.Personas, "ja: "+text)) {
		t.Errorf("the reply is a sample line: %s", text)
	}
}

func TestLiveActing(t *testing.T) {
	for file, target := range map[string]float64{"cases.jsonl": 92, "messy.jsonl": 88} {
		t.Run(file, func(t *testing.T) {
			in := liveInstall(t)
			in.write(file, string(testkit.Shared(t, "acting/"+file)))
			expectActing(in, target, file)
		})
	}
	t.Run("built in", func(t *testing.T) { expectActing(liveInstall(t), 85) })
	t.Run("follow-ups", func(t *testing.T) { expectActing(liveInstall(t), 80, testdata(t, "follow-ups.jsonl")) })
	t.Run("an owner's skills", func(t *testing.T) {
		in := liveInstall(t)
		in.set("OMEN_PERSONAS=" + testdata(t, "butler.yaml"))
		expectActing(in, 75, testdata(t, "butler.jsonl"))
	})
}

func testdata(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", name))
	testkit.Must(t, err)
	return path
}

func expectActing(in *install, target float64, file ...string) {
	var report agent.Evaluation
	output := in.expect(0, "", append([]string{"eval", "--mode", "auto", "--json"}, file...)...).stdout
	testkit.Must(in.TB, json.NewDecoder(bytes.NewBufferString(output)).Decode(&report))
	score := report.Scores[0]
	in.Logf("%s, %s mode: %d of %d; by language %v; misses %v", report.Model, score.Mode, score.Right, score.Total, score.Languages, score.Misses)
	if score.Percent() < target || score.EndedByMistake > 0 {
		in.Errorf("%.0f%% are right, and %d talks ended by mistake; want %.0f%%, and none", score.Percent(), score.EndedByMistake, target)
	}
	// In a smaller set, two cases would make the whole gap.
	const enoughToCompare, widestGap = 60, 8
	gap := score.Languages["en"].Percent() - score.Languages["ja"].Percent()
	if score.Total >= enoughToCompare && max(gap, -gap) > widestGap {
		in.Errorf("the languages are %.0f points apart", gap)
	}
}

func TestLiveMemory(t *testing.T) {
	var report agent.Evaluation
	histories := cmp.Or(os.Getenv("LIVE_HISTORIES"), testdata(t, "histories.jsonl"))
	testkit.Must(t, json.Unmarshal([]byte(liveInstall(t).expect(0, "", "eval", "--memory", "--json", histories).stdout), &report))
	score := report.Memory
	t.Log("\n" + strings.Join(score.Facts, "\n"))
	for _, reply := range score.Replies {
		t.Logf("%s → %s [%s]", reply.Ask, reply.Reply, cmp.Or(reply.Fault, "right"))
	}
	t.Logf("told %v; changed %v; never told %v", score.Told, score.Changed, score.NeverTold)
	if min(score.Told.Percent(), score.Changed.Percent(), score.NeverTold.Percent()) < 90 {
		t.Error("want 90% of each")
	}
}

func TestLiveChoices(t *testing.T) {
	timeline := liveInstall(t).expect(0, "", "life", "--persona", "masaru", "--days", "4", "--seed", "2").stdout
	t.Log(timeline)
	testkit.Lacks(t, timeline, "of which 0 were valid")
}

// liveSetting skips the test unless .ci/live has set the variable.
func liveSetting(t *testing.T, name string) string {
	value := os.Getenv(name)
	if value == "" {
		t.Skipf("needs %s; .ci/live sets it", name)
	}
	return value
}
