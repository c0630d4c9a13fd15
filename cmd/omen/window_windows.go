package main

import (
	"syscall"
	"unsafe"
)

// ownsWindow reports whether the console will close with this program, as it does
// after a double click. No shell shares the console then.
func ownsWindow() bool {
	getProcessList := syscall.NewLazyDLL("kernel32.dll").NewProc("GetConsoleProcessList")
	var processes [2]uint32
	count, _, _ := getProcessList.Call(uintptr(unsafe.Pointer(&processes[0])), uintptr(len(processes)))
	return count == 1
}
