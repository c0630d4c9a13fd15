package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/peterh/liner"
	"golang.org/x/term"

	"omen/agent"
)

func onTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
}

func newEditor() *liner.State {
	editor := liner.NewLiner()
	editor.SetCtrlCAborts(true)
	return editor
}

func isYes(reply string) bool {
	return slices.Contains([]string{"y", "yes", "はい"}, strings.ToLower(narrow(strings.TrimSpace(reply))))
}

// printable keeps a model's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// screen is the terminal chat's audience. Replies go to standard output, and
// all else to standard error.
type screen struct {
	// live is set on a terminal, where replies stream.
	live   bool
	failed atomic.Bool
	// printed is what stands of the reply under way.
	printed string
}

var plainText = strings.NewReplacer("**", "", "`", "")

func (s *screen) answer(text string) { fmt.Fprintln(os.Stderr, printable(plainText.Replace(text))) }

func (s *screen) aside(text string) {
	if s.printed != "" {
		fmt.Println()
	}
	fmt.Fprintln(os.Stderr, s.faint(printable(text)))
}

func (s *screen) faint(text string) string {
	if !s.live || os.Getenv("NO_COLOR") != "" {
		return text
	}
	return "\x1b[2m" + text + "\x1b[0m"
}

func (s *screen) Open(ctx context.Context, _ agent.Post) agent.Reply { return screenReply{s, ctx} }

// Remove has nothing to do: what is printed stays printed.
func (*screen) Remove(context.Context, agent.Posted) error { return nil }

type screenReply struct {
	*screen
	ctx context.Context
}

func (r screenReply) Show(text string, doing []string) {
	if r.live {
		r.print(text)
		for _, line := range doing {
			r.aside(line)
		}
	}
}

func (r screenReply) print(text string) {
	rest, continues := strings.CutPrefix(text, r.printed)
	if !continues { // the model started over, and what is printed stays printed
		fmt.Println(r.faint(" ↻"))
	}
	fmt.Print(printable(rest))
	r.printed = text
}

func (r screenReply) Close(text string, notes []string) error {
	if text != "" {
		r.print(text)
	}
	r.end(notes)
	return nil
}

func (r screenReply) end(notes []string) {
	if r.printed != "" {
		fmt.Println()
	}
	r.printed = ""
	for _, note := range notes {
		fmt.Println(r.faint("  " + printable(note)))
	}
}

func (r screenReply) Fail(notice string, notes []string) {
	if r.end(notes); r.ctx.Err() == nil {
		r.failed.Store(true)
		r.answer(notice)
	}
}
