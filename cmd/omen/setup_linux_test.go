package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/creack/pty"

	"omen/internal/testkit"
)

func TestSetUpRunsAgainOnATerminal(t *testing.T) {
	in := newInstall(t)
	const before = "OMEN_LANG=ja\nOMEN_DAILY_TOKENS=2m # 様子見\n"
	in.write(".env", before)
	in.write("omen.db", "") // Set-up makes a key only for a store that does not exist.
	in.set("TERM=xterm", "OMEN_MODEL_DIR=models")
	setUp := process{in.command("setup"), &testkit.Log{}}
	terminal, err := pty.StartWithSize(setUp.Cmd, &pty.Winsize{Rows: 40, Cols: 120})
	testkit.Must(t, err)
	defer terminal.Close()
	defer setUp.kill()
	go io.Copy(setUp.log, terminal)

	for _, step := range []struct{ prompt, answer string }{
		{"番号 [1]", ""},
		{"1日のトークン数 [2000000]", "50万"},
		{"空欄なら今のまま", ""},
		{"お絵かき：オフ", ""},
		{"意味でも思い出す", ""},
	} {
		testkit.Eventually(t, step.prompt, func() bool { return setUp.log.Has(step.prompt) })
		fmt.Fprint(terminal, step.answer+"\r")
	}
	testkit.Eventually(t, "the end of set-up", func() bool { return setUp.log.Has("セットアップは以上です") })
	testkit.Must(t, setUp.Wait())
	env, err := os.ReadFile(filepath.Join(in.dir, ".env"))
	testkit.Must(t, err)
	testkit.Equal(t, string(env), "OMEN_LANG=ja\nOMEN_DAILY_TOKENS=50万 # 様子見\n")
}
