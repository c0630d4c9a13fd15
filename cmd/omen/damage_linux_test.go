package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"omen/internal/testkit"
)

// runUnprivileged returns all that the program prints. Permissions do not bind root,
// so under root the program runs as nobody.
func (in *install) runUnprivileged(stdin string, args ...string) string {
	cmd := in.command(args...)
	cmd.Stdin = strings.NewReader(stdin)
	if os.Geteuid() == 0 {
		const nobody = 65534
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		testkit.Must(in.TB, errors.Join(os.Chmod(filepath.Dir(binary), 0o755), os.Chmod(filepath.Dir(in.dir), 0o755)))
	}
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		in.Skipf("cannot run the program as another user: %v", err)
	}
	return string(output)
}

func TestAReadOnlyFolderIsNamed(t *testing.T) {
	in := newInstall(t)
	in.expect(0, "第1\n", "chat")
	path := filepath.Join(in.dir, "omen.db")
	testkit.Must(t, errors.Join(os.Chmod(path, 0o666), os.Chmod(in.dir, 0o555)))
	defer os.Chmod(in.dir, 0o700)
	testkit.Contains(t, in.runUnprivileged("", "check", "--offline"), "FAIL  store", "folder", "is not writable")
	testkit.Contains(t, in.runUnprivileged("第2\n", "chat"), "folder", "is not writable", "Heard: 第2")

	testkit.Must(t, os.Chmod(path, 0o444))
	testkit.Contains(t, in.runUnprivileged("", "chat"), "omen.db cannot be written", "OMEN_STORE")
	in.set("OMEN_STORE=new.db")
	testkit.Contains(t, in.runUnprivileged("", "chat"), "new.db cannot be written", "folder")
}
