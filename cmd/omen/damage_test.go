package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omen/internal/disk"
	"omen/internal/testkit"
)

func TestADamagedStoreIsNamedAndLeftAlone(t *testing.T) {
	in := newInstall(t)
	in.expect(0, "合言葉はplum\n", "chat")
	path := filepath.Join(in.dir, "omen.db")
	whole, err := os.ReadFile(path)
	testkit.Must(t, err)
	page := os.Getpagesize()
	zeroed := bytes.Clone(whole)
	clear(zeroed[2*page:])

	for cause, data := range map[string][]byte{"cut short": whole[:3*page], "is damaged: page": zeroed, "is empty": {}} {
		in.write("omen.db", string(data))
		testkit.Contains(t, in.expect(1, "", "check", "--offline").stdout, "FAIL  store", cause, "backup")
		for _, args := range [][]string{{"chat"}, {"store", "backup", "copy.db"}, nil} {
			got := in.expect(1, "", args...)
			testkit.Contains(t, got.stderr, "omen.db", cause, "backup")
			testkit.Lacks(t, got.stderr, "goroutine")
		}
		after, err := os.ReadFile(path)
		testkit.Must(t, err)
		testkit.Equal(t, bytes.Equal(after, data), true)
		testkit.Equal(t, disk.Exists(filepath.Join(in.dir, "copy.db")), false)
	}
}

func TestAnEmptyFileCanBeCopiedInto(t *testing.T) {
	in := newInstall(t)
	in.expect(0, "第1\n", "chat")
	in.write("copy.db", "")
	in.expect(0, "", "store", "copy", "--to", "copy.db")
}

func TestCheckGivesBothStepsToMakeABotPrivate(t *testing.T) {
	report := newInstall(t).run("", "check").stdout
	_, afterFirstStep, _ := strings.Cut(report, "Install Link to None")
	testkit.Contains(t, afterFirstStep, "Public Bot")
}
