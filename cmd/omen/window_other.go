//go:build !windows

package main

// ownsWindow is false, as a terminal here stays open after a program fails.
func ownsWindow() bool { return false }
