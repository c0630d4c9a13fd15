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
	"omen/internal/spelling"
	"omen/internal/terminal"
)

const usage = `Usage:
  omen                   run the Discord bot, after set-up if need be
  omen chat              talk to the characters in this terminal
      [--persona ID] [--channel ID] [--user NAME] [--trace]
  omen check [--offline] check the settings, personas, store, model and Discord
  omen eval [--mode MODE] [--json] [FILE]
                         score the model on acting, and find its tool mode
  omen personas [--json] list the personas
  omen personas import PATH [--id ID]
                         add a character card, or a folder of them
  omen life              live a character's days at once, to tune them
      [--persona ID] [--days N] [--seed N] [--rules]
  omen memory import --channel ID [--user NAME] FILE
                         load past messages, or a SillyTavern chat log
  omen memory search --channel ID [--budget CHARS] [--user NAME] [--json] [QUERY]
                         show what a message would recall
  omen memory export --channel ID [--format json|markdown]
                         print everything held for a channel, or a transcript
  omen store backup FILE write a copy of the store
  omen store copy --to STORE
                         move everything to another file, or to PostgreSQL
  omen --version

Settings come from the environment and from .env; .env.example lists them.
`

// usageError is a fault in the arguments or the settings. It ends the program with status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported ends the program with status 1 when the cause has been printed already.
var errReported = errors.New("reported")

var pressEnter = i18n.Text{EN: "Press Enter to close this window.", JA: "Enter キーを押すと、このウィンドウを閉じます。"}

func main() {
	doubleClicked := len(os.Args) == 1 && terminal.IsInteractive() && ownsWindow()
	status := reportError(run(os.Args[1:]))
	if status != 0 && doubleClicked {
		// The language is unknown, as reading the settings may be what failed.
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
		fmt.Print(usage)
		return 0
	case errors.Is(err, errReported):
		return 1
	}
	fmt.Fprintln(os.Stderr, "omen:", err)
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
		"chat":     chat,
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
		return usagef("a command is missing\n\n%s", usage)
	}
	name := args[0]
	if slices.Contains([]string{"-h", "-help", "--help"}, name) {
		return flag.ErrHelp
	}
	command, found := s[name]
	if !found {
		return usagef("unknown command %q; %s", name, spelling.Hint(name, slices.Sorted(maps.Keys(s))))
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
