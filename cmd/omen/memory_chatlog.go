package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"omen/agent"
	"omen/internal/terminal"
)

// importChatLog imports a SillyTavern chat log, as the words of the terminal's user of that name.
func (c memoryCommand) importChatLog(text, user string) error {
	return c.withAgent(func(ctx context.Context, characters *agent.Agent) error {
		imported, err := characters.ImportChatLog(ctx, c.channel, terminal.AuthorID(user), text)
		if err != nil {
			return fmt.Errorf("%s: %w; nothing was imported", c.operands[0], err)
		}
		c.reportImport(imported.Added, imported.Known)
		printCount("hidden messages, which no model is shown", imported.Hidden)
		printCount("comments, notices and empty messages, which were left out", imported.LeftOut)
		printCount("messages with no readable date, which got a neighbour's time", imported.Undated)
		if imported.Strangers != nil {
			fmt.Println("  characters who match no persona:", terminal.Printable(strings.Join(imported.Strangers, ", ")))
		}
		c.embedImported(ctx, characters)
		return nil
	})
}

func printCount(what string, count int) {
	if count > 0 {
		fmt.Printf("  %s: %d\n", what, count)
	}
}

func (c memoryCommand) reportImport(added, known int) {
	fmt.Printf("imported %d messages into %s; %d were there already\n", added, c.channel, known)
}

func (c memoryCommand) embedImported(ctx context.Context, characters *agent.Agent) {
	if err := characters.Embed(ctx, c.channel, importProgress("embedded")); err != nil {
		fmt.Fprintln(os.Stderr, "omen: the rest of the embeddings will be made later:", err)
	}
}
