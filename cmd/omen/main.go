// Omen is a self-hosted Discord bot for AI characters.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"omen/internal/i18n"
	"omen/internal/spelling"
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
  omen memory import --channel ID FILE
                         load past messages from JSON Lines
  omen memory search --channel ID [--budget CHARS] [--user NAME] [--json] [QUERY]
                         show what a message would recall
  omen memory export --channel ID
                         print everything held for a channel, as JSON
  omen store backup FILE write a copy of the store
  omen store copy --to STORE
                         move everything to another file, or to PostgreSQL
  omen --version

Settings come from the environment and from .env; .env.example lists them.
`

// usageError is a fault in what was typed or set, as against one in running.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported ends the program with status 1 when the cause has been told already.
var errReported = errors.New("reported")

var pressEnter = i18n.Text{EN: "Press Enter to close this window.", JA: "Enter キーを押すと、このウィンドウを閉じます。"}

func main() {
	clicked := len(os.Args) == 1 && onTerminal() && ownsWindow()
	status := exitStatus(run(os.Args[1:]))
	if status != 0 && clicked {
		fmt.Fprintln(os.Stderr, pressEnter.EN, pressEnter.JA) // the settings may be what failed
		fmt.Scanln()
	}
	os.Exit(status)
}

func exitStatus(err error) int {
	switch _, mistyped := errors.AsType[usageError](err); {
	case err == nil:
		return 0
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
		return 0
	case errors.Is(err, errReported):
		return 1
	case mistyped:
		fmt.Fprintln(os.Stderr, "omen:", err)
		return 2
	}
	fmt.Fprintln(os.Stderr, "omen:", err)
	return 1
}

// version is set by .ci/release. Any other build has what Go knows of its commit.
var version string

func printVersion([]string) error {
	built := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		built = cmp.Or(info.Main.Version, built)
	}
	fmt.Printf("omen %s %s/%s\n", cmp.Or(version, built), runtime.GOOS, runtime.GOARCH)
	return nil
}

type subcommands map[string]func(args []string) error

func run(args []string) error {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return serve(args)
	}
	return subcommands{
		"chat":     chat,
		"check":    check,
		"eval":     evaluate,
		"personas": listPersonas,
		"life":     liveDays,
		"memory":   subcommands{"import": importMemory, "search": searchMemory, "export": exportMemory}.run,
		"store":    subcommands{"backup": backUpStore, "copy": copyStore}.run,
		"version":  printVersion,
		"help":     func([]string) error { return flag.ErrHelp },
	}.run(args)
}

func (s subcommands) run(args []string) error {
	if len(args) == 0 {
		return usagef("a command is missing\n\n%s", usage)
	} else if slices.Contains([]string{"-h", "-help", "--help"}, args[0]) {
		return flag.ErrHelp
	}
	if command := s[args[0]]; command != nil {
		return command(args[1:])
	}
	return usagef("unknown command %q; %s", args[0], spelling.Hint(args[0], slices.Sorted(maps.Keys(s))))
}

// parseFlags returns up to most other arguments, which may stand among the flags.
func parseFlags(args []string, most int, define func(*flag.FlagSet)) (rest []string, err error) {
	flags := flag.NewFlagSet("omen", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	define(flags)
	for {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return nil, err
		} else if err != nil {
			return nil, usagef("%v\n\n%s", err, usage)
		}
		if flags.NArg() == 0 {
			return rest, nil
		}
		if rest, args = append(rest, flags.Arg(0)), flags.Args()[1:]; len(rest) > most {
			return nil, usagef("unexpected argument %q\n\n%s", flags.Arg(0), usage)
		}
	}
}
