package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omen/internal/disk"
	"omen/internal/testkit"
)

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
	testkit.Eventually(t, "the oldest backup to go", func() bool { return !disk.Exists(filepath.Join(folder, "omen-2001-01-01.db")) })
	testkit.Contains(t, in.expect(1, "", "store", "backup", "other.db").stderr, "in use", "OMEN_BACKUP_DIR")
	in.stop(bot)
	kept, _ := filepath.Glob(filepath.Join(folder, "*"))
	testkit.Equal(t, len(kept), 8)
	for file, messages := range map[string]int{filepath.Join(in.dir, "copy.db"): 1, kept[7]: 2} {
		testkit.Must(t, os.Rename(file, filepath.Join(in.dir, "omen.db")))
		testkit.Equal(t, len(in.storedTexts("terminal")), messages)
	}
}
