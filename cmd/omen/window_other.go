//go:build !windows

package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// ownsWindow reports whether the terminal will close with this program: it does
// when a file manager starts it with no shell between, so that it leads the session.
func ownsWindow() bool {
	session, err := unix.Getsid(0)
	return err == nil && session == os.Getpid() && session != 1 // a container's first process has no window
}
