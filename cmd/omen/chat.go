package main

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/peterh/liner"

	"omen/agent"
	"omen/internal/i18n"
	"omen/internal/spelling"
	"omen/internal/textfile"
	"omen/store"
)

var (
	chatGreeting = i18n.Text{EN: "/help lists the commands, and /exit leaves.", JA: "/help でコマンド一覧、/exit で終了します。"}
	chatExit     = i18n.Text{EN: "`/exit` End the conversation and leave", JA: "`/exit` 会話を終えて終了します"}
	chatSaving   = i18n.Text{EN: "Remembering this conversation… (Ctrl-C leaves that for next time)", JA: "会話を記憶しています…（Ctrl-C で次回に回せます）"}
)

// authorNamed gives someone who is known only by name a lasting id. The store
// does not encrypt ids, so it does not spell the name.
func authorNamed(name string) string {
	sum := sha256.Sum256([]byte(strings.ToLower(narrow(name))))
	return "name:" + hex.EncodeToString(sum[:8])
}

func ownName() string { return cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), "you") }

// session is one run of the terminal chat.
type session struct {
	agent  *agent.Agent
	caller agent.Caller
	screen *screen
	// editor is nil when input is piped.
	editor *liner.State
}

// terminal is the chat's venue. In a shared store it leaves all but its own
// channel to the running bot.
type terminal string

func (t terminal) Owns(server string) bool { return server == string(t) }

func (terminal) Locate(context.Context, store.Place) (agent.Place, agent.Audience, bool) {
	return agent.Place{}, nil, false
}

func chat(args []string) error {
	var personaID, channel, name string
	var trace bool
	if _, err := parseFlags(args, 0, func(flags *flag.FlagSet) {
		flags.StringVar(&personaID, "persona", "", "")
		flags.StringVar(&channel, "channel", "terminal", "")
		flags.StringVar(&name, "user", ownName(), "")
		flags.BoolVar(&trace, "trace", false, "")
	}); err != nil {
		return err
	}
	if channel == "" || name == "" {
		return usagef("--channel and --user cannot be empty")
	}
	a, err := prepare(slog.LevelInfo, false)
	if err != nil {
		return err
	}
	if set := a.personas.Current(); personaID != "" && set.Find(personaID) == nil {
		return usagef("unknown persona %q; %s", personaID, spelling.Hint(personaID, set.IDs()))
	}

	s := &session{
		screen: &screen{live: onTerminal()},
		caller: agent.Caller{
			Place: agent.Place{Place: store.Place{Channel: channel}, Lang: a.lang},
			User:  authorNamed(name), Name: name,
		},
	}
	s.caller.Audience = s.screen
	// Whoever has the terminal is the owner.
	a.access = agent.Access{}
	r, err := a.start(func(line string) {
		if trace {
			s.screen.aside("· " + line)
		}
	})
	if err != nil {
		return err
	}
	s.agent = r.Agent
	r.SetVenue(terminal(s.caller.ServerKey()))
	warming, stopWarming := context.WithCancel(context.Background())
	if s.screen.live { // A person takes a while to type. The first turn reports any fault.
		go r.Warm(warming, a.lang)
	}
	err = s.talk(personaID)
	stopWarming()
	err = errors.Join(err, r.stop())
	if err == nil && s.screen.failed.Load() && !s.screen.live {
		return errReported
	}
	return err
}

func (s *session) talk(personaID string) error {
	ctx, cancel := interruptible()
	defer cancel()
	if personaID != "" {
		s.agent.Do(ctx, s.caller, "mode", agent.Args{"persona": personaID})
		s.agent.Wait(ctx) // for any greeting
	}
	read := pipedLines(ctx, os.Stdin)
	if s.screen.live {
		s.editor = newEditor()
		read = s.edit
		s.screen.answer(s.agent.Do(ctx, s.caller, "mode", nil).Text + "\n" + chatGreeting.In(s.caller.Lang))
	}

	var err error
	for ctx.Err() == nil {
		var line string
		if line, err = read(); err != nil || commandIn(line) == "exit" {
			break
		}
		s.handle(ctx, line)
	}
	if s.editor != nil {
		s.editor.Close()
	}
	s.leave()
	if err == io.EOF || errors.Is(err, liner.ErrPromptAborted) {
		return nil
	}
	return err
}

func (s *session) edit() (string, error) {
	fmt.Println()
	line, err := s.editor.Prompt("> ")
	s.editor.AppendHistory(line)
	return strings.TrimSpace(line), err
}

// pipedLines reads on its own goroutine, so that a signal need not wait for a line.
func pipedLines(ctx context.Context, input io.Reader) func() (string, error) {
	scanner := bufio.NewScanner(input)
	scanner.Buffer(nil, 1<<20)
	return func() (string, error) {
		scanned := make(chan bool, 1)
		go func() { scanned <- scanner.Scan() }()
		select {
		case ok := <-scanned:
			if ok {
				line, err := textfile.Decode("the input", scanner.Bytes())
				return strings.TrimFunc(line, isSpace), err
			}
			if errors.Is(scanner.Err(), bufio.ErrTooLong) {
				return "", errors.New("a line of the input is longer than 1 MiB")
			}
			return "", cmp.Or(scanner.Err(), io.EOF)
		case <-ctx.Done():
			return "", io.EOF
		}
	}
}

func (s *session) handle(ctx context.Context, line string) {
	words := strings.Fields(line)
	switch {
	case len(words) == 0:
		return
	case commandIn(line) != "":
		s.command(ctx, commandIn(line), words[1:])
	default:
		s.agent.Hear(s.caller.Place, agent.Message{ID: rand.Text(), Author: s.caller.User, Name: s.caller.Name, Roles: []string{s.caller.Name}, Text: line}, s.screen)
	}
	if s.screen.live {
		s.agent.Wait(ctx)
	} else {
		s.agent.Settle(ctx) // a script gives no pause in which summaries could be written
	}
}

// leave ends the conversation as /bye does, and waits for its summary.
func (s *session) leave() {
	ctx, cancel := interruptible()
	defer cancel()
	s.agent.Interrupt(s.caller.Channel)
	s.agent.Wait(ctx)
	if ended := s.agent.Do(ctx, s.caller, "bye", nil).Public; ended && s.screen.live {
		s.screen.aside(chatSaving.In(s.caller.Lang))
	}
	s.agent.Settle(ctx)
}
