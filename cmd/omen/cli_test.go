package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestPipedChatKeepsRepliesAndTheRestApart(t *testing.T) {
	in := newInstall(t)
	got := in.expect(0, "\ufeffhello\r\n\n／Mode　ツン子\n/usr/bin とは？\n/nope\n/exit\nnever read\n", "chat", "--user", "春")
	testkit.Equal(t, got.stdout, "Heard: hello\nHeard: /usr/bin とは？\n")
	testkit.Contains(t, got.stderr, "Tsunko speaks here now", "no such command")
	testkit.Contains(t, in.model.Requests()[0].Text(), "春: hello")

	in.expect(0, "again\n/forget channel\nand again\n", "chat")
	requests := in.model.Requests()
	testkit.Contains(t, requests[3].System(), "Tsunko", gist)
	testkit.Lacks(t, requests[4].Text(), gist, ": again")
}

func TestChatSwipesContinuesAndEdits(t *testing.T) {
	in := newInstall(t)
	in.model.Answer(fakemodel.Script(fakemodel.Say("一。"), fakemodel.Say("二。"), fakemodel.Say("続き。"), fakemodel.Say("終。")))
	got := in.expect(0, "/channel style:story\nこんにちは\n/retry 短く\n/swipe\n/continue\n/edit 直した。\n/stop\n/help\n次\n", "chat")
	testkit.Contains(t, got.stdout, "一。\n二。\n一。\n一。続き。\n直した。\n  ✏️", "\n終。\n")
	testkit.Contains(t, got.stderr, "◀ 2/2 ▶", "◀ 1/2 ▶", "No reply is being written", "/edit Change the words")
	testkit.Contains(t, in.model.Requests()[3].Text(), "直した。")
}

func TestChatTracesSkillsAndTakesAPersona(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_LANG=ja")
	got := in.expect(0, "グー\n", "chat", "--persona", "rock_paper_scissors_boy", "--trace", "--channel", "games")
	testkit.Contains(t, got.stdout, "✊ あなた：グー")
	testkit.Contains(t, got.stderr, `rock_paper_scissors({"user_hand":"グー"})`)
	testkit.Contains(t, in.expect(2, "", "chat", "--persona", "tsunco").stderr, "tsunko の間違いではありませんか？")
}

func TestPipedChatFailsWhenTheModelDoes(t *testing.T) {
	in := newInstall(t)
	in.model.Answer(fakemodel.Script(fakemodel.Refuse(402, "no credit")))
	got := in.expect(1, "hello\n", "chat")
	testkit.Equal(t, got.stdout, "")
	testkit.Contains(t, got.stderr, "can't answer", "out of credit")
}

func TestPersonasAreListedResolved(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_MODEL=chosen")
	var listed []struct {
		ID, Model, Provider string
		Default             bool
		Skills              []string
	}
	testkit.Must(t, json.Unmarshal([]byte(in.expect(0, "", "personas", "--json").stdout), &listed))
	testkit.Equal(t, len(listed), 5)
	first := listed[1]
	testkit.Equal(t, []string{first.ID, first.Model, first.Provider}, []string{"fortune_teller", "chosen", "default"})
	testkit.Equal(t, first.Skills, []string{"fortune_telling", "set_reminder", "change_chat_mode", "end_conversation"})

	in.write("personas.yaml", "personas:\n  solo: {name: ソロ, prompt: p}\n")
	testkit.Contains(t, in.expect(0, "", "personas").stdout, "solo: ソロ (default)")
	in.set("OMEN_PERSONAS=absent.yaml")
	testkit.Contains(t, in.expect(2, "", "personas").stderr, "absent.yaml")
}

func TestCheckNamesEachFailure(t *testing.T) {
	in := newInstall(t)
	in.expect(0, "", "check", "--offline")
	testkit.Equal(t, len(in.model.Requests())+len(in.discord.Requests()), 0)
	if left, _ := os.ReadDir(in.dir); len(left) > 0 {
		t.Errorf("the check left %v", left)
	}

	in.write(".env", "# mine\nOMEN_MODLE=x\nROBOT_KEY=y\n")
	in.set("DISCORD_TOKEN=wrong", "OMEN_STORE="+filepath.Join("absent", "omen.db"))
	in.model.Answer(fakemodel.Script(fakemodel.Refuse(404, "model not found")))
	got := in.expect(1, "", "check").stdout
	testkit.Contains(t, got, ".env, line 2: OMEN_MODLE is not a setting; did you mean OMEN_MODEL?", "cannot be created", "model not found", "Reset Token")
	testkit.Equal(t, strings.Count(got, "FAIL"), 4)
}

func TestMistypedCommandsAndValues(t *testing.T) {
	in := newInstall(t)
	testkit.Contains(t, in.expect(2, "", "chta").stderr, "did you mean chat?")
	testkit.Contains(t, in.expect(2, "", "chat", "--nope").stderr, "Usage:")
	testkit.Contains(t, in.expect(0, "", "--help").stdout, "omen chat")
	in.write(".env", "OMEN_IDLE=30\nOMEN_TOOL_MODE=promt\nOMEN_RETENTION=6m\n")
	testkit.Contains(t, in.expect(2, "", "personas").stderr, `line 1: OMEN_IDLE is "30"`, "line 2", "did you mean prompt?", "minutes or months")
}

func TestVersion(t *testing.T) {
	if got := newInstall(t).expect(0, "", "--version").stdout; !regexp.MustCompile(`^omen \S+ \w+/\w+\n$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
}
