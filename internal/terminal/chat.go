package terminal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/peterh/liner"

	"omen/agent"
	"omen/internal/i18n"
	"omen/store"
)

const promptText = "> "

var (
	textGreeting = i18n.Text{EN: "/help lists the commands, and /exit leaves.", JA: "/help でコマンド一覧、/exit で終了します。"}
	textSaving   = i18n.Text{EN: "Remembering this conversation… (Ctrl-C leaves that for next time)", JA: "会話を記憶しています…（Ctrl-C で次回に回せます）"}
)

// Chat is one person's talk with the characters, typed at a terminal or piped in by a script.
type Chat struct {
	agent  *agent.Agent
	caller agent.Caller
	screen *Screen
	// editor is nil when the input is piped.
	editor *liner.State
}

// NewChat returns a chat in the given channel, whose replies appear on the screen.
func NewChat(characters *agent.Agent, screen *Screen, channel, userName, lang string) *Chat {
	caller := agent.Caller{
		Place: agent.Place{Place: store.Place{Channel: channel}, Lang: lang},
		User:  AuthorID(userName),
		Name:  userName,
	}
	caller.Audience = screen
	return &Chat{agent: characters, caller: caller, screen: screen}
}

// venue claims only the chat's own channel. In a shared store, every other
// channel is left to the running bot.
type venue struct {
	serverKey string
	screen    *Screen
}

func (v venue) Owns(server string) bool { return server == v.serverKey }

// IsAgeRestricted lets every persona speak, as whoever has the terminal is the owner.
func (venue) IsAgeRestricted(store.Place) bool { return true }

func (venue) Locate(context.Context, store.Place) (agent.Place, agent.Audience, bool) {
	return agent.Place{}, nil, false
}

// Run chats until /exit, Ctrl-C or the end of the input, and then ends the
// conversation. An empty personaID keeps the channel's persona.
func (c *Chat) Run(personaID string) error {
	c.agent.SetVenue(venue{c.caller.ServerKey(), c.screen})
	warmCtx, stopWarming := context.WithCancel(context.Background())
	defer stopWarming()
	if c.screen.interactive {
		// The model can read its prompt while the person types. The first turn reports any fault.
		go c.agent.Warm(warmCtx, c.caller.Lang)
	}

	ctx, cancel := Interruptible()
	defer cancel()
	if personaID != "" {
		c.switchTo(ctx, personaID)
	}
	err := c.handleInput(ctx)
	c.endConversation()
	if err == io.EOF || errors.Is(err, liner.ErrPromptAborted) {
		return nil
	}
	return err
}

// switchTo does what /mode does, but prints the answer only if it is a refusal.
func (c *Chat) switchTo(ctx context.Context, personaID string) {
	answer := c.agent.Do(ctx, c.caller, "mode", agent.Args{"persona": personaID})
	// The answer is public only if the switch was made.
	if !answer.Public {
		c.screen.printAnswer(answer.Text)
	}
	c.agent.Wait(ctx) // The persona may have a greeting to post.
}

func (c *Chat) handleInput(ctx context.Context) error {
	readLine := LineReader(ctx, os.Stdin)
	if c.screen.interactive {
		c.editor = NewEditor()
		defer c.editor.Close()
		readLine = c.prompt
		currentPersona := c.agent.Do(ctx, c.caller, "mode", nil).Text
		c.screen.printAnswer(currentPersona + "\n" + textGreeting.In(c.caller.Lang))
	}
	for ctx.Err() == nil {
		line, err := readLine()
		if err != nil || commandName(line) == "exit" {
			return err
		}
		c.handleLine(ctx, line)
	}
	return nil
}

func (c *Chat) prompt() (string, error) {
	fmt.Println()
	c.screen.isPrompting.Store(true)
	defer c.screen.isPrompting.Store(false)
	line, err := c.editor.Prompt(promptText)
	c.editor.AppendHistory(line)
	return strings.TrimSpace(line), err
}

func (c *Chat) handleLine(ctx context.Context, line string) {
	words := strings.Fields(line)
	if len(words) == 0 {
		return
	}
	if name := commandName(line); name != "" {
		c.runCommand(ctx, name, words[1:])
	} else {
		// Roles holds the name so that a skill's allow list can name the terminal's user.
		message := agent.Message{ID: rand.Text(), Author: c.caller.User, Name: c.caller.Name, Roles: []string{c.caller.Name}, Text: line}
		c.agent.Hear(c.agent.InChosenLanguage(ctx, c.caller.Place), message, c.screen)
	}
	if c.screen.interactive {
		c.agent.Wait(ctx)
	} else {
		c.agent.Settle(ctx) // A script leaves no pause in which summaries could be written.
	}
}

// endConversation does what /bye does, and waits for the summary. It listens for
// Ctrl-C afresh, as an earlier Ctrl-C may be what ended the chat.
func (c *Chat) endConversation() {
	ctx, cancel := Interruptible()
	defer cancel()
	c.agent.Interrupt(c.caller.Channel)
	c.agent.Wait(ctx)
	// The answer is public only if there was a conversation to end.
	ended := c.agent.Do(ctx, c.caller, "bye", nil).Public
	if ended && c.screen.interactive {
		c.screen.PrintStatus(textSaving.In(c.caller.Lang))
	}
	c.agent.Settle(ctx)
}
