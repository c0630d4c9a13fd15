package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"omen/internal/testkit"
)

func TestAFullDiskHarmsOnlyItsTurns(t *testing.T) {
	in := newInstall(t)
	bot := in.start()
	in.ask(aki, general, "第1", "Heard")
	info, err := os.Stat(filepath.Join(in.dir, "omen.db"))
	testkit.Must(t, err)
	limit := func(bytes uint64) {
		testkit.Must(t, unix.Prlimit(bot.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	limit(uint64(info.Size()))
	for i := 0; !bot.log.Has("free some disk space"); i++ {
		in.ask(aki, general, fmt.Sprint(i, strings.Repeat("長", 600)), "")
		if i > 200 {
			t.Fatal("the store never filled up")
		}
	}
	limit(unix.RLIM_INFINITY)
	in.ask(aki, general, "第2", "Heard: 第2")
	in.stop(bot)
	testkit.Equal(t, len(in.storedTexts(general)), 2)
}
