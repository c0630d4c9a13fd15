// Omen is a self-hosted Discord bot for AI characters.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"omen/internal/i18n"
	"omen/internal/setup/settings"
	"omen/internal/spelling"
	"omen/internal/terminal"
)

var (
	textNoCommand      = i18n.Text{EN: "a command is missing\n\n%s", JA: "コマンドを指定してください\n\n%s"}
	textUnknownCommand = i18n.Text{EN: "unknown command %q; %s", JA: "%q というコマンドはありません。%s"}
)

// usageError is a fault in the arguments or the settings. It ends the program with status 2.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format i18n.Text, args ...any) error { return usageError{i18n.Errorf(format, args...)} }

// twoLines is the format of a fault and its remedy.
var twoLines = i18n.Same("%s\n%s")

// errReported ends the program with status 1 when the cause has been printed already.
var errReported = errors.New("reported")

var pressEnter = i18n.Text{EN: "Press Enter to close this window.", JA: "Enter キーを押すと、このウィンドウを閉じます。"}

func main() {
	doubleClicked := len(os.Args) == 1 && terminal.IsInteractive() && ownsWindow()
	status := reportError(run(os.Args[1:]))
	if status != 0 && doubleClicked {
		// Windows sets no locale variable, so the owner may read either language.
		fmt.Fprintln(os.Stderr, pressEnter.EN, pressEnter.JA)
		fmt.Scanln()
	}
	os.Exit(status)
}

// reportError prints what the error calls for, and returns the exit status.
func reportError(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage.In(settings.Language()))
		return 0
	case errors.Is(err, errReported):
		return 1
	}
	fmt.Fprintln(os.Stderr, "omen:", i18n.Describe(err).In(settings.Language()))
	if _, isUsage := errors.AsType[usageError](err); isUsage {
		return 2
	}
	return 1
}

func run(args []string) error {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return serve(args)
	}
	return subcommands{
		"setup":    setUpAgain,
		"chat":     chat,
		"studio":   serveStudioAlone,
		"check":    checkInstallation,
		"eval":     evaluate,
		"personas": listPersonas,
		"life":     liveDays,
		"memory":   subcommands{"import": importMemory, "search": searchMemory, "export": exportMemory}.run,
		"store":    subcommands{"backup": backUpStore, "copy": copyStore}.run,
		"version":  printVersion,
		"help":     func([]string) error { return flag.ErrHelp },
	}.run(args)
}

// subcommands maps names to functions, each of which gets the arguments after its name.
type subcommands map[string]func(args []string) error

func (s subcommands) run(args []string) error {
	if len(args) == 0 {
		return usagef(textNoCommand, usage)
	}
	name := args[0]
	if slices.Contains([]string{"-h", "-help", "--help"}, name) {
		return flag.ErrHelp
	}
	command, found := s[name]
	if !found {
		return usagef(textUnknownCommand, name, spelling.Suggest(name, slices.Sorted(maps.Keys(s))))
	}
	return command(args[1:])
}

// version is set by .ci/release. Any other build reports what Go knows of its commit.
var version string

func printVersion([]string) error {
	built := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		built = cmp.Or(info.Main.Version, built)
	}
	fmt.Printf("omen %s %s/%s\n", cmp.Or(version, built), runtime.GOOS, runtime.GOARCH)
	return nil
}
