// Package terminal is the chat of `omen chat`, and the terminal handling that the
// other subcommands share with it.
package terminal

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"unicode"

	"github.com/peterh/liner"
	"golang.org/x/term"

	"omen/internal/setup/typed"
	"omen/internal/textfile"
)

// IsInteractive reports whether both standard input and standard output are a terminal.
func IsInteractive() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
}

// Interruptible returns a context that ends at Ctrl-C or SIGTERM.
func Interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}

// NewEditor returns a line editor whose prompts fail at Ctrl-C. Closing the editor
// restores the terminal.
func NewEditor() *liner.State {
	editor := liner.NewLiner()
	editor.SetCtrlCAborts(true)
	return editor
}

// Printable removes control characters, so that a model's text cannot steer the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// LineReader returns a function that reads the next line of input, trimmed. The
// function returns io.EOF at the end of the input, and as soon as ctx ends.
func LineReader(ctx context.Context, input io.Reader) func() (string, error) {
	scanner := bufio.NewScanner(input)
	scanner.Buffer(nil, 1<<20)
	return func() (string, error) {
		// A read cannot be cancelled, so it gets a goroutine that can be left behind.
		scanned := make(chan bool, 1)
		go func() { scanned <- scanner.Scan() }()
		select {
		case ok := <-scanned:
			if !ok {
				return "", scanError(scanner)
			}
			line, err := textfile.Decode("the input", scanner.Bytes())
			return typed.TrimSpace(line), err
		case <-ctx.Done():
			return "", io.EOF
		}
	}
}

func scanError(scanner *bufio.Scanner) error {
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return errors.New("a line of the input is longer than 1 MiB")
	}
	return cmp.Or(scanner.Err(), io.EOF)
}
