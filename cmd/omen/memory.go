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
	"omen/store"
)

// memoryCommand is what the three `omen memory` commands share.
type memoryCommand struct {
	*app
	channel string
	args    []string
}

func parseMemoryCommand(args []string, most int, define func(*flag.FlagSet)) (c memoryCommand, err error) {
	c.args, err = parseFlags(args, most, func(flags *flag.FlagSet) {
		flags.StringVar(&c.channel, "channel", "", "")
		define(flags)
	})
	if err != nil {
		return c, err
	}
	if c.channel == "" {
		return c, usagef("--channel is missing: give a Discord channel's id, or terminal for omen chat's")
	}
	c.app, err = load(slog.LevelWarn)
	return c, err
}

// use runs work on an agent that does nothing in the background.
func (c memoryCommand) use(work func(context.Context, *agent.Agent) error) error {
	s, err := c.openStore()
	if err != nil {
		return err
	}
	ctx, cancel := interruptible()
	defer cancel()
	err = work(ctx, c.newAgent(s, nil))
	if session, _ := s.Session(ctx, store.Place{Channel: c.channel}); err == nil && session.Last == 0 {
		fmt.Fprintf(os.Stderr, "omen: nothing has been said in channel %q of %s\n", c.channel, shown(c.store))
	}
	return errors.Join(err, s.Close())
}

// importProgress tells of a long step at each tenth of it.
func importProgress(step string) func(done, total int) {
	told := 0
	return func(done, total int) {
		if tenths := 10 * done / max(total, 1); tenths > told && (total > 2000 || done == total) {
			told = tenths
			fmt.Fprintf(os.Stderr, "%s %d of %d\n", step, done, total)
		}
	}
}

func importMemory(args []string) error {
	c, err := parseMemoryCommand(args, 1, func(*flag.FlagSet) {})
	if err != nil {
		return err
	}
	if len(c.args) == 0 {
		return usagef("the file to import is missing")
	}
	messages, err := readHistory(c.args[0], importProgress("read line"))
	if err != nil {
		return fmt.Errorf("%w; nothing was imported", err)
	}
	return c.use(func(ctx context.Context, a *agent.Agent) error {
		fmt.Fprintf(os.Stderr, "storing %d messages\n", len(messages))
		added, err := a.Import(ctx, c.channel, messages)
		if err != nil {
			return fmt.Errorf("%w; nothing was imported", err)
		}
		fmt.Printf("imported %d messages into %s; %d were there already\n", added, c.channel, len(messages)-added)
		if err := a.Embed(ctx, c.channel, importProgress("embedded")); err != nil {
			fmt.Fprintln(os.Stderr, "omen: the rest of the embeddings will be made later:", err)
		}
		return nil
	})
}

func searchMemory(args []string) error {
	var asJSON bool
	var budget int
	var user string
	c, err := parseMemoryCommand(args, math.MaxInt, func(flags *flag.FlagSet) {
		flags.BoolVar(&asJSON, "json", false, "")
		flags.IntVar(&budget, "budget", 4000, "")
		flags.StringVar(&user, "user", ownName(), "")
	})
	if err != nil {
		return err
	}
	if budget < 0 {
		return usagef("--budget cannot be negative")
	}
	return c.use(func(ctx context.Context, a *agent.Agent) error {
		if err := a.Embed(ctx, c.channel, nil); err != nil {
			fmt.Fprintln(os.Stderr, "omen: some messages have no embedding:", err)
		}
		search := func(query string) error {
			found, err := a.Search(ctx, c.channel, authorNamed(user), query, budget)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(struct {
					Query   string        `json:"query"`
					Results []agent.Found `json:"results"`
				}{query, found}, "")
			}
			for _, f := range found {
				fmt.Printf("%s  %s: %s\n", f.Time.Format("2006-01-02"), printable(f.Speaker), printable(strings.Join(strings.Fields(f.Text), " ")))
			}
			fmt.Fprintf(os.Stderr, "%d recalled for %q\n", len(found), query)
			return nil
		}
		if len(c.args) > 0 {
			return search(strings.Join(c.args, " "))
		}
		for read := pipedLines(ctx, os.Stdin); ; {
			query, err := read()
			if err == nil {
				err = search(query)
			}
			if err == io.EOF {
				return nil
			} else if err != nil {
				return err
			}
		}
	})
}

func exportMemory(args []string) error {
	c, err := parseMemoryCommand(args, 0, func(*flag.FlagSet) {})
	if err != nil {
		return err
	}
	return c.use(func(ctx context.Context, a *agent.Agent) error {
		archive, err := a.Export(ctx, c.channel)
		if err != nil {
			return err
		}
		return printJSON(archive, "  ")
	})
}
