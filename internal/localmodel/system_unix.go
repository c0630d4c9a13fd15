//go:build unix

package localmodel

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"

	"omen/internal/i18n"
)

var textNoWatcher = i18n.Text{
	EN: "start the shell that watches over llama-server: %w",
	JA: "llama-server を見守るシェルを起動できません：%w",
}

// startTethered starts a program that cannot outlive Omen. Calling release ends
// the program sooner.
//
// The program shares a process group with a shell that waits on a pipe from Omen.
// However Omen ends, the system closes that pipe, and the shell kills the group.
// The group also keeps Ctrl-C from the program, which the last turns still need.
func startTethered(program *exec.Cmd) (release func(), err error) {
	watchdog := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0")
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	tether, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, i18n.Errorf(textNoWatcher, err)
	}
	release = func() {
		tether.Close()
		watchdog.Wait() // The shell kills itself with its group, so Wait always fails.
	}
	program.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: watchdog.Process.Pid}
	if err := program.Start(); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func freeSpace(dir string) (uint64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(dir, &disk)
	return uint64(disk.Bavail) * uint64(disk.Bsize), err
}
