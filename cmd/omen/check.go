package main

import (
	"os"

	"omen/internal/setup/check"
	"omen/internal/terminal"
)

func checkInstallation(args []string) error {
	flags := newFlags()
	offline := flags.Bool("offline", false, "")
	if _, err := parseFlags(flags, args, 0); err != nil {
		return err
	}
	ctx, cancel := terminal.Interruptible()
	defer cancel()
	if !check.Run(ctx, os.Stdout, *offline) {
		return errReported
	}
	return nil
}
