package localmodel

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"omen/internal/clip"
)

// engineFolder holds the unpacked program, with its libraries.
const engineFolder = "llama-" + engineBuild

// versionTimeout allows for a first run on macOS, which compiles shaders.
const versionTimeout = 2 * time.Minute

func programName() string {
	if runtime.GOOS == "windows" {
		return "llama-server.exe"
	}
	return "llama-server"
}

// installEngine unpacks the archive beside its final place, and moves it there
// only once the program has been seen to run.
func installEngine(ctx context.Context, archive *download, progress Progress) error {
	if err := archive.fetch(ctx, progress); err != nil {
		return err
	}
	defer os.Remove(archive.path)
	dir := filepath.Dir(archive.path)
	staging := filepath.Join(dir, engineFolder+".part")
	defer os.RemoveAll(staging)
	if err := unpack(archive.path, staging); err != nil {
		return fmt.Errorf("unpack %s: %w", archive.name, err)
	}

	// The tarballs have one folder at the top, and the zip files have none.
	unpacked := staging
	if exists(filepath.Join(staging, engineFolder)) {
		unpacked = filepath.Join(staging, engineFolder)
	}
	if err := tryProgram(ctx, filepath.Join(unpacked, programName())); err != nil {
		return err
	}
	target := filepath.Join(dir, engineFolder)
	if err := os.RemoveAll(target); err != nil { // The folder may be there without its program.
		return err
	}
	return os.Rename(unpacked, target)
}

// tryProgram runs llama-server for its version, and explains a failure.
func tryProgram(ctx context.Context, path string) error {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	output, err := exec.CommandContext(ctx, path, "--version").CombinedOutput()
	if err == nil {
		return nil
	}
	printed := clip.To(strings.TrimSpace(string(output)), 500)
	details := strings.TrimSpace(printed + "\n" + remedyFor(path, printed, err))
	return fmt.Errorf("llama-server does not run: %w\n%s", err, details)
}

// remedyFor says what to do about a program that failed with err, after printing output.
func remedyFor(path, output string, err error) string {
	switch {
	case strings.Contains(output, "libgomp"):
		return "A system library is missing: install libgomp1 (Debian, Ubuntu) or libgomp (Fedora)"
	case strings.Contains(output, "loading shared libraries"):
		return "A system library is missing: install the package that has it"
	case strings.Contains(output, "GLIBC"):
		return "This system's C library is too old for it: use the Docker image, or name another llama-server in OMEN_LLAMA_SERVER"
	case errors.Is(err, os.ErrNotExist) && exists(path):
		// The program exists, so the missing file is its dynamic loader.
		return "It needs glibc, which Alpine and scratch images lack: use the Docker image, or name another llama-server in OMEN_LLAMA_SERVER"
	case runtime.GOOS == "windows" && exists(path):
		return "It may need Microsoft's Visual C++ Redistributable"
	}
	return "Name a llama-server that runs here in OMEN_LLAMA_SERVER"
}
