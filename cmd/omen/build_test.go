package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"omen/internal/testkit"
)

// buildProgram builds Omen at path. The program has the race detector if the tests do.
func buildProgram(path string, flags ...string) error {
	args := []string{"build", "-o", path}
	if testkit.RaceEnabled {
		args = append(args, "-race")
		// The detector would stretch the training of the classifiers to half a minute in each
		// process. These two packages do that work, and a trained classifier is only read.
		args = append(args, "-gcflags=regexp=-race=false", "-gcflags=omen/agent/internal/classify=-race=false")
	}
	args = append(args, flags...)
	args = append(args, ".")
	if output, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("build the program: %w\n%s", err, output)
	}
	return nil
}

// failOnRace fails the test, at its end, if the command has reported a data race.
// The reports go to files, as a process that is killed has no exit status to show
// them, and few tests read standard error.
//
// Cleanups run in reverse, so a later cleanup that ends the process runs before this check.
func failOnRace(t testing.TB, cmd *exec.Cmd) {
	if !testkit.RaceEnabled {
		return
	}
	dir := t.TempDir()
	// The detector would otherwise wait a second at each exit.
	options := fmt.Sprintf(`GORACE=atexit_sleep_ms=0 log_path="%s"`, filepath.Join(dir, "race"))
	cmd.Env = append(cmd.Env, options)
	t.Cleanup(func() {
		reports, err := os.ReadDir(dir)
		testkit.Must(t, err)
		for _, file := range reports {
			report, err := os.ReadFile(filepath.Join(dir, file.Name()))
			testkit.Must(t, err)
			t.Errorf("omen %v reported a data race:\n%s", cmd.Args[1:], report)
		}
	})
}
