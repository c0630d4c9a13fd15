package main

import (
	"syscall"
	"unsafe"
)

// ownsWindow reports whether the console will close with this program, as it does
// after a double click.
func ownsWindow() bool {
	var processes [2]uint32
	count, _, _ := syscall.NewLazyDLL("kernel32.dll").NewProc("GetConsoleProcessList").Call(uintptr(unsafe.Pointer(&processes[0])), uintptr(len(processes)))
	return count == 1
}
