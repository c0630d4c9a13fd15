package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"math"
	"os"
	"strings"

	"omen/agent"
	"omen/internal/i18n"
	"omen/internal/setup/storage"
	"omen/internal/terminal"
	"omen/store"
)

var (
	textNoChannel = i18n.Text{
		EN: "--channel is missing: give a Discord channel's id, or terminal for omen chat's",
		JA: "--channel を指定してください。Discord のチャンネル ID か、omen chat の会話なら terminal です",
	}
	textNoImportFile   = i18n.Text{EN: "the file to import is missing", JA: "読み込むファイルを指定してください"}
	textNegativeBudget = i18n.Text{EN: "--budget cannot be negative", JA: "--budget は0以上にしてください"}
	textBadFormat      = i18n.Text{EN: "--format must be json or markdown", JA: "--format は json か markdown にしてください"}
)

// memoryCommand is what the three `omen memory` commands share.
type memoryCommand struct {
	app      *app
	channel  string
	operands []string
}

// loadMemoryCommand adds --channel to the flags, parses them, and loads the settings.
func loadMemoryCommand(flags *flag.FlagSet, args []string, maxOperands int) (memoryCommand, error) {
	channel := flags.String("channel", "", "")
	operands, err := parseFlags(flags, args, maxOperands)
	if err != nil {
		return memoryCommand{}, err
	}
	if *channel == "" {
		return memoryCommand{}, usagef(textNoChannel)
	}
	a, err := load(slog.LevelWarn)
	return memoryCommand{app: a, channel: *channel, operands: operands}, err
}

// withAgent runs work on an agent that does nothing in the background. It warns
// of an empty channel, as the channel's id may be mistyped.
func (c memoryCommand) withAgent(work func(context.Context, *agent.Agent) error) error {
	defer c.app.builtin.Stop()
	opened, err := c.app.openStore()
	if err != nil {
		return err
	}
	ctx, cancel := terminal.Interruptible()
	defer cancel()
	if err := work(ctx, newAgent(c.app.agentConfig(), opened)); err != nil {
		return errors.Join(err, opened.Close())
	}
	if session, _ := opened.Session(ctx, store.Place{Channel: c.channel}); session.Last == 0 {
		fmt.Fprintf(os.Stderr, "omen: nothing has been said in channel %q of %s\n", c.channel, storage.Redact(c.app.settings.Store))
	}
	return opened.Close()
}

// importProgress reports each tenth of a long step, and only the end of a short step.
func importProgress(step string) func(done, total int) {
	const longStep = 2000
	reported := 0
	return func(done, total int) {
		tenths := 10 * done / max(total, 1)
		worthReporting := total > longStep || done == total
		if tenths > reported && worthReporting {
			reported = tenths
			fmt.Fprintf(os.Stderr, "%s %d of %d\n", step, done, total)
		}
	}
}

func importMemory(args []string) error {
	flags := newFlags()
	user := flags.String("user", terminal.UserName(), "")
	c, err := loadMemoryCommand(flags, args, 1)
	if err != nil {
		return err
	}
	if len(c.operands) == 0 {
		return usagef(textNoImportFile)
	}
	if err := installModels(c.app.builtin.Embedder); err != nil {
		return err
	}
	file, err := readImport(c.operands[0], importProgress("read line"))
	if err != nil {
		return fmt.Errorf("%w; nothing was imported", err)
	}
	if file.chatLog != "" {
		return c.importChatLog(file.chatLog, *user)
	}
	messages := file.messages
	return c.withAgent(func(ctx context.Context, characters *agent.Agent) error {
		fmt.Fprintf(os.Stderr, "storing %d messages\n", len(messages))
		added, err := characters.Import(ctx, c.channel, messages)
		if err != nil {
			return fmt.Errorf("%w; nothing was imported", err)
		}
		c.reportImport(added, len(messages)-added)
		c.embedImported(ctx, characters)
		return nil
	})
}

func searchMemory(args []string) error {
	flags := newFlags()
	asJSON := flags.Bool("json", false, "")
	budget := flags.Int("budget", 4000, "")
	user := flags.String("user", terminal.UserName(), "")
	c, err := loadMemoryCommand(flags, args, math.MaxInt)
	if err != nil {
		return err
	}
	if *budget < 0 {
		return usagef(textNegativeBudget)
	}
	if err := installModels(c.app.builtin.Embedder); err != nil {
		return err
	}
	return c.withAgent(func(ctx context.Context, characters *agent.Agent) error {
		if err := characters.Embed(ctx, c.channel, nil); err != nil {
			fmt.Fprintln(os.Stderr, "omen: some messages have no embedding:", err)
		}
		return forEachQuery(ctx, c.operands, func(query string) error {
			found, err := characters.Search(ctx, c.channel, terminal.AuthorID(*user), query, *budget)
			if err != nil {
				return err
			}
			if *asJSON {
				return printJSON(searchResult{Query: query, Results: found}, "")
			}
			printFound(query, found)
			return nil
		})
	})
}

// searchResult is one line of `omen memory search --json`.
type searchResult struct {
	Query   string        `json:"query"`
	Results []agent.Found `json:"results"`
}

// forEachQuery takes the words as one query. Without words, each line of standard input is a query.
func forEachQuery(ctx context.Context, words []string, search func(query string) error) error {
	if len(words) > 0 {
		return search(strings.Join(words, " "))
	}
	readLine := terminal.LineReader(ctx, os.Stdin)
	for {
		query, err := readLine()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		if err := search(query); err != nil {
			return err
		}
	}
}

func printFound(query string, found []agent.Found) {
	for _, f := range found {
		oneLine := strings.Join(strings.Fields(f.Text), " ")
		fmt.Printf("%s  %s: %s\n", f.Time.Format("2006-01-02"), terminal.Printable(f.Speaker), terminal.Printable(oneLine))
	}
	fmt.Fprintf(os.Stderr, "%d recalled for %q\n", len(found), query)
}

func exportMemory(args []string) error {
	flags := newFlags()
	format := flags.String("format", "json", "")
	c, err := loadMemoryCommand(flags, args, 0)
	if err != nil {
		return err
	}
	if *format != "json" && *format != "markdown" {
		return usagef(textBadFormat)
	}
	return c.withAgent(func(ctx context.Context, characters *agent.Agent) error {
		if *format == "markdown" {
			text, err := characters.ExportMarkdown(ctx, c.channel, c.app.settings.Lang)
			if err == nil {
				_, err = fmt.Print(text)
			}
			return err
		}
		archive, err := characters.Export(ctx, c.channel)
		if err != nil {
			return err
		}
		return printJSON(archive, "  ")
	})
}
