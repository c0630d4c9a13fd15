package terminal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"omen/agent"
	"omen/internal/emoji"
	"omen/internal/markdown"
)

// Screen is the chat's audience. Replies go to standard output and everything
// else to standard error, so that a script can tell them apart.
type Screen struct {
	// interactive is set on a terminal, where replies stream.
	interactive bool
	failed      atomic.Bool
	// isPrompting is set while the person may be typing.
	isPrompting atomic.Bool

	// mu keeps a reminder out of the middle of a line.
	mu sync.Mutex
	// printed is the text so far of the reply under way.
	printed string
}

// NewScreen returns a screen on the process's standard output and standard error.
func NewScreen() *Screen { return &Screen{interactive: IsInteractive()} }

// ScriptFailed reports whether a turn failed with no person there to see it.
func (s *Screen) ScriptFailed() bool { return s.failed.Load() && !s.interactive }

// printAnswer prints what Omen itself says, such as the answer to a command.
func (s *Screen) printAnswer(text string) {
	fmt.Fprintln(os.Stderr, Printable(markdown.Plain(text)))
}

// PrintStatus prints a faint line about what is going on, below any reply under way.
func (s *Screen) PrintStatus(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.breakLine()
	fmt.Fprintln(os.Stderr, s.faint(Printable(text)))
}

// printNote prints a line where a reply's notes go.
func (s *Screen) printNote(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.breakLine()
	fmt.Println("  " + Printable(text))
}

// breakLine ends the line of any reply under way. The caller must hold mu.
func (s *Screen) breakLine() {
	if s.printed != "" {
		fmt.Println()
	}
}

func (s *Screen) faint(text string) string {
	if !s.interactive || os.Getenv("NO_COLOR") != "" {
		return text
	}
	return "\x1b[2m" + text + "\x1b[0m"
}

// extendReply prints the part of a reply's text that is not on the screen yet.
func (s *Screen) extendReply(text string) {
	rest, continues := strings.CutPrefix(text, s.printed)
	if !continues {
		// The model has started over, and printed text cannot be taken back.
		fmt.Println(s.faint(" ↻"))
	}
	fmt.Print(Printable(rest))
	s.printed = text
}

func (s *Screen) endReply(notes []string) {
	s.breakLine()
	s.printed = ""
	for _, note := range notes {
		fmt.Println(s.faint("  " + Printable(note)))
	}
}

// Open begins a reply.
func (s *Screen) Open(ctx context.Context, post agent.Post) agent.Reply {
	r := reply{screen: s, turnCtx: ctx, take: post.Take}
	if post.Speaker.InScene {
		r.label = post.Speaker.Name + ": "
	}
	return r
}

// Remove does nothing, as printed text cannot be taken back.
func (*Screen) Remove(context.Context, agent.Posted) error { return nil }

// React prints a reaction where a reply's notes go. A terminal has only Unicode emoji.
func (s *Screen) React(_ context.Context, _, reaction string) error {
	if _, isNamed := emoji.Name(reaction); isNamed {
		return errors.New("there is no such emoji here")
	}
	s.printNote("↳ " + reaction)
	return nil
}

// Unreact does nothing, as printed text cannot be taken back.
func (*Screen) Unreact(context.Context, string, string) error { return nil }

type reply struct {
	screen  *Screen
	turnCtx context.Context
	take    agent.TakeNumber
	// label says who of a scene's cast speaks.
	label string
}

func (r reply) labelled(text string) string {
	if text == "" {
		return ""
	}
	return r.label + text
}

func (r reply) Show(text string, doing []string) {
	if !r.screen.interactive {
		return
	}
	r.screen.mu.Lock()
	r.screen.extendReply(r.labelled(text))
	r.screen.mu.Unlock()
	for _, line := range doing {
		r.screen.PrintStatus(line)
	}
}

func (r reply) Close(text string, notes []string) error {
	r.screen.mu.Lock()
	defer r.screen.mu.Unlock()
	if text != "" {
		r.screen.extendReply(r.labelled(text))
	}
	r.screen.endReply(notes)
	if text != "" && r.take.Of > 1 {
		fmt.Fprintln(os.Stderr, r.screen.faint(fmt.Sprintf("  ◀ %d/%d ▶  /swipe", r.take.Number, r.take.Of)))
	}
	return nil
}

func (r reply) Fail(notice string, notes []string) {
	r.screen.mu.Lock()
	defer r.screen.mu.Unlock()
	r.screen.endReply(notes)
	if r.turnCtx.Err() != nil {
		return // A turn that was interrupted has not failed.
	}
	r.screen.failed.Store(true)
	r.screen.printAnswer(notice)
}
