package localmodel

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"omen/internal/clip"
	"omen/internal/i18n"
)

var (
	textNotUnpacked = i18n.Text{EN: "unpack %s: %w", JA: "%s を展開できません：%w"}
	textDoesNotRun  = i18n.Text{EN: "llama-server does not run: %w\n%s", JA: "llama-server を実行できません：%w\n%s"}
	textNeedsGomp   = i18n.Text{
		EN: "A system library is missing: install libgomp1 (Debian, Ubuntu) or libgomp (Fedora)",
		JA: "システムのライブラリが足りません。libgomp1（Debian、Ubuntu）か libgomp（Fedora）をインストールしてください",
	}
	textNeedsLibrary = i18n.Text{
		EN: "A system library is missing: install the package that has it",
		JA: "システムのライブラリが足りません。それを含むパッケージをインストールしてください",
	}
	textOldGlibc = i18n.Text{
		EN: "This system's C library is too old for it: use the Docker image, or name another llama-server in OMEN_LLAMA_SERVER",
		JA: "このシステムの C ライブラリが古すぎます。Docker イメージを使うか、OMEN_LLAMA_SERVER に別の llama-server を指定してください",
	}
	textNeedsGlibc = i18n.Text{
		EN: "It needs glibc, which Alpine and scratch images lack: use the Docker image, or name another llama-server in OMEN_LLAMA_SERVER",
		JA: "glibc が必要ですが、Alpine や scratch のイメージには入っていません。Omen の Docker イメージを使うか、OMEN_LLAMA_SERVER に別の llama-server を指定してください",
	}
	textNeedsVisualC = i18n.Text{
		EN: "It may need Microsoft's Visual C++ Redistributable",
		JA: "Microsoft Visual C++ 再頒布可能パッケージが必要かもしれません",
	}
	textNameAnother = i18n.Text{
		EN: "Name a llama-server that runs here in OMEN_LLAMA_SERVER",
		JA: "このマシンで動く llama-server を、OMEN_LLAMA_SERVER に指定してください",
	}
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
		return i18n.Errorf(textNotUnpacked, archive.name, err)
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
	details := remedyFor(path, printed, err)
	if printed != "" {
		details = i18n.Join([]i18n.Text{i18n.Same(printed), details}, "\n")
	}
	return i18n.Errorf(textDoesNotRun, err, details)
}

// remedyFor says what to do about a program that failed with err, after printing output.
func remedyFor(path, output string, err error) i18n.Text {
	switch {
	case strings.Contains(output, "libgomp"):
		return textNeedsGomp
	case strings.Contains(output, "loading shared libraries"):
		return textNeedsLibrary
	case strings.Contains(output, "GLIBC"):
		return textOldGlibc
	case errors.Is(err, os.ErrNotExist) && exists(path):
		// The program exists, so the missing file is its dynamic loader.
		return textNeedsGlibc
	case runtime.GOOS == "windows" && exists(path):
		return textNeedsVisualC
	}
	return textNameAnother
}
